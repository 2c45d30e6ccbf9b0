import contextlib
import os
from pathlib import Path


def _stat(pid):
    """The fields after the name, from the state on; or none, if the process is gone."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return []


def is_alive(pid):
    return _stat(pid)[:1] not in ([], ["Z"])


def children(parent):
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [pid for pid in pids if _stat(pid)[1:2] == [str(parent)] and is_alive(pid)]


def command_line(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text().split("\0")
    return []


def node_of(parent):
    """The process id of an application's child node, if it has one."""
    return next((pid for pid in children(parent) if "--worker" in command_line(pid)), None)
