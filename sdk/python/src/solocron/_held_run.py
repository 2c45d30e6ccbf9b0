import time

from ._calls import Call
from ._jobs import Job
from ._link import Link
from ._run import Run
from ._threads import EventLoop
from ._wire import Message, encode, from_instant, printable, without_none

# At most 64KiB of UTF-8, so that an answer to a pulse does not wait long behind output.
_OUTPUT_CHARACTERS = 16384


class HeldRun:
    """A run from its `start` until Redis has its end, with all that a new node needs to take it over."""

    def __init__(
        self, job: Job, start: Message, *, node: str, link: Link, loop: EventLoop, captures_logging: bool
    ) -> None:
        self.job = job
        self.lease_seconds: float = start["lease_ms"] / 1000
        self.captures_logging = captures_logging
        self.has_ended = False
        self._ended_at = 0.0
        self._id: str = start["run"]
        self._end_message: Message = {"type": "end", "run": self._id}
        self._ticket = start["ticket"]
        self._link = link
        self._printed = 0
        self._stop: Message | None = None
        self._own_stop_reason: str | None = None
        run = Run(
            job=job.name,
            id=self._id,
            node=node,
            cause=start["cause"],
            scheduled_at=from_instant(start["scheduled_at"]),
            attempt=start["attempt"],
            fencing_token=int(start["fencing_token"]),
            shard=start["shard"],
            shards=start["shards"],
            params=start["params"],
            key=start.get("key"),
            _reporter=self,
        )
        self.call: Call | None = Call(job, run, loop, self._end)

    def write(self, text: str) -> None:
        for begin in range(0, len(text), _OUTPUT_CHARACTERS):
            piece = printable(text[begin : begin + _OUTPUT_CHARACTERS])
            line = encode({"type": "output", "run": self._id, "text": piece})
            with self._link.lock:
                if self.has_ended:
                    return
                self._printed += len(piece.encode())
                self._link.send(line)

    def progress(self, done: int | None, total: int | None, text: str | None) -> None:
        fields = {
            "done": None if done is None else int(done),
            "total": None if total is None else int(total),
            "text": None if text is None else printable(str(text)),
        }
        if not self.has_ended:
            self._link.send(encode({"type": "progress", "run": self._id, **without_none(fields)}))

    def on_stop(self, stop: Message) -> None:
        self._stop = stop
        if call := self.call:
            call.stop(stop["reason"])

    def stop_without_node(self, outcome: str, reason: str) -> None:
        """Takes no lock, since a thread that writes to a frozen node holds it."""
        if self.call and not self._stop:
            self._own_stop_reason = reason
            self.on_stop({"outcome": outcome, "reason": reason})

    def resume_entry(self) -> Message:
        return without_none({"ticket": self._ticket, "printed": self._printed, "stop": self._stop})

    def repeated_end(self) -> bytes:
        return encode({**self._end_message, "ago_ms": round((time.monotonic() - self._ended_at) * 1000)})

    def _end(self, error: str | None) -> None:
        # A node that never heard of our own stop would take the function's early return for a success.
        error = error or self._own_stop_reason
        if error:
            self._end_message["error"] = printable(error)
        line = encode(self._end_message)
        self._ended_at = time.monotonic()
        with self._link.lock:
            self.has_ended = True
            self._link.send_soon(line)
        self.call = None  # Breaks the cycle through the run, so that no garbage collection is needed.
