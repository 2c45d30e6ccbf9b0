"""Where functions run. All threads are daemons, so that a function which ignores its stop cannot prevent an exit."""

import asyncio
import contextlib
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

_IDLE_SECONDS = 60


class ThreadPool:
    """Starts each task at once, however many are blocked. The node's slots bound their number.

    While tasks wait, exactly one spare thread is on its way to them, and it calls the next spare before it runs one.
    So a burst of short tasks is run by a few threads in turn, where a thread for each would fight over the GIL.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._called = threading.Condition(self._lock)
        self._tasks: deque[Callable[[], None]] = deque()
        self._idle = 0
        self._has_spare = False
        self._is_closed = False

    def submit(self, task: Callable[[], None]) -> None:
        """Raises RuntimeError if the system has no thread to give. The task will then not run."""
        with self._lock:
            self._call_spare()
            self._tasks.append(task)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._called.notify_all()

    def _call_spare(self) -> None:
        if self._has_spare:
            return
        if self._idle:
            self._called.notify()
        else:
            threading.Thread(target=self._work, name="solocron-run", daemon=True).start()
        self._has_spare = True

    def _work(self) -> None:
        is_new = True
        while task := self._next_task(is_new):
            task()
            task = None  # An idle thread keeps no run alive.
            is_new = False

    def _next_task(self, is_new: bool) -> Callable[[], None] | None:
        with self._lock:
            if is_new:
                self._has_spare = False
            while not self._tasks:
                if self._is_closed:
                    return None
                self._idle += 1
                was_called = self._called.wait(_IDLE_SECONDS)
                self._idle -= 1
                # Also after a timeout, which may have crossed a call. At worst one spare too many is then called.
                self._has_spare = False
                if not was_called and not self._tasks:
                    return None
            task = self._tasks.popleft()
            if self._tasks:
                with contextlib.suppress(RuntimeError):  # With no thread to be had, they wait for a busy one.
                    self._call_spare()
            return task


class EventLoop:
    """The application's event loop if it lends one. Otherwise one on its own thread, started when first needed."""

    def __init__(self, lent: asyncio.AbstractEventLoop | None) -> None:
        self._loop = lent
        self._lock = threading.Lock()
        self._closed: asyncio.Future[None] | None = None

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                loop = asyncio.new_event_loop()
                closed = loop.create_future()
                threading.Thread(target=_serve, args=(loop, closed), name="solocron-loop", daemon=True).start()
                self._loop, self._closed = loop, closed
            return self._loop

    def close(self) -> None:
        if self._closed:
            self._closed.get_loop().call_soon_threadsafe(self._closed.set_result, None)


def _serve(loop: asyncio.AbstractEventLoop, closed: asyncio.Future[None]) -> None:
    asyncio.set_event_loop(loop)
    _run_until(loop, closed)
    if leftovers := asyncio.all_tasks(loop):
        for task in leftovers:
            task.cancel()
        _run_until(loop, asyncio.gather(*leftovers, return_exceptions=True))
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()


def _run_until(loop: asyncio.AbstractEventLoop, done: asyncio.Future[Any]) -> None:
    # asyncio lets these two out of the loop when any task raises them, which must not strand the other runs.
    while not done.done():
        with contextlib.suppress(SystemExit, KeyboardInterrupt):
            loop.run_until_complete(done)
