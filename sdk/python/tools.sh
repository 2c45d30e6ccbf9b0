# shellcheck shell=bash
# For the scripts that test and lint Python.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export PYTHONPYCACHEPREFIX=$checkout/build/python/cache

# use_pypi_tools test|lint: for the interpreter in PYTHON, by default python3, installs
# requirements/NAME.txt into a venv under build/ once, and puts that first on the PATH.
use_pypi_tools() {
    local python=${PYTHON:-python3} requirements=$checkout/sdk/python/requirements/$1.txt venv
    venv=$checkout/build/python/$1-$("$python" -c 'import platform; print(platform.python_version())')
    if ! cmp -s "$requirements" "$venv/installed.txt"; then
        "$python" -m venv --clear "$venv"
        "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$requirements"
        cp "$requirements" "$venv/installed.txt"
    fi
    PATH=$venv/bin:$PATH
}

# Makes `python` Debian's, with Debian's packages, which needs no PyPI. If PYTHON is set, it is that one, with PyPI's.
use_test_tools() {
    if [[ -n ${PYTHON:-} ]]; then
        use_pypi_tools test
        return
    fi
    "$checkout/scripts/install-packages" python
    local venv=$checkout/build/python/debian
    [[ -x $venv/bin/python ]] || /usr/bin/python3 -m venv --clear --without-pip --system-site-packages "$venv"
    PATH=$venv/bin:$PATH
}

# Makes SOLOCRON_BINARY an absolute path, by default that of the program in build/.
use_node() {
    SOLOCRON_BINARY=$(realpath -m "${SOLOCRON_BINARY:-$checkout/build/bin/solocron}")
    export SOLOCRON_BINARY
    if [[ ! -x $SOLOCRON_BINARY ]]; then
        echo "$SOLOCRON_BINARY is not a program. Run scripts/build, or set SOLOCRON_BINARY." >&2
        exit 2
    fi
}
