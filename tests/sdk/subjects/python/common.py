"""What the plain and the async subject share."""

import contextlib
import json
import logging
import os
import sys
import threading
from pathlib import Path

import solocron

logging.basicConfig(level=logging.INFO)
log = logging.getLogger("subject")

node = solocron.Node(
    os.environ["SUBJECT_URL"],
    namespace=os.environ["SUBJECT_NAMESPACE"],
    password=os.environ["SUBJECT_PASSWORD"],
    name=os.environ.get("SUBJECT_NAME"),
    application="subject",
    stop_timeout=int(os.environ["SUBJECT_GRACE_MS"]) / 1000,
)

GATED = {"params": {"gate": {"pattern": ".+"}}}
REPORT = {"params": {"text": {"default": "nothing"}}, "colour": "red" if "SUBJECT_WRONG_KEY" in os.environ else None}
POLL_SECONDS = 0.01

_events = os.open(os.environ["SUBJECT_EVENTS"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
_KINDS = {solocron.InvalidError: "invalid", solocron.RefusedError: "refused", solocron.UnavailableError: "unavailable"}


def emit(event, **fields):
    os.write(_events, json.dumps({"event": event, **fields}).encode() + b"\n")


@contextlib.contextmanager
def announced(run):
    names = ("job", "cause", "attempt", "fencing_token", "shard", "shards", "params", "key")
    facts = {name: getattr(run, name) for name in names}
    emit("start", run=run.id, scheduled_at=round(run.scheduled_at.timestamp() * 1000), **facts)
    try:
        yield
    finally:
        emit("end", job=run.job, run=run.id)


def is_gate_open(run):
    return Path(os.environ["SUBJECT_GATES"], run.params["gate"]).exists()


def serve_requests(trigger, cancel):
    def answer(request):
        if request["do"] == "ready":
            reason = node.why_not_ready()
            return {"ready": reason is None, "reason": reason}
        if request["do"] == "cancel":
            return {"found": cancel(request["job"], key=request["key"])}
        delay = request["in_ms"] / 1000 if "in_ms" in request else None
        triggered = trigger(request["job"], request.get("params"), key=request.get("key"), delay=delay)
        return {"run": triggered.id, "is_new": triggered.is_new}

    def serve():
        # Unbuffered, because the interpreter cannot exit while a daemon thread holds the lock of sys.stdin.
        for line in open(sys.stdin.fileno(), "rb", buffering=0, closefd=False):  # noqa: SIM115
            request = json.loads(line)
            try:
                emit("answer", id=request["id"], **answer(request))
            except solocron.Error as error:
                emit("answer", id=request["id"], error=str(error), kind=_KINDS[type(error)])

    emit("up")
    threading.Thread(target=serve, daemon=True).start()
