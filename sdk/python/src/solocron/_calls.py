"""Calls a job's function, plain or async, and reports how it ended."""

import asyncio
import contextlib
import contextvars
import traceback
from collections.abc import Awaitable, Callable
from types import AsyncGeneratorType, CoroutineType, GeneratorType, TracebackType

from ._jobs import Job
from ._logs import log
from ._run import Run, current
from ._threads import EventLoop, ThreadPool

_REASON_LENGTH = 300


class Call:
    """`on_end` is called exactly once, after the work has ended, with None or the reason of the failure."""

    def __init__(self, job: Job, run: Run, loop: EventLoop, on_end: Callable[[str | None], None]) -> None:
        self._job = job
        self._run = run
        self._loop = loop
        self._on_end = on_end
        self._task: asyncio.Task[BaseException | None] | None = None
        self._is_cancelled = False

    def start(self, threads: ThreadPool) -> None:
        if self._job.is_async:
            self._move_to_loop(self._invoke)
            return
        try:
            threads.submit(self._call_on_thread)
        except RuntimeError as error:
            self._end(error)

    def stop(self, reason: str) -> None:
        self._run.stop_reason = reason
        self._run.stopping.set()
        if task := self._task:
            with contextlib.suppress(RuntimeError):  # the application has closed its loop
                task.get_loop().call_soon_threadsafe(self._cancel_once)

    def _invoke(self) -> object:
        return self._job.function(self._run) if self._job.takes_run else self._job.function()

    def _invoke_as_current(self) -> object:
        current.set(self._run)
        return self._invoke()

    def _call_on_thread(self) -> None:
        try:
            # A fresh context, so that one run's context variables do not reach the thread's next run.
            result = contextvars.Context().run(self._invoke_as_current)
        except BaseException as error:
            self._end(error)
            return
        # A plain decorator hides from `make_job` what kind of function it wraps.
        if isinstance(result, CoroutineType):
            self._move_to_loop(lambda: result)
        elif isinstance(result, (GeneratorType, AsyncGeneratorType)):
            self._end(TypeError("the function gave a generator, whose body has not run"))
        else:
            self._end(None)

    def _move_to_loop(self, make_awaitable: Callable[[], object]) -> None:
        try:
            self._loop.get().call_soon_threadsafe(self._create_task, make_awaitable, context=contextvars.Context())
        except (RuntimeError, OSError) as error:
            self._end(error)

    def _create_task(self, make_awaitable: Callable[[], object]) -> None:
        loop = asyncio.get_running_loop()
        self._task = loop.create_task(self._await(make_awaitable), name=f"solocron {self._job.name}")
        self._task.add_done_callback(self._on_task_done)
        if self._run.stopping.is_set():
            loop.call_soon(self._cancel_once)

    async def _await(self, make_awaitable: Callable[[], object]) -> BaseException | None:
        current.set(self._run)
        try:
            awaitable = make_awaitable()
            assert isinstance(awaitable, Awaitable)
            await awaitable
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            return error
        return None

    def _cancel_once(self) -> None:
        """A second cancel would interrupt the function's clean-up."""
        if self._task and not self._is_cancelled:
            self._is_cancelled = True
            self._task.cancel(self._run.stop_reason)

    def _on_task_done(self, task: asyncio.Task[BaseException | None]) -> None:
        self._end(asyncio.CancelledError() if task.cancelled() else task.exception() or task.result())

    def _end(self, error: BaseException | None) -> None:
        if error is None or self._is_ordinary_end(error):
            self._on_end(None)
            return
        try:
            frames = _without_own_frames(error.__traceback__)
            self._run.write("".join(traceback.format_exception(type(error), error, frames)))
            log.error("%s failed in run %s", self._job.name, self._run.id, exc_info=(type(error), error, frames))
        finally:
            self._on_end(_reason(error))

    def _is_ordinary_end(self, error: BaseException) -> bool:
        if isinstance(error, SystemExit):
            return error.code in (None, 0)
        return isinstance(error, asyncio.CancelledError) and self._is_cancelled


def _without_own_frames(frames: TracebackType | None) -> TracebackType | None:
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    return frames


def _reason(error: BaseException) -> str:
    try:
        first_line = str(error).strip().partition("\n")[0]
    except Exception:
        first_line = ""
    return f"{type(error).__name__}: {first_line}"[:_REASON_LENGTH] if first_line else type(error).__name__
