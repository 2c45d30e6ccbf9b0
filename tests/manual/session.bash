# shellcheck shell=bash
# The shell in which one page's commands run, in a private root. test_commands.py appends them.
set -o pipefail
shopt -s expand_aliases
export QT_QPA_PLATFORM=offscreen PIP_NO_INDEX=1 PIP_FIND_LINKS=$PWD/.wheels
export XDG_CONFIG_HOME=$HOME/.config XDG_STATE_HOME=$HOME/.local/state XDG_CACHE_HOME=$HOME/.cache
XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR
# We are root already, and the system may have no sudo.
install <(printf '#!/bin/sh\nexec "$@"\n') /usr/local/bin/sudo
# Indexing every man page of the system would take most of the time of installing a package.
rm -f /var/lib/man-db/auto-update

declare -A _started_at=()
_place=set-up
_failure=0
_last_started=
# This sees a failure in the middle of a line or a loop.
trap '_failure=$?' ERR

_fail() {
    echo "FAILED at $*"
    exit 1
}

_eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || _fail "$_place: waited in vain for $*"
        sleep 0.1
    done
}

# For a page that does not build Solocron: it is installed, and a Redis is chosen.
_install() {
    cmake --install build >/dev/null || _fail "cmake --install, after scripts/build"
    ldconfig
    rm -rf build
    export SOLOCRON_REDIS_URL=local
}

# For a page about a cluster that the reader already has. The node is none of this shell's jobs, so %1 stays the page's.
_start_cluster() {
    (solocron node --jobs tests/manual/cluster.toml --name web-1 --log-level warning &)
    _eventually solocron show nightly-report
    for job in nightly-report sync; do
        solocron trigger "$job" --wait >/dev/null || _fail "set-up: $job did not run"
    done
}

# _before PLACE TEXT
_before() {
    _place=$1
    _failure=0
    printf '%s $ %s\n' "$1" "$2"
}

# _after STATUS EXPECTED
_after() {
    local status=$(($1 ? $1 : _failure))
    # 141 is SIGPIPE, as before `head`.
    ((status == $2 || (status == 141 && $2 == 0))) || _fail "$_place: exited with $status, not $2"
    if [[ $! != "$_last_started" ]]; then
        _last_started=$!
        _started_at[$!]=$_place
    fi
}

# A command in the background must succeed, or last until the page or the test kills it.
_wait_for_all() {
    local pid status
    for pid in "${!_started_at[@]}"; do
        status=0
        builtin wait "$pid" || status=$?
        [[ $status == @(0|137|143) ]] || _fail "${_started_at[$pid]}: exited with $status in the background"
    done
    _started_at=()
}

# A plain `wait` would discard the statuses.
wait() {
    if (($#)); then builtin wait "$@"; else _wait_for_all; fi
}

_is_connected_or_gone() {
    [[ ! -e /proc/$1 || $(ss --unix --tcp --processes) == *"\"solocron-deskto\",pid=$1,"* ]]
}

# Closes the dashboard that was just started, once it has reached its Redis.
_close_window() {
    _last_started=$!
    _eventually _is_connected_or_gone $!
    kill $! || _fail "$_place: the window did not stay open"
    builtin wait $!
}

_finish() {
    kill "${!_started_at[@]}" 2>/dev/null || true
    _wait_for_all
    echo "The page ran to its end."
}

# Process substitution has set $!.
_last_started=$!
