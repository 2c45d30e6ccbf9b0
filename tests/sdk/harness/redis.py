import contextlib
import json
import os
import signal
import subprocess

from .ports import reserve_port
from .waiting import PATIENCE, eventually

BINARY = os.environ["SOLOCRON_BINARY"]


def clean_environment(folder):
    """Leaves out the settings of whoever runs the tests."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("SOLOCRON_", "SUBJECT_"))}
    return kept | {"XDG_CONFIG_HOME": str(folder)}


class Redis:
    """A server on a loopback port of its own, and an operator's view of one namespace in it."""

    password = "open-sesame-4711"
    namespace = "conformance"

    def __init__(self, folder):
        self._folder = folder
        self._process = None
        self._reservation = reserve_port()
        self._port = str(self._reservation.getsockname()[1])
        self.url = f"redis://127.0.0.1:{self._port}"

    def start(self, password=password):
        log = self._folder / "redis.log"
        with log.open("w") as output:
            options = ["--bind", "127.0.0.1", "--port", self._port, "--save", "", "--requirepass", password]
            self._process = subprocess.Popen(["redis-server", *options], cwd=self._folder, stdout=output)
        eventually(lambda: self._process.poll() is not None or "Ready to accept" in log.read_text(), "Redis")
        assert self._process.poll() is None, log.read_text()

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    @contextlib.contextmanager
    def frozen(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def close(self):
        self.stop()
        self._reservation.close()

    def _run(self, *words):
        settings = {
            "SOLOCRON_REDIS_URL": f"redis://:{self.password}@127.0.0.1:{self._port}",
            "SOLOCRON_NAMESPACE": self.namespace,
        }
        environment = clean_environment(self._folder) | settings
        return subprocess.run([BINARY, *words], env=environment, capture_output=True, timeout=PATIENCE)

    def solocron(self, *words):
        done = self._run(*words)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def listing(self, *words):
        return json.loads(self.solocron(*words, "--json"))

    def record(self, job, run):
        return next((record for record in self.listing("runs", job, "--limit", "500") if record["id"] == run), None)

    def final_record(self, job, run):
        def final():
            record = self.record(job, run)
            return record if record and record["outcome"] not in ("queued", "running") else None

        return eventually(final, f"the outcome of {job}", interval=0.1)

    def outcome(self, job, run):
        return self.final_record(job, run)["outcome"]

    def output(self, job, run):
        return self.solocron("logs", job, "--run", run)

    def nodes(self):
        done = self._run("nodes", "--json")
        if b"no node has joined" in done.stderr:
            return []
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    def node(self, name):
        return next((node for node in self.nodes() if node["name"] == name), None)
