import os
import shutil
from pathlib import Path

from ._errors import StartError

CARRIED = Path(__file__).parent / "_node" / "bin" / "solocron"

WHAT_TO_INSTALL = (
    "Install Solocron 0.2 or later, and put `solocron` on the PATH or name it in SOLOCRON_BINARY; "
    "or install a wheel of this package that carries the node."
)


def find_binary() -> str:
    """The path is absolute, so that it still holds for a restart after the application changes its folder."""
    if named := os.environ.get("SOLOCRON_BINARY"):
        found = shutil.which(named)
        problem = f"SOLOCRON_BINARY is {named}, which is not a program."
    else:
        found = str(CARRIED) if CARRIED.exists() else shutil.which("solocron")
        problem = "There is no `solocron` program to start as the node."
    if not found:
        raise StartError(f"{problem} {WHAT_TO_INSTALL}")
    return os.path.abspath(found)
