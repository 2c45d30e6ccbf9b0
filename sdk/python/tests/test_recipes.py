"""Runs the programs of docs/python.md as they are written there."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import urllib.request
from importlib.metadata import version
from pathlib import Path

import pytest
from harness.ports import reserve_port
from harness.processes import children
from harness.waiting import PATIENCE, eventually

MANUAL = (Path(__file__).parents[3] / "docs/python.md").read_text()


@pytest.fixture
def serve(redis, tmp_path, monkeypatch):
    """Writes the manual's files, and gives a way to run one of its commands and see it stop cleanly."""
    named_files = r"(?:Save this as `(\S+\.py)`:\n\n```python|```python\n# (\S+\.py))\n(.*?)```"
    for named_above, named_within, code in re.findall(named_files, MANUAL, re.DOTALL):
        name = named_above or named_within
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SOLOCRON_REDIS_URL", redis.url.replace("//", f"//:{redis.password}@"))
    monkeypatch.setenv("SOLOCRON_NAMESPACE", redis.namespace)

    @contextlib.contextmanager
    def run(command, *options, nodes):
        assert command in MANUAL
        program, *words = shlex.split(command)
        launcher = [sys.executable] if program == "python" else [sys.executable, "-m", program]
        with open("log", "w") as log:
            process = subprocess.Popen([*launcher, *words, *options], stderr=log, start_new_session=True)
        try:
            eventually(lambda: process.poll() is not None or len(nodes_up(redis)) == nodes, "nodes", interval=0.1)
            assert process.poll() is None
            yield process
            process.terminate()
            assert process.wait(PATIENCE) == 0
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            print(Path("log").read_text())
        assert {node["state"] for node in redis.nodes()} == {"stopped"}
        assert "Traceback" not in Path("log").read_text()

    return run


def nodes_up(redis):
    return {(node["name"], node["joined_at"]) for node in redis.nodes() if node["state"] == "up"}


@pytest.fixture
def port():
    with reserve_port() as reservation:
        yield str(reservation.getsockname()[1])


def post(port, path):
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(f"http://127.0.0.1:{port}{path}", data=b"", timeout=PATIENCE) as response:
        return json.load(response)


def test_the_first_example(serve, redis):
    with serve("python jobs.py", nodes=1):
        assert "syncing the orders up to 2" in redis.solocron("trigger", "sync_orders", "--in", "1ms", "--wait")


@pytest.mark.parametrize("options", [[], ["--preload"]], ids=["plain", "preload"])
def test_gunicorn(serve, redis, port, options):
    with serve("gunicorn --workers 2 web:app", "--bind", f"127.0.0.1:{port}", *options, nodes=2) as master:
        before = nodes_up(redis)
        os.kill(children(master.pid)[0], signal.SIGKILL)
        eventually(lambda: len(up := nodes_up(redis)) == 2 and up != before, "a new worker's node", interval=0.1)
        run = post(port, "/refresh")["run"]
        assert redis.outcome("refresh_prices", run) == "succeeded"
        assert redis.output("refresh_prices", run) == "INFO root: refreshed\n"


def test_fastapi(serve, redis, port):
    if version("fastapi").startswith("0.92."):  # Debian 12's, the last that ignores the argument `lifespan`
        with open("api.py", "a") as api:
            api.write("app.router.lifespan_context = lifespan\n")
    with serve("uvicorn --workers 2 api:app", "--host", "127.0.0.1", "--port", port, nodes=2):
        assert [post(port, "/orders/1/reminder")["is_new"] for _ in range(2)] == [True, False]
        run = post(port, "/orders/1042/reminder?delay=0.1")["id"]
        assert redis.outcome("remind", run) == "succeeded"
        assert redis.output("remind", run) == "INFO root: reminding order 1042\n"


def test_django(serve, redis):
    subprocess.run([sys.executable, "-m", "django", "startproject", "site_settings", "."], check=True)
    with open("site_settings/settings.py", "a") as settings:
        settings.write("INSTALLED_APPS = ['django.contrib.sessions', 'shop']\nMIDDLEWARE = []\nROOT_URLCONF = None\n")
    subprocess.run([sys.executable, "manage.py", "migrate"], check=True)
    with serve("python manage.py runjobs", nodes=1):
        assert redis.solocron("trigger", "clear_sessions", "--in", "1ms", "--wait") == "deleted 0 sessions\n"
