"""Builds today's benchmark node on the library of the release that today's is compared with."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from drivers import BUILD
from processes import CHECKOUT, build

COMMIT = "cc521b2dacc3ab2737964e5aba157d2d97e1667e"
NAME = COMMIT[:7]
FOLDER = BUILD / NAME


def build_node() -> Path:
    """The library is built once. The node is compiled every time, since its source is today's."""
    if not FOLDER.exists():
        _build_library()
    node = FOLDER / "bin/solocron-bench-node"
    source = CHECKOUT / "tests/bench/main/node/main.cpp"
    compiling = ["-std=c++20", "-O2", "-DNDEBUG", "-pthread", f"-I{FOLDER}/include", f"-I{CHECKOUT}"]
    linking = [f"-L{FOLDER}/lib", "-lsolocron", "-Wl,-rpath,$ORIGIN/../lib"]
    build("g++", *compiling, source, *linking, "-o", node)
    return node


def _build_library() -> None:
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", COMMIT], stdout=subprocess.PIPE, check=False)
    if archive.returncode != 0:
        raise SystemExit(f"Release {NAME} is not in this copy's git history. Leave it out of --contenders.")
    BUILD.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        source, result = Path(folder), Path(folder, "result")
        subprocess.run(["tar", "--extract", "--directory", source], input=archive.stdout, check=True)
        # Its preset optimises with -O2. Without its programs, it still builds solocron-guard and solocron-release.
        build("cmake", "-S", source, "--preset", "release", "--log-level=WARNING", "-DSOLOCRON_PROGRAMS=OFF")
        build("cmake", "--build", source / "build")
        for part in ("build/bin", "build/lib", "core/include"):
            shutil.copytree(source / part, result / Path(part).name, symlinks=True)
        # The parts appear together, so an interrupted build leaves nothing that a later run would use.
        result.rename(FOLDER)
