"""The application or its node dies or freezes, or a function will not stop."""

import os
import signal
import time

from harness.cluster import LONG_ENOUGH_FOR_A_TAKEOVER, PAST_THE_BRIEF_LEASE
from harness.processes import is_alive, node_of
from harness.waiting import eventually


def finish_in_turn(cluster, first, second):
    """Checks that `second` has waited for `first`, and that each runs once and is recorded."""
    assert not cluster.events("start", run=second.id)
    assert not cluster.events("stopping", run=first.id)
    first.open_gate()
    second.open_gate()
    assert (cluster.outcome(first), cluster.outcome(second)) == ("succeeded", "succeeded")
    assert [len(cluster.events("start", run=run.id)) for run in (first, second)] == [1, 1]


def test_a_function_that_ignores_its_stop_keeps_its_lease(cluster):
    subject, _ = cluster.copies(2)
    run = cluster.start_on(subject, "stubborn")
    waiting = cluster.queue_gated("stubborn")
    waiting.open_gate()
    cluster.redis.solocron("cancel", "stubborn", "--run", run.id)
    subject.wait_for("stopping", run=run.id)
    time.sleep(LONG_ENOUGH_FOR_A_TAKEOVER)
    assert cluster.redis.record("stubborn", run.id)["outcome"] == "running"
    assert not cluster.events("start", run=waiting.id)

    run.open_gate()
    assert (cluster.outcome(run), cluster.outcome(waiting)) == ("cancelled", "succeeded")


def test_a_killed_node_is_replaced_and_its_run_goes_on(cluster):
    subject, _ = cluster.copies(2)
    run = cluster.start_on(subject, "brief")
    waiting = cluster.queue_gated("brief")
    eventually(lambda: "before the gate" in cluster.redis.output("brief", run.id), "output", interval=0.1)
    subject.kill_node()
    time.sleep(PAST_THE_BRIEF_LEASE)
    subject.wait_until_ready()

    finish_in_turn(cluster, run, waiting)
    output = cluster.redis.output("brief", run.id)
    assert (output.count("before the gate"), output.count("after the gate")) == (1, 1)
    assert "left out" not in output
    assert cluster.redis.record("brief", run.id)["node"] == subject.name


def test_a_function_that_ends_while_there_is_no_node_is_recorded(cluster):
    subject, _ = cluster.copies(2)
    began_after = time.monotonic()
    run = cluster.start_on(subject, "hold")
    with subject.without_node():
        run.open_gate()
        subject.wait_for("end", run=run.id)
        ended_by = time.monotonic()
        assert subject.ask("trigger", job="report")["kind"] == "unavailable"
        assert eventually(lambda: subject.ask("ready").get("reason"), "the client to say that it is not ready")
        assert cluster.redis.record("hold", run.id)["outcome"] == "running"
        time.sleep(LONG_ENOUGH_FOR_A_TAKEOVER)
    record = cluster.redis.final_record("hold", run.id)
    assert record["outcome"] == "succeeded"
    assert record["duration_ms"] < (ended_by - began_after + 1) * 1000, "the time without a node was counted"
    assert len(cluster.events("start", run=run.id)) == 1


def test_a_function_is_stopped_before_its_unrenewed_lease_expires(cluster):
    _, subject = cluster.copies(2)
    run = cluster.start_on(subject, "brief")
    waiting = cluster.queue_gated("brief")
    waiting.open_gate()
    with subject.without_node():
        eventually(lambda: cluster.events("start", run=waiting.id) or subject.events("end", run=run.id), "either run")
        assert subject.events("stopping", run=run.id)
    assert (cluster.outcome(run), cluster.outcome(waiting)) == ("lost", "succeeded")


def test_a_stop_outlasts_the_node_that_gave_it(cluster):
    subject = cluster.any_copy()
    run = cluster.start_on(subject, "stubborn")
    cluster.redis.solocron("cancel", "stubborn", "--run", run.id)
    subject.wait_for("stopping", run=run.id)
    with subject.without_node():
        run.open_gate()
        subject.wait_for("end", run=run.id)
    assert cluster.outcome(run) == "cancelled"


def test_a_frozen_node_is_replaced_and_its_run_goes_on(cluster):
    _, subject = cluster.copies(2)
    run = cluster.start_on(subject, "hold")
    waiting = cluster.queue_gated("hold")
    frozen = subject.node_pid()
    os.kill(frozen, signal.SIGSTOP)
    assert subject.ask("cancel", job="report", key="unanswered")["kind"] == "unavailable"
    eventually(lambda: node_of(subject.pid) not in (None, frozen), "a new node")
    assert not is_alive(frozen)
    subject.wait_until_ready()
    finish_in_turn(cluster, run, waiting)


def test_a_frozen_application_keeps_its_leases_and_gets_no_new_runs(cluster):
    subject, other = cluster.copies(2)
    run = cluster.start_on(subject, "brief")
    waiting = cluster.queue_gated("brief")
    node = subject.node_pid()
    with cluster.frozen(subject):
        time.sleep(PAST_THE_BRIEF_LEASE)
        with cluster.drained(other):
            new = cluster.queue("report")
            time.sleep(LONG_ENOUGH_FOR_A_TAKEOVER)
            assert cluster.redis.record("report", new)["outcome"] == "queued"
        assert cluster.redis.final_record("report", new)["node"] == other.name

    finish_in_turn(cluster, run, waiting)
    after_the_thaw = cluster.start_on(subject, "hold")
    after_the_thaw.open_gate()
    assert cluster.outcome(after_the_thaw) == "succeeded"
    assert subject.node_pid() == node, "the client held its own freeze against the node"


def test_a_killed_application_loses_its_runs_and_another_takes_over_within_3_s(cluster):
    subject, other = cluster.copies(2)
    run = cluster.start_on(subject, "hold")
    waiting = cluster.queue_gated("hold")
    waiting.open_gate()
    node = subject.node_pid()
    subject.signal(signal.SIGKILL)
    killed_at = time.monotonic()
    takeover = other.wait_for("start", run=waiting.id)
    assert time.monotonic() - killed_at < 3

    assert takeover["fencing_token"] > subject.wait_for("start", run=run.id)["fencing_token"]
    assert (cluster.outcome(run), cluster.outcome(waiting)) == ("lost", "succeeded")
    ticks = len(other.events("start", job="tick"))
    eventually(lambda: len(other.events("start", job="tick")) > ticks, "the schedule to go on")
    eventually(lambda: not is_alive(node), "the node to exit")
