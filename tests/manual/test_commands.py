"""Runs each page's sh blocks from top to bottom, in one shell, at the top of a clone, in a private root.

A command must exit with 0, unless its comment says `exits N`. A page that says scripts/build or scripts/run is given
nothing else. Any other page finds Solocron installed, no build folder, and SOLOCRON_REDIS_URL set to `local`.
"""

import subprocess
from pathlib import Path
from shlex import quote

import pytest
from exceptions import NEED_A_CLUSTER, NOT_RUN, WINDOWS
from pages import CHECKOUT, MANUAL, Command, File, Page

# A block in any other language might hold commands that nothing runs.
LANGUAGES = {
    "sh",
    "text",
    "toml",
    "json",
    "yaml",
    "xml",
    "properties",
    "promql",
    "python",
    "java",
    "cpp",
    "cmake",
    "dockerfile",
}


def shell_for(page: Page, step: Command | File) -> str:
    if isinstance(step, File):
        return f"printf %s {quote(step.text)} {'>>' if step.is_appended else '>'}{quote(step.name)} || exit"
    command = step.without_comment
    if command in NOT_RUN.get(page.name, {}):
        return ""
    text = f"{command} &\n_close_window" if command in WINDOWS else step.text
    return f"_before {page}:{step.line} {quote(step.text)}\n{text}\n_after $? {step.expected_status}"


def script_for(page: Page) -> str:
    builds = any(command.without_comment in ("scripts/build", "scripts/run") for command in page.commands)
    lines = [". tests/manual/session.bash"]
    lines += [] if builds else ["_install"]
    lines += ["_start_cluster"] if page.name in NEED_A_CLUSTER else []
    lines += [shell_for(page, step) for step in page.steps]
    return "\n".join([*lines, "_finish\n"])


@pytest.mark.parametrize("page", [page for page in MANUAL if page.commands], ids=str)
def test_the_commands_work(page: Page, tmp_path: Path) -> None:
    shell = [CHECKOUT / "scripts/private-root", "sh", "-c", "cat >/tmp/page && exec bash /tmp/page </dev/null"]
    log = tmp_path / "log"
    with log.open("w") as output:
        try:
            subprocess.run(shell, input=script_for(page), text=True, stdout=output, stderr=output, timeout=240)
        except subprocess.TimeoutExpired:
            pytest.fail(f"{page} did not end:\n{log.read_text()}", pytrace=False)
    if "The page ran to its end." not in log.read_text():
        pytest.fail(log.read_text(), pytrace=False)


@pytest.mark.parametrize("page", MANUAL, ids=str)
def test_no_block_hides_commands(page: Page) -> None:
    for block in page.blocks:
        assert block.language in LANGUAGES, f"{page}:{block.line}: commands are sh, and their output is text"
        assert not block.text.startswith("$ "), f"{page}:{block.line}: a command belongs in an sh block"


@pytest.mark.parametrize(("name", "command"), [(name, command) for name in NOT_RUN for command in NOT_RUN[name]])
def test_what_is_not_run_is_named(name: str, command: str) -> None:
    assert command in [found.without_comment for found in Page(CHECKOUT / name).commands], f"{name} no longer has this"
    pytest.skip(f"{name}: `{command}` is not run: {NOT_RUN[name][command]}")


def test_the_other_exceptions_are_in_use() -> None:
    assert not WINDOWS - {command.without_comment for page in MANUAL for command in page.commands}
    assert not NEED_A_CLUSTER - {page.name for page in MANUAL if page.commands}
