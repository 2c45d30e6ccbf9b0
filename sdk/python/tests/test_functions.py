"""The shapes that a function may have, and the ways in which it may end."""

import asyncio
import contextvars
import functools
import sys
import threading

import pytest
from harness.waiting import PATIENCE

import solocron


def test_a_run_is_given_only_to_a_function_that_asks_for_it(node, start, redis):
    seen = {}
    node.add(lambda: seen.update(none=solocron.current_run().job), name="none")
    node.add(lambda context: seen.update(required=context.job), name="required")
    node.add(lambda run=None: seen.update(optional=run.job), name="optional")
    node.add(lambda days=30: seen.update(other=days), name="other")
    start(node)
    for job in "none", "required", "optional", "other":
        assert redis.outcome(job, node.trigger(job).id) == "succeeded"
    assert seen == {"none": "none", "required": "required", "optional": "optional", "other": 30}
    assert solocron.current_run() is None


def test_a_function_can_be_called_with_a_run_that_a_test_made():
    run = solocron.Run(params={"order": "7"})
    print("dropped", file=run, flush=True)
    run.progress(1, 2)
    assert (run.params["order"], run.shards, run.stopping.is_set()) == ("7", 1, False)


def as_async(function):
    async def wrapper():
        await asyncio.sleep(0)
        function()

    return wrapper


class UnprintableError(Exception):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize("wrap", [lambda function: function, as_async], ids=["plain", "async"])
def test_each_way_to_end_has_its_outcome(node, start, redis, wrap):
    endings = [
        (SystemExit(), "succeeded", None),
        (SystemExit(3), "failed", "SystemExit: 3"),
        (KeyboardInterrupt(), "failed", "KeyboardInterrupt"),
        (asyncio.CancelledError(), "failed", "CancelledError"),
        (UnprintableError(), "failed", "UnprintableError"),
        (ValueError("caf\udce9\nsecond line"), "failed", "ValueError: caf\\udce9"),
    ]

    def throw():
        raise endings[int(solocron.current_run().key)][0]

    node.add(wrap(throw), name="job")
    start(node)
    records = [redis.final_record("job", node.trigger("job", key=str(index)).id) for index in range(len(endings))]
    assert [(record["outcome"], record["reason"]) for record in records] == [ending[1:] for ending in endings]


def test_a_traceback_starts_at_the_function_and_is_also_logged(run_once, caplog):
    def divide():
        return 1 / 0

    output = run_once(divide)["output"]
    assert output.startswith(f'Traceback (most recent call last):\n  File "{__file__}"')
    assert output.count("ZeroDivisionError") == 1
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [ZeroDivisionError]


def test_an_async_function_behind_a_plain_decorator_is_awaited(run_once):
    async def work(run):
        await asyncio.sleep(0)
        solocron.current_run().write(run.job)
        sys.exit(4)

    record = run_once(functools.wraps(work)(lambda *arguments: work(*arguments)))
    assert record["reason"] == "SystemExit: 4"
    assert record["output"].startswith("job")


def test_a_generator_behind_a_plain_decorator_is_no_success(run_once):
    def work():
        yield

    record = run_once(lambda: work())
    assert record["outcome"] == "failed"
    assert "generator" in record["reason"]


def test_a_cancelled_task_keeps_its_lease_until_it_has_cleaned_up(run_once):
    async def work(run):
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.2)
            run.write(f"cleaned up: {run.stopping.is_set()}, {bool(run.stop_reason)}")

    record = run_once(work, timeout="50ms")
    assert (record["outcome"], record["output"]) == ("timed_out", "cleaned up: True, True")


def test_async_with_runs_tasks_on_the_callers_loop(node):
    async def main():
        loops = asyncio.Queue()

        @node.job()
        async def work():
            loops.put_nowait(asyncio.get_running_loop())

        async with node:
            await node.atrigger(work)
            assert await asyncio.wait_for(loops.get(), PATIENCE) is asyncio.get_running_loop()

    asyncio.run(main())


def test_all_runs_go_at_once(node, start, redis):
    shards = 100
    barrier = threading.Barrier(shards + 1, timeout=PATIENCE)
    seen = []

    @node.job(shards=shards)
    def work(run):
        seen.append((run.shard, run.shards))
        barrier.wait()

    start(node)
    redis.solocron("trigger", "work")
    barrier.wait()
    assert sorted(seen) == [(shard, shards) for shard in range(shards)]


def test_context_variables_do_not_leak_into_a_threads_next_run(node, start, redis):
    tenant = contextvars.ContextVar("tenant", default=None)
    seen = []

    @node.job()
    def work():
        seen.append((threading.get_ident(), tenant.get()))
        tenant.set("acme")

    start(node)
    for _ in range(2):
        redis.final_record("work", node.trigger(work).id)
    assert seen == [(seen[0][0], None)] * 2


def test_a_run_that_gets_no_thread_fails_and_the_next_one_works(node, start, redis, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    node.add(lambda: None, name="job")
    start(node)
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", refuse)
        assert "new thread" in redis.final_record("job", node.trigger("job").id)["reason"]
    assert redis.outcome("job", node.trigger("job").id) == "succeeded"
