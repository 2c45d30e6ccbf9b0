import asyncio
import math
import threading
import time
from collections.abc import Mapping

from ._child import Child
from ._held_run import HeldRun
from ._jobs import Job
from ._link import Link
from ._logs import log
from ._threads import EventLoop, ThreadPool
from ._wire import Message, encode

_PULSE = encode({"type": "pulse"})
_PULSE_SECONDS = 0.5


class Session:
    """The application's side of the conversation, which outlasts any one child."""

    def __init__(
        self, hello: Message, jobs: Mapping[str, Job], loop: asyncio.AbstractEventLoop | None, captures_logging: bool
    ) -> None:
        self.link = Link()
        self.runs: dict[str, HeldRun] = {}
        self.node_name = ""
        self.ready = threading.Event()
        self.why_not_ready = "the node is starting"
        self.stop_deadline: float | None = None
        """Once the node is to shut down: when its runs are asked to stop, on the monotonic clock."""
        self.last_ready_at = time.monotonic()
        """When a node last said that it was ready, and so was renewing its leases."""
        self._next_pulse_due = math.inf
        self._hello = hello
        self._jobs = jobs
        self._id: str | None = None
        self._threads = ThreadPool()
        self._loop = EventLoop(loop)
        self._captures_logging = captures_logging

    def greet(self, child: Child) -> None:
        """Makes `child` the current one, and tells it everything that the last one knew."""
        with self.link.lock:
            runs = list(self.runs.values())
            resume = {"session": self._id, "resume": [run.resume_entry() for run in runs]} if self._id else {}
            self._next_pulse_due = math.inf
            self.link.child = child
            ends = [run.repeated_end() for run in runs if run.has_ended]
            child.send(b"".join([encode(self._hello | resume), *ends, self._shutdown_line()]))

    def shut_down(self, grace: float) -> None:
        """A later call can bring the deadline forward, but not put it back."""
        deadline = time.monotonic() + grace
        with self.link.lock:
            if self.stop_deadline is None or deadline < self.stop_deadline:
                self.stop_deadline = deadline
                self.link.send(self._shutdown_line())

    def set_not_ready(self, reason: str) -> None:
        self.why_not_ready = reason
        self.ready.clear()

    def close(self) -> None:
        self.set_not_ready("the node has stopped")
        self.link.close()
        self._threads.close()
        self._loop.close()

    def handle(self, message: Message) -> None:
        match message["type"]:
            case "start":
                self._on_start(message)
            case "pulse":
                self._on_pulse(message)
            case "stop" if run := self.runs.get(message["run"]):
                run.on_stop(message)
            case "answer":
                self.link.on_answer(message)
            case "welcome":
                self._on_welcome(message)

    def _on_welcome(self, welcome: Message) -> None:
        if self._id is None:
            for warning in welcome["warnings"]:
                log.warning("%s", warning)
        self._id = welcome["session"]
        self.node_name = welcome["node"]

    def _on_pulse(self, pulse: Message) -> None:
        # A pulse that waited out a freeze of this process tells only of the time when it was sent.
        now = time.monotonic()
        sent_at, self._next_pulse_due = min(now, self._next_pulse_due), now + _PULSE_SECONDS
        self.link.send(_PULSE)
        for run_id in pulse.get("recorded", ()):
            self.runs.pop(run_id, None)
        if pulse["ready"]:
            self.last_ready_at = sent_at
            self.ready.set()
        else:
            self.set_not_ready(pulse.get("reason") or "the node is not ready")

    def _on_start(self, start: Message) -> None:
        run = self.runs[start["run"]] = HeldRun(
            self._jobs[start["job"]],
            start,
            node=self.node_name,
            link=self.link,
            loop=self._loop,
            captures_logging=self._captures_logging,
        )
        assert run.call
        run.call.start(self._threads)

    def _shutdown_line(self) -> bytes:
        if self.stop_deadline is None:
            return b""
        return encode({"type": "shutdown", "grace_ms": max(0, round((self.stop_deadline - time.monotonic()) * 1000))})
