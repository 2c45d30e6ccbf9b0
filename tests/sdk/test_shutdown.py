import signal
import time

from harness.cluster import GRACE_MS, PAST_THE_BRIEF_LEASE
from harness.processes import is_alive
from harness.waiting import PATIENCE, eventually


def test_the_grace_period_ends_with_a_stop_and_then_an_exit(cluster):
    subject = cluster.any_copy()
    obedient, stubborn = cluster.start_on(subject, "hold"), cluster.start_on(subject, "stubborn")
    node = subject.node_pid()
    signalled_at = time.monotonic()
    subject.signal(signal.SIGTERM)
    subject.wait_for("stopping", run=obedient.id)
    # A client may ask a little early, to leave the function time within the framework's period.
    assert time.monotonic() - signalled_at > GRACE_MS / 1000 / 2
    assert cluster.outcome(obedient) == "cancelled"

    subject.wait_for("stopping", run=stubborn.id)
    outcome = cluster.outcome(stubborn)
    assert not subject.is_alive() or subject.events("end", run=stubborn.id), "the lease went before the function"
    assert outcome in ("lost", "cancelled")
    eventually(lambda: not is_alive(node), "the node to exit")


def test_shutdown_starts_nothing_and_lets_a_run_finish_even_if_the_node_dies(own_cluster):
    cluster = own_cluster
    cluster.redis.start()
    # The test would give up before this grace period ends, so the exit cannot be due to that.
    subject = cluster.launch(SUBJECT_GRACE_MS=str(10 * PATIENCE * 1000))
    subject.wait_until_ready()
    run = cluster.start_on(subject, "brief")
    subject.signal(signal.SIGTERM)
    eventually(lambda: cluster.redis.node(subject.name)["state"] == "draining", "the node to drain", interval=0.1)
    late = cluster.queue("report")
    subject.kill_node()
    time.sleep(PAST_THE_BRIEF_LEASE)
    assert not subject.events("stopping")
    node = subject.node_pid()
    run.open_gate()
    subject.wait_for_exit()

    assert not is_alive(node)
    assert cluster.redis.record("brief", run.id)["outcome"] == "succeeded"
    assert "after the gate" in cluster.redis.output("brief", run.id)
    assert not subject.events("start", run=late)
    assert cluster.redis.node(subject.name)["state"] == "stopped"
