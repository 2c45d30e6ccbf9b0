import asyncio
import atexit
import os
import signal
import threading
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from ._binary import find_binary
from ._errors import InvalidError, StartError
from ._jobs import Function, Job, describe, make_job
from ._logs import capture_logging
from ._run import current
from ._session import Session
from ._supervisor import Supervisor
from ._wire import (
    PROTOCOL,
    Duration,
    Message,
    encode,
    from_instant,
    to_instant,
    to_milliseconds,
    to_seconds,
    without_none,
)

F = TypeVar("F", bound=Function)

_SIGNAL_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Triggered:
    """A run that Redis has stored."""

    id: str
    is_new: bool
    """False if a run with that key was already waiting or going. This is then that run."""
    scheduled_at: datetime


class Node:
    """Runs this process's functions as jobs of a cluster. Any thread may call its methods.

    Settings that are left out come from the environment and `config.toml`, as for `solocron node`. Nothing is
    started or connected until `start`, `run`, `with` or `async with`. Outside job keys, a length of time is a number
    of seconds or a `timedelta`. The node's warnings and errors go to the logger `solocron`.

    Args:
        url: the Redis, such as `redis://10.0.0.5`.
        name: the node's name; by default `<host>-<application>`. Copies on one machine get `-2`, `-3` and so on.
        namespace, password, sentinel_password: as for `solocron node`. No setting reaches the child's command line.
        labels: what a job's `labels` can ask for.
        slots: how many runs may go at once.
        stop_timeout: how long `stop` lets runs finish before it asks them to stop.
        capture_logging: whether what a function logs is copied to its run's output.
        cluster: the keys of `[cluster]`.
        arguments: other options of `solocron node`, such as `["--tls-ca", "ca.pem"]`.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        name: str | None = None,
        application: str = "python",
        namespace: str | None = None,
        password: str | None = None,
        sentinel_password: str | None = None,
        labels: Mapping[str, str] | None = None,
        slots: int | None = None,
        stop_timeout: Duration = 20,
        capture_logging: bool = True,
        cluster: Mapping[str, object] | None = None,
        arguments: Sequence[str] = (),
    ) -> None:
        if isinstance(arguments, str):
            raise TypeError('arguments is a list, such as ["--log-level", "info"]')
        options = [("--redis", url), ("--name", name), ("--namespace", namespace), ("--slots", slots)]
        options += [("--label", f"{label}={value}") for label, value in (labels or {}).items()]
        words = [word for option, value in options if value is not None for word in (option, value)]
        self._settings = without_none(
            {
                "arguments": [str(word) for word in (*words, *arguments)],
                "application": application,
                "password": password,
                "sentinel_password": sentinel_password,
                "cluster": None if cluster is None else dict(cluster),
            }
        )
        encode(self._settings)  # A value that cannot be sent is then reported at the line that gave it.
        self._stop_timeout = to_seconds(stop_timeout, "stop_timeout")
        self._captures_logging = capture_logging
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._supervisor: Supervisor | None = None
        _nodes.add(self)

    def job(
        self,
        schedule: str | None = None,
        *,
        name: str | None = None,
        initial_delay: Duration | None = None,
        **keys: object,
    ) -> Callable[[F], F]:
        """A decorator that does `add`, and leaves the function as it is. Put it above other decorators."""
        if callable(schedule):
            raise StartError(f"{describe(schedule)}: write @node.job(), with parentheses")

        def decorate(function: F) -> F:
            self.add(function, schedule, name=name, initial_delay=initial_delay, **keys)
            return function

        return decorate

    def add(
        self,
        function: Function,
        /,
        schedule: str | None = None,
        *,
        name: str | None = None,
        initial_delay: Duration | None = None,
        **keys: object,
    ) -> None:
        """Makes a job of a plain or async function, which takes a `Run` or nothing.

        Each run of a plain function has a thread to itself, and each run of an async one is a task. A run ends when
        its function returns, so wait there for any threads and tasks that it starts. `sys.exit()` ends only the run.
        Logging is captured in the function's tasks and in `asyncio.to_thread`; a thread of your own needs
        `contextvars.copy_context().run`, or `Run.write`.

        Args:
            schedule: cron, `@every 10s` and so on. With none, the job runs when triggered.
            name: by default the function's.
            initial_delay: this node takes no run of the job until that long after its start. Other nodes do.
            keys: any job key, such as `timeout="1m"` or `lock={"key": "orders"}`. `start` checks them.
        """
        job = make_job(function, name, initial_delay, {"schedule": schedule, **keys})
        with self._lock:
            if self._running():
                raise RuntimeError(f"{describe(function)}: add jobs before the node starts")
            if other := self._jobs.get(job.name):
                raise StartError(
                    f"{describe(function)}: the job name {job.name!r} is taken by {describe(other.function)}; "
                    "give one of them another with name="
                )
            self._jobs[job.name] = job

    def start(self) -> None:
        """Starts the node in the background, without waiting for Redis. Async functions get a loop of their own.

        Raises:
            StartError: a job or a setting is wrong, or there is no usable node.
        """
        self._start(None)

    def stop(self, timeout: Duration | None = None) -> bool:
        """Claims nothing more, and lets runs finish for `timeout`, by default `stop_timeout`. Then asks them to stop.

        Returns True once all are recorded, or False 5 s after asking. From a job's function it returns False at
        once. It is called for you when the interpreter exits.
        """
        grace = self._stop_timeout if timeout is None else to_seconds(timeout, "timeout")
        if not (supervisor := self._running()):
            return True
        supervisor.begin_stop(grace)
        run = current.get()
        if run and (held := supervisor.session.runs.get(run.id)) and held is run._reporter:
            return False
        return supervisor.wait_for_stop()

    def run(self) -> None:
        """Starts the node, and stops it at SIGTERM or SIGINT. A second signal has its usual effect.

        Only the main thread may call this.
        """
        received: list[int] = []
        earlier_handlers = {
            number: signal.signal(number, lambda number, _: received.append(number))
            for number in (signal.SIGTERM, signal.SIGINT)
        }
        try:
            supervisor = self._start(None)
            # Polls, because a handler that set an Event could deadlock with the wait that it interrupts.
            while not received and supervisor.session.stop_deadline is None:
                time.sleep(_SIGNAL_POLL_SECONDS)
        finally:
            for number, handler in earlier_handlers.items():
                signal.signal(number, signal.SIG_DFL if handler is None else handler)
        self.stop()

    def __enter__(self) -> "Node":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    async def __aenter__(self) -> "Node":
        """Starts the node. Async functions run on the caller's loop, so they can share its pools and clients."""
        await asyncio.to_thread(self._start, asyncio.get_running_loop())
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.stop)

    @property
    def name(self) -> str | None:
        """The name that the node took, while it is started."""
        supervisor = self._running()
        return supervisor.session.node_name if supervisor else None

    def why_not_ready(self) -> str | None:
        """None if the node can claim firings, and otherwise the reason. It never waits."""
        if not (supervisor := self._running()):
            return "the node is not started"
        if supervisor.session.stop_deadline is not None:
            return "the node is stopping"
        return None if supervisor.session.ready.is_set() else supervisor.session.why_not_ready

    def wait_until_ready(self, timeout: Duration) -> bool:
        """True as soon as the node can claim firings, or False after `timeout`."""
        return self._session().ready.wait(to_seconds(timeout, "timeout"))

    def trigger(
        self,
        job: str | Function,
        params: Mapping[str, str | int] | None = None,
        *,
        key: str | None = None,
        at: datetime | None = None,
        delay: Duration | None = None,
    ) -> Triggered:
        """Queues a run of any job of the namespace, and returns once Redis has it.

        Args:
            job: its name, or one of this node's functions.
            key: while a run with this key waits or goes, another trigger changes nothing.
            at: when to run, with a time zone.
            delay: how long from now to run, on Redis's clock.

        Raises:
            InvalidError, RefusedError, UnavailableError
        """
        return _triggered(self._request_trigger(job, params, key, at, delay).result())

    async def atrigger(
        self,
        job: str | Function,
        params: Mapping[str, str | int] | None = None,
        *,
        key: str | None = None,
        at: datetime | None = None,
        delay: Duration | None = None,
    ) -> Triggered:
        """`trigger`, without blocking the event loop."""
        return _triggered(await asyncio.wrap_future(self._request_trigger(job, params, key, at, delay)))

    def cancel(self, job: str | Function, *, key: str | None = None, run: str | None = None) -> bool:
        """Drops or stops the run with that key or that id. False if there is none, as when it has ended."""
        return bool(self._request_cancel(job, key, run).result()["found"])

    async def acancel(self, job: str | Function, *, key: str | None = None, run: str | None = None) -> bool:
        """`cancel`, without blocking the event loop."""
        return bool((await asyncio.wrap_future(self._request_cancel(job, key, run)))["found"])

    def _start(self, loop: asyncio.AbstractEventLoop | None) -> Supervisor:
        with self._lock:
            if self._running():
                raise RuntimeError("the node is already started")
            if self._captures_logging:
                capture_logging()
            offers = [job.offer for job in self._jobs.values()]
            hello = {"type": "hello", "protocol": PROTOCOL, "pid": os.getpid(), **self._settings, "jobs": offers}
            session = Session(hello, self._jobs, loop, self._captures_logging)
            supervisor = self._supervisor = Supervisor(find_binary(), session, self._jobs)
        try:
            supervisor.start()
        except BaseException:
            supervisor.begin_stop(0)
            self._supervisor = None
            raise
        # Exit functions run last to first, so runs finish before whatever the application set up earlier is closed.
        atexit.unregister(self._stop_at_exit)
        atexit.register(self._stop_at_exit)
        return supervisor

    def _stop_at_exit(self) -> None:
        if (supervisor := self._running()) and supervisor.session.stop_deadline is None:
            self.stop()

    def _running(self) -> Supervisor | None:
        supervisor = self._supervisor
        return supervisor if supervisor and not supervisor.finished.is_set() else None

    def _session(self) -> Session:
        if not (supervisor := self._running()):
            raise RuntimeError("the node is not started in this process; call start(), after any fork")
        return supervisor.session

    def _job_name(self, job: str | Function) -> str:
        if isinstance(job, str):
            return job
        names = [name for name, known in self._jobs.items() if known.function == job]
        if len(names) != 1:
            raise InvalidError(f"{describe(job)} is the function of {len(names)} jobs of this node; give a job's name")
        return names[0]

    def _request_trigger(
        self,
        job: str | Function,
        params: Mapping[str, str | int] | None,
        key: str | None,
        at: datetime | None,
        delay: Duration | None,
    ) -> Future[Message]:
        try:
            if at is not None and delay is not None:
                raise ValueError("give at or delay, not both")
            request = {
                "type": "trigger",
                "job": self._job_name(job),
                "params": {name: _param_text(name, value) for name, value in (params or {}).items()},
                "key": _optional_text(key, "key"),
                "at": None if at is None else to_instant(at, "at"),
                "in_ms": None if delay is None else to_milliseconds(delay, "delay"),
            }
            return self._session().link.request(without_none(request))
        except ValueError as error:
            raise InvalidError(str(error)) from None

    def _request_cancel(self, job: str | Function, key: str | None, run: str | None) -> Future[Message]:
        if (key is None) == (run is None):
            raise InvalidError("give either key or run")
        which = {"key": _optional_text(key, "key"), "run": _optional_text(run, "run")}
        return self._session().link.request({"type": "cancel", "job": self._job_name(job), **without_none(which)})

    def _forget_parents_node(self) -> None:
        self._lock = threading.Lock()
        if self._supervisor:
            self._supervisor.session.link.disown()
        self._supervisor = None


def _optional_text(value: str | None, name: str) -> str | None:
    """The node would take an empty text for none, and so a trigger would lose its protection against repeats."""
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{name} is a str, not {type(value).__name__}")
    if value == "":
        raise InvalidError(f"{name} is empty")
    return value


def _param_text(name: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TypeError(f"the parameter {name} is a str or an int, not {type(value).__name__}")
    return value if isinstance(value, str) else str(int(value))


def _triggered(answer: Message) -> Triggered:
    return Triggered(id=answer["run"], is_new=answer["is_new"], scheduled_at=from_instant(answer["scheduled_at"]))


_nodes: weakref.WeakSet[Node] = weakref.WeakSet()


def _after_fork() -> None:
    """A forked process has its parent's jobs but not its node, and may start one of its own."""
    for node in _nodes:
        node._forget_parents_node()


os.register_at_fork(after_in_child=_after_fork)
