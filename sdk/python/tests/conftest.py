import itertools
import logging
import os

import pytest
from harness.redis import BINARY, Redis, clean_environment
from harness.waiting import PATIENCE, eventually

import solocron

_namespaces = (f"test-{number}" for number in itertools.count())


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path, caplog):
    clean = clean_environment(tmp_path) | {"SOLOCRON_BINARY": BINARY}
    for name in os.environ.keys() - clean.keys():
        monkeypatch.delenv(name)
    for name, value in clean.items():
        monkeypatch.setenv(name, value)
    caplog.set_level(logging.INFO)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    redis = Redis(tmp_path_factory.mktemp("redis"))
    redis.start()
    yield redis
    redis.close()


@pytest.fixture
def redis(server):
    server.namespace = next(_namespaces)
    return server


@pytest.fixture
def make_node(redis):
    nodes = []

    def make(**settings):
        nodes.append(solocron.Node(redis.url, namespace=redis.namespace, password=redis.password, **settings))
        return nodes[-1]

    yield make
    for node in nodes:
        eventually(lambda: node.stop(0), "the node to stop")  # noqa: B023


@pytest.fixture
def node(make_node):
    return make_node()


@pytest.fixture
def start():
    def start_and_wait(node):
        node.start()
        assert node.wait_until_ready(PATIENCE), node.why_not_ready()

    return start_and_wait


@pytest.fixture
def run_once(make_node, redis, start):
    """Runs a function as a job, and gives its record with its `output`."""

    def run(function, settings=None, **keys):
        node = make_node(**(settings or {}))
        node.add(function, name="job", **keys)
        start(node)
        record = redis.final_record("job", node.trigger("job").id)
        assert node.stop()
        return record | {"output": redis.output("job", record["id"])}

    return run
