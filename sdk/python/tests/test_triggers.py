import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest

import solocron


def remind(run):
    run.write(run.params["order"])


@pytest.fixture
def node(node, start):
    node.add(remind, params={"order": {"default": "0"}}, overlap="allow")
    start(node)
    return node


def test_a_node_with_no_jobs_triggers_as_soon_as_it_is_started(node, make_node, redis):
    with make_node() as sender:
        run = sender.trigger("remind", {"order": 1042})
    assert redis.final_record("remind", run.id)["node"] == node.name
    assert redis.output("remind", run.id) == "1042"


def test_a_time_is_rounded_up_and_a_run_is_cancelled_by_its_id(node):
    second = datetime.now(timezone(timedelta(hours=2))).replace(microsecond=0) + timedelta(days=1)
    run = node.trigger(remind, at=second + timedelta(microseconds=1))
    assert run.scheduled_at == second + timedelta(milliseconds=1)
    assert [node.cancel(remind, run=run.id), node.cancel(remind, run=run.id)] == [True, False]


def test_each_thread_gets_its_own_answer(node, redis):
    with ThreadPoolExecutor(8) as threads:
        runs = list(threads.map(lambda order: node.trigger(remind, {"order": order}, delay=3600), range(200)))
    stored = {record["id"]: record["params"]["order"] for record in redis.listing("runs", "--limit", "500")}
    assert [stored[run.id] for run in runs] == [str(order) for order in range(200)]


def test_a_request_that_is_abandoned_harms_no_other(node):
    async def main():
        abandoned = asyncio.create_task(node.atrigger(remind, key="k", delay=3600))
        await asyncio.sleep(0)
        abandoned.cancel()
        return await node.atrigger(remind, key="k", delay=3600)

    assert not asyncio.run(main()).is_new


def test_wrong_requests_say_what_is_wrong(node):
    naive, aware = datetime(2031, 1, 1), datetime(2031, 1, 1, tzinfo=timezone.utc)  # noqa: DTZ001
    for request, error, message in [
        (lambda: node.trigger(remind, at=naive), solocron.InvalidError, "no time zone"),
        (lambda: node.trigger(remind, at=aware, delay=1), solocron.InvalidError, "not both"),
        (lambda: node.trigger(remind, delay=-1), solocron.InvalidError, "negative"),
        (lambda: node.trigger(remind, delay="2h"), TypeError, "seconds or a timedelta"),
        (lambda: node.trigger(remind, {"order": None}), TypeError, "order"),
        (lambda: node.trigger(remind, {"order": "\udce9"}), solocron.InvalidError, "surrogate"),
        (lambda: node.trigger(remind, key=1042), TypeError, "key"),
        (lambda: node.trigger(print), solocron.InvalidError, "give a job's name"),
        (lambda: node.cancel(remind), solocron.InvalidError, "key or run"),
        (lambda: node.cancel(remind, run=1042), TypeError, "run"),
        (lambda: node.cancel(remind, key=""), solocron.InvalidError, "key"),
    ]:
        with pytest.raises(error, match=message):
            request()


def test_a_node_that_is_not_started_says_so(make_node):
    with pytest.raises(RuntimeError, match="not started"):
        make_node().trigger("remind")
