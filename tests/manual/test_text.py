"""What can be checked without following a page: its links and its job files."""

import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from pages import CHECKOUT, MANUAL, Block, Page

OTHER_PAGES = [
    Page(path) for folder in ("sdk", "tests", "resources") for path in sorted(CHECKOUT.glob(f"{folder}/**/*.md"))
]
JOB_FILES = [
    pytest.param(block, id=f"{page}:{block.line}")
    for page in MANUAL
    for block in page.blocks
    if block.language == "toml" and "[jobs" in block.text
]


def resolves(page: Page, link: str) -> bool:
    url = urlsplit(link)
    if url.scheme:
        return True
    target = (page.path.parent / unquote(url.path)).resolve() if url.path else page.path
    return target.exists() and (not url.fragment or unquote(url.fragment) in Page(target).anchors)


@pytest.mark.parametrize("page", MANUAL + OTHER_PAGES, ids=str)
def test_links_anchors_and_pictures_resolve(page: Page) -> None:
    broken = [link for link in page.links if not resolves(page, link)]
    assert not broken, f"{page} links to {', '.join(broken)}"


@pytest.mark.parametrize("block", JOB_FILES)
def test_the_job_file_passes_check(block: Block, tmp_path: Path) -> None:
    # Blank lines in front make an error name the page's own line.
    (tmp_path / "jobs.toml").write_text("\n" * (block.line - 1) + block.text)
    command = [CHECKOUT / "build/bin/solocron", "check", "jobs.toml"]
    checked = subprocess.run(command, cwd=tmp_path, env={"HOME": tmp_path}, text=True, capture_output=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
