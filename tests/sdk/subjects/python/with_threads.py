"""The subject with plain functions, under `node.run()`."""

import threading
import time

from common import GATED, POLL_SECONDS, REPORT, announced, emit, is_gate_open, log, node, serve_requests


@node.job("@every 250ms")
def tick(run):
    with announced(run):
        pass


@node.job(**REPORT)
def report(run):
    with announced(run):
        log.info("report: %s", run.params["text"])
        run.progress(3, 10, "uploading")


@node.job()
def fail(run):
    with announced(run):
        raise OSError("out of paper")


def wait_at_gate(run):
    log.info("before the gate")
    while not is_gate_open(run):
        if run.stopping.wait(POLL_SECONDS):
            emit("stopping", job=run.job, run=run.id)
            return
    log.info("after the gate")


@node.job(**GATED)
@node.job(name="hurried", timeout="300ms", **GATED)
@node.job(name="brief", lease="4s", **GATED)
def hold(run):
    with announced(run):
        wait_at_gate(run)


@node.job(**GATED)
def stubborn(run):
    with announced(run):
        wait_at_gate(run)
        while not is_gate_open(run):
            time.sleep(POLL_SECONDS)


def serve_once_started():
    while not node.name:
        time.sleep(POLL_SECONDS)
    serve_requests(node.trigger, node.cancel)


threading.Thread(target=serve_once_started, daemon=True).start()
node.run()
