"""The subject with async functions, on the application's own loop."""

import asyncio
import signal

from common import GATED, POLL_SECONDS, REPORT, announced, emit, is_gate_open, log, node, serve_requests


@node.job("@every 250ms")
async def tick(run):
    with announced(run):
        pass


@node.job(**REPORT)
async def report(run):
    with announced(run):
        log.info("report: %s", run.params["text"])
        run.progress(3, 10, "uploading")


@node.job()
async def fail(run):
    with announced(run):
        raise OSError("out of paper")


async def wait_at_gate(run):
    log.info("before the gate")
    try:
        while not is_gate_open(run):
            await asyncio.sleep(POLL_SECONDS)
    except asyncio.CancelledError:
        emit("stopping", job=run.job, run=run.id)
        raise
    log.info("after the gate")


@node.job(**GATED)
@node.job(name="hurried", timeout="300ms", **GATED)
@node.job(name="brief", lease="4s", **GATED)
async def hold(run):
    with announced(run):
        await wait_at_gate(run)


@node.job(**GATED)
async def stubborn(run):
    with announced(run):
        try:
            await wait_at_gate(run)
        except asyncio.CancelledError:
            while not is_gate_open(run):
                await asyncio.sleep(POLL_SECONDS)


async def main():
    loop = asyncio.get_running_loop()
    terminated = asyncio.Event()
    loop.add_signal_handler(signal.SIGTERM, terminated.set)

    def on_loop(function):
        return lambda *given, **named: asyncio.run_coroutine_threadsafe(function(*given, **named), loop).result()

    async with node:
        serve_requests(on_loop(node.atrigger), on_loop(node.acancel))
        await terminated.wait()


asyncio.run(main())
