import contextlib
import itertools
import signal
from dataclasses import dataclass
from pathlib import Path

from .redis import Redis
from .subject import Subject
from .waiting import eventually

GRACE_MS = 4000

# Tests sleep only where time itself must pass: to outlast a lease, or to see that nothing starts.
PAST_THE_BRIEF_LEASE = 5.5
LONG_ENOUGH_FOR_A_TAKEOVER = 2


@dataclass(frozen=True)
class GatedRun:
    job: str
    id: str
    gate: Path

    def open_gate(self):
        self.gate.touch()


class Cluster:
    """A Redis, and the copies of one subject that use it."""

    def __init__(self, client, folder):
        self.redis = Redis(folder)
        self.subjects = []
        self._client = client
        self._folder = folder
        self._gates = folder / "gates"
        self._gates.mkdir()
        self._numbers = itertools.count(1)

    def launch(self, **settings):
        folder = self._folder / f"copy-{next(self._numbers)}"
        settings = {"SUBJECT_GRACE_MS": str(GRACE_MS), **settings}
        self.subjects.append(Subject(self._client, self.redis, folder, self._gates, settings))
        return self.subjects[-1]

    def alive(self):
        return [subject for subject in self.subjects if subject.is_alive()]

    def copies(self, count):
        """Gives that many ready copies, and launches only those that are lacking. More may be running."""
        for _ in range(count - len(self.alive())):
            self.launch()
        for subject in self.alive():
            subject.wait_until_ready()
        return self.alive()[:count]

    def any_copy(self):
        return self.copies(1)[0]

    def queue(self, job, **params):
        """Queues a run that waits its turn, also while no node can take it. Gives its id."""
        options = [word for name, value in params.items() for word in ("--param", f"{name}={value}")]
        return self.redis.listing("trigger", job, "--in", "1ms", *options)[0]["id"]

    def queue_gated(self, job):
        gate = self._gates / f"gate-{next(self._numbers)}"
        return GatedRun(job, self.queue(job, gate=gate.name), gate)

    def start_on(self, subject, job):
        """Gives a run whose function has begun in that copy, and waits at its gate."""
        with self.drained(*(other for other in self.alive() if other is not subject)):
            run = self.queue_gated(job)
            subject.wait_for("start", run=run.id)
        return run

    @contextlib.contextmanager
    def drained(self, *subjects):
        for subject in subjects:
            self.redis.solocron("drain", subject.name)
        yield
        for subject in subjects:
            self.redis.solocron("undrain", subject.name)

    @contextlib.contextmanager
    def frozen(self, subject):
        subject.signal(signal.SIGSTOP)
        yield
        subject.signal(signal.SIGCONT)

    def events(self, event, **fields):
        return [found for subject in self.subjects for found in subject.events(event, **fields)]

    def wait_for(self, event, **fields):
        return eventually(lambda: self.events(event, **fields), f"the event {event} {fields}")[0]

    def outcome(self, run):
        return self.redis.outcome(run.job, run.id)

    def close(self):
        for subject in self.subjects:
            subject.close()
        self.redis.close()
