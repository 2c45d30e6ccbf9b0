"""Redis goes away while a function runs."""

import os
import queue
import signal
import threading
import time

import pytest
from harness.processes import node_of
from harness.redis import Redis
from harness.waiting import PATIENCE, eventually

from solocron import _supervisor


@pytest.fixture
def redis(tmp_path):
    redis = Redis(tmp_path)
    redis.start()
    yield redis
    redis.close()


@pytest.fixture
def running(node, start, redis):
    """Gives a run that is going, and the event that ends it."""
    runs, finish = queue.Queue(), threading.Event()
    node.add(lambda run: (runs.put(run), finish.wait(PATIENCE)), name="job", lease="12s")
    start(node)
    node.trigger("job")
    yield runs.get(timeout=PATIENCE), finish
    finish.set()


def test_the_time_before_the_node_died_counts_towards_half_of_the_lease(node, redis, running):
    run, _ = running
    with redis.frozen():
        eventually(node.why_not_ready, "the node to notice")
        not_ready_at = time.monotonic()
        time.sleep(3)
        os.kill(node_of(os.getpid()), signal.SIGKILL)
        assert run.stopping.wait(PATIENCE)
        assert time.monotonic() - not_ready_at < 8.5  # 6 s is right, and counting from the death gives 9 s


def test_stop_is_false_until_the_runs_are_recorded(node, redis, running, monkeypatch, caplog):
    run, finish = running
    with redis.frozen(), monkeypatch.context() as patch:
        patch.setattr(_supervisor, "_PATIENCE_AFTER_STOP", 0)
        finish.set()
        assert node.stop(1) is False
        assert "not yet recorded in Redis: job" in caplog.text
    assert redis.outcome("job", run.id) == "succeeded"
