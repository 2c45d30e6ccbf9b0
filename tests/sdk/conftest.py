import os
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness.cluster import Cluster  # noqa: E402
from harness.subject import Client  # noqa: E402

HERE = Path(__file__).parent
CLIENTS = sorted(launch.parent.name for launch in HERE.glob("subjects/*/launch"))
SKIPPED = 77


@pytest.fixture(scope="session", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in CLIENTS])
def client(request):
    client = Client(folder=HERE / "subjects" / request.param, build=HERE.parents[1] / "build/subjects" / request.param)
    client.build.mkdir(parents=True, exist_ok=True)
    if (prepare := client.folder / "prepare").exists():
        environment = os.environ | {"SUBJECT_BUILD": str(client.build)}
        done = subprocess.run([prepare], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if done.returncode == SKIPPED:
            pytest.skip(done.stdout.strip().rpartition("\n")[2])
        if done.returncode:
            pytest.fail(f"{prepare} failed:\n{done.stdout}", pytrace=False)
    return client


@pytest.fixture(scope="session")
def shared_clusters(client):
    """Holds none or one."""
    clusters = []
    yield clusters
    for cluster in clusters:
        cluster.close()


@pytest.fixture
def cluster(request, client, shared_clusters, tmp_path):
    """Tests share its copies, since a JVM is slow to start. Each ends the runs that it starts, unless it fails."""
    if not shared_clusters:
        shared_clusters.append(Cluster(client, tmp_path))
        shared_clusters[0].redis.start()
    yield shared_clusters[0]
    if getattr(request.node, "has_failed", False):
        shared_clusters.pop().close()


@pytest.fixture
def own_cluster(client, tmp_path):
    """Its Redis is not started yet."""
    cluster = Cluster(client, tmp_path)
    yield cluster
    cluster.close()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.failed and report.when == "call":
        item.has_failed = True
        for cluster in (value for value in item.funcargs.values() if isinstance(value, Cluster)):
            report.sections += [(f"log of {subject.name}", subject.log()[-6000:]) for subject in cluster.subjects]
