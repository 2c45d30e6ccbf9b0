"""Where functions run. All threads are daemons, so that a function which ignores its stop cannot prevent an exit."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable
from typing import Any

_IDLE_SECONDS = 60


class ThreadPool:
    """Starts each task at once, on an idle thread or a new one. The node's slots bound their number."""

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._idle = 0
        self._is_closed = False

    def submit(self, task: Callable[[], None]) -> None:
        """Raises RuntimeError if the system has no thread to give. The task will then not run."""
        if not self._reserve_idle_thread():
            threading.Thread(target=self._work, name="solocron-run", daemon=True).start()
        self._tasks.put(task)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        while self._reserve_idle_thread():
            self._tasks.put(None)

    def _reserve_idle_thread(self) -> bool:
        with self._lock:
            if not self._idle:
                return False
            self._idle -= 1
            return True

    def _work(self) -> None:
        while task := self._next_task():
            task()
            del task
            with self._lock:
                if self._is_closed:
                    return
                self._idle += 1

    def _next_task(self) -> Callable[[], None] | None:
        while True:
            try:
                return self._tasks.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                if self._reserve_idle_thread():
                    return None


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
