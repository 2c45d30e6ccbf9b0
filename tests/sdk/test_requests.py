"""Triggers and cancels that the application makes."""

import time

import pytest

HOUR_MS = 3_600_000


def test_a_delayed_run_is_not_early(cluster):
    subject = cluster.any_copy()
    asked_at = time.time() * 1000
    answer = subject.ask("trigger", job="report", in_ms=500)
    assert answer["is_new"] is True
    start = cluster.wait_for("start", run=answer["run"])
    assert asked_at + 499 <= start["scheduled_at"] <= time.time() * 1000 + 1


def test_a_key_names_one_waiting_run_until_it_is_cancelled(cluster):
    subject = cluster.any_copy()
    first = subject.ask("trigger", job="report", key="order-1042", in_ms=HOUR_MS)
    again = subject.ask("trigger", job="report", key="order-1042")
    assert (first["is_new"], again["is_new"], again["run"]) == (True, False, first["run"])

    assert subject.ask("cancel", job="report", key="order-1042")["found"] is True
    assert subject.ask("cancel", job="report", key="order-1042")["found"] is False
    assert cluster.redis.outcome("report", first["run"]) == "cancelled"
    assert not cluster.events("start", run=first["run"])


def test_a_cancel_by_key_stops_a_running_function(cluster):
    subject = cluster.any_copy()
    run = subject.ask("trigger", job="hold", params={"gate": "never"}, key="going")["run"]
    cluster.wait_for("start", run=run)
    assert subject.ask("cancel", job="hold", key="going")["found"] is True
    assert cluster.redis.outcome("hold", run) == "cancelled"
    assert cluster.events("stopping", run=run)


@pytest.mark.parametrize(
    ("request_fields", "named"),
    [
        pytest.param({"job": "no-such-job"}, "no-such-job", id="unknown job"),
        pytest.param({"job": "report", "params": {"colour": "red"}}, "colour", id="unknown parameter"),
        pytest.param({"job": "hold"}, "gate", id="missing parameter"),
        pytest.param({"job": "report", "key": "k" * 300}, "key", id="long key"),
    ],
)
def test_a_wrong_trigger_is_invalid(cluster, request_fields, named):
    answer = cluster.any_copy().ask("trigger", **request_fields)
    assert answer.get("kind") == "invalid"
    assert named in answer["error"]


def test_a_trigger_of_a_paused_job_is_refused(cluster):
    subject = cluster.any_copy()
    cluster.redis.solocron("pause", "fail")
    answer = subject.ask("trigger", job="fail")
    cluster.redis.solocron("resume", "fail")
    assert answer.get("kind") == "refused"
    assert "paused" in answer["error"]
