import threading
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Protocol


class Reporter(Protocol):
    """Takes what a function says about its run to the node."""

    captures_logging: bool

    def write(self, text: str) -> None: ...

    def progress(self, done: int | None, total: int | None, text: str | None) -> None: ...


@dataclass(kw_only=True, eq=False, slots=True)
class Run:
    """One attempt at a job's firing. To test a function, make one yourself: every field has a default."""

    job: str = ""
    id: str = ""
    node: str = ""
    cause: str = "trigger"
    """`schedule`, `trigger`, `backfill`, `after` or `rerun`."""
    scheduled_at: datetime = field(default_factory=lambda: datetime.now(timezone.utc))
    """The firing's time, in UTC."""
    attempt: int = 1
    fencing_token: int = 0
    """Larger than that of any earlier run of the job."""
    shard: int = 0
    shards: int = 1
    params: Mapping[str, str] = field(default_factory=dict)
    key: str | None = None
    stopping: threading.Event = field(default_factory=threading.Event, repr=False)
    """Set by a timeout, a cancel, a lost lease or the end of `stop_timeout`. The function should then return."""
    stop_reason: str | None = None
    """Why `stopping` is set."""
    _reporter: Reporter | None = field(default=None, repr=False)

    def write(self, text: str) -> None:
        """Adds to the run's output. It adds no line break, so `print(…, file=run)` works."""
        if not isinstance(text, str):
            raise TypeError(f"write() takes a str, not {type(text).__name__}")
        if self._reporter:
            self._reporter.write(text)

    def flush(self) -> None:
        """Does nothing, since `write` has no buffer. It lets a run stand in for a text file."""

    def progress(self, done: int | None = None, total: int | None = None, text: str | None = None) -> None:
        """Shows how far the run is, in `solocron runs` and the dashboard."""
        if self._reporter:
            self._reporter.progress(done, total, text)


current: ContextVar[Run | None] = ContextVar("solocron.run", default=None)


def current_run() -> Run | None:
    """The run that the calling code is part of, if any."""
    return current.get()
