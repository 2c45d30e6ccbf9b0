"""What a function sees of its run, and what the record shows of the function."""

from datetime import datetime

from harness.waiting import eventually


def milliseconds(text):
    return round(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp() * 1000)


def test_a_function_sees_the_facts_of_its_run(cluster):
    run = cluster.any_copy().ask("trigger", job="report", params={"text": "facts"}, key="facts-1")["run"]
    record = cluster.redis.final_record("report", run)
    assert record["outcome"] == "succeeded"
    assert cluster.events("start", run=run) == [
        {
            "event": "start",
            "job": "report",
            "run": run,
            "cause": "trigger",
            "scheduled_at": milliseconds(record["scheduled_at"]),
            "attempt": 1,
            "fencing_token": int(record["fencing_token"]),
            "shard": 0,
            "shards": 1,
            "params": {"text": "facts"},
            "key": "facts-1",
        }
    ]


def test_a_parameter_that_is_left_out_has_its_default(cluster):
    run = cluster.any_copy().ask("trigger", job="report")["run"]
    start = cluster.wait_for("start", run=run)
    assert (start["params"], start["key"]) == ({"text": "nothing"}, None)


def test_any_text_travels_from_a_trigger_to_the_output(cluster):
    text = 'Grüße, 世界 🕒 "quoted" \\ %s {} ${x} \u2028 and\nanother line'
    run = cluster.any_copy().ask("trigger", job="report", params={"text": text})["run"]
    assert cluster.redis.outcome("report", run) == "succeeded"
    assert f"report: {text}\n" in cluster.redis.output("report", run)


def test_progress_is_recorded(cluster):
    cluster.any_copy()
    record = cluster.redis.final_record("report", cluster.queue("report"))
    assert record["progress"] == {"done": 3, "total": 10, "text": "uploading"}


def test_an_exception_is_a_failure_with_its_stack_trace(cluster):
    cluster.any_copy()
    record = cluster.redis.final_record("fail", cluster.queue("fail"))
    assert record["outcome"] == "failed"
    assert "out of paper" in record["reason"]
    assert "\n" not in record["reason"]
    output = cluster.redis.output("fail", record["id"])
    assert "out of paper" in output
    assert any("fail" in line for line in output.splitlines() if line[:1].isspace()), "no frame names the function"


def test_output_shows_while_the_function_runs_and_is_its_own(cluster):
    subject = cluster.any_copy()
    run = cluster.start_on(subject, "hold")
    eventually(lambda: "before the gate" in cluster.redis.output("hold", run.id), "live output", interval=0.1)
    with cluster.drained(*cluster.alive()[1:]):
        other = cluster.queue("report")
        assert cluster.redis.outcome("report", other) == "succeeded"
    run.open_gate()
    assert cluster.outcome(run) == "succeeded"
    output = cluster.redis.output("hold", run.id)
    assert output.index("before the gate") < output.index("after the gate")
    assert "report:" not in output
    assert "the gate" not in cluster.redis.output("report", other)


def test_a_timeout_stops_the_function(cluster):
    cluster.any_copy()
    run = cluster.queue_gated("hurried")
    assert cluster.outcome(run) == "timed_out"
    assert cluster.events("stopping", run=run.id)


def test_a_cancel_stops_the_function_and_not_the_next_one(cluster):
    subject = cluster.any_copy()
    cancelled = cluster.start_on(subject, "hold")
    cluster.redis.solocron("cancel", "hold", "--run", cancelled.id)
    assert cluster.outcome(cancelled) == "cancelled"
    assert subject.events("stopping", run=cancelled.id)

    following = cluster.start_on(subject, "hold")
    following.open_gate()
    assert cluster.outcome(following) == "succeeded"
    assert not subject.events("stopping", run=following.id)


def test_each_firing_runs_once_among_the_copies(cluster):
    first, second = cluster.copies(2)
    for subject, other in (first, second), (second, first):
        with cluster.drained(other):
            wanted = len(subject.events("start", job="tick")) + 3
            eventually(lambda: len(subject.events("start", job="tick")) >= wanted, "ticks")  # noqa: B023
    starts = sorted(cluster.events("start", job="tick"), key=lambda start: start["scheduled_at"])
    times = [start["scheduled_at"] for start in starts]
    tokens = [start["fencing_token"] for start in starts]
    assert len(set(times)) == len(times)
    assert {(time - times[0]) % 250 for time in times} == {0}
    assert tokens == sorted(set(tokens))
    assert {start["cause"] for start in starts} == {"schedule"}
