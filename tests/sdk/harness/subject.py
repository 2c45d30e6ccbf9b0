import contextlib
import itertools
import json
import os
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .processes import is_alive, node_of
from .redis import BINARY, clean_environment
from .waiting import PATIENCE, eventually


@dataclass(frozen=True)
class Client:
    folder: Path
    build: Path


class Subject:
    """One running copy of a client's subject. `settings` change its environment, where None removes a variable."""

    def __init__(self, client, redis, folder, gates, settings):
        self.name = folder.name
        self._folder = folder
        self._events = folder / "events"
        self._ids = itertools.count(1)
        folder.mkdir()
        self._events.touch()
        environment = clean_environment(folder) | {
            "SOLOCRON_BINARY": str(self._write_node_wrapper()),
            "SUBJECT_BUILD": str(client.build),
            "SUBJECT_URL": redis.url,
            "SUBJECT_NAMESPACE": redis.namespace,
            "SUBJECT_PASSWORD": redis.password,
            "SUBJECT_NAME": self.name,
            "SUBJECT_EVENTS": str(self._events),
            "SUBJECT_GATES": str(gates),
            **settings,
        }
        with (folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [client.folder / "launch"],
                env={name: value for name, value in environment.items() if value is not None},
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                bufsize=0,
            )
        self.pid = self._process.pid

    def _write_node_wrapper(self):
        wrapper = self._folder / "node"
        wrapper.write_text(f'#!/bin/sh\ntest -e "$0.broken" && exit 1\nexec {shlex.quote(BINARY)} "$@"\n')
        wrapper.chmod(0o755)
        return wrapper

    @contextlib.contextmanager
    def without_node(self):
        """Kills the child, and has each new one exit at once until the block ends."""
        marker = self._folder / "node.broken"
        marker.touch()
        self.kill_node()
        yield
        marker.unlink()

    def log(self):
        return (self._folder / "log").read_text(errors="replace")

    def events(self, event, **fields):
        whole_lines = self._events.read_bytes().split(b"\n")[:-1]
        wanted = {"event": event, **fields}.items()
        return [found for found in map(json.loads, whole_lines) if wanted <= found.items()]

    def wait_for(self, event, **fields):
        def probe():
            was_alive = self.is_alive()
            found = self.events(event, **fields)
            assert found or was_alive, f"{self.name} exited without the event {event} {fields}"
            return found

        return eventually(probe, f"the event {event} {fields} of {self.name}")[0]

    def ask(self, do, **fields):
        request_id = next(self._ids)
        self._process.stdin.write(json.dumps({"id": request_id, "do": do, **fields}).encode() + b"\n")
        return self.wait_for("answer", id=request_id)

    def wait_until_ready(self):
        self.wait_for("up")
        eventually(lambda: self.ask("ready")["ready"], f"{self.name} to be ready", interval=0.05)

    def node_pid(self):
        return eventually(lambda: node_of(self.pid), f"the node of {self.name}")

    def kill_node(self):
        pid = self.node_pid()
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: not is_alive(pid), "the node to die")

    def signal(self, number):
        self._process.send_signal(number)

    def is_alive(self):
        return self._process.poll() is None

    def wait_for_exit(self):
        return self._process.wait(PATIENCE)

    def close(self):
        node = node_of(self.pid) if self.is_alive() else None
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()
        if node:
            with contextlib.suppress(ProcessLookupError):
                os.kill(node, signal.SIGKILL)
