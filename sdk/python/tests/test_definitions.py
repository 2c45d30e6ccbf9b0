"""Jobs and settings, right and wrong."""

import functools
import shutil
from datetime import date, timedelta

import pytest
from harness.redis import BINARY

import solocron
from solocron import _binary


def nothing():
    pass


def two_arguments(run, other):
    pass


def generator():
    yield


async def async_generator():
    yield


class Service:
    def method(self):
        pass


@pytest.mark.parametrize(
    ("function", "keys", "message"),
    [
        (two_arguments, {}, r"two_arguments \(.*test_definitions.py:\d+\): .*takes \(run, other\)"),
        (generator, {}, "generator .*cannot be a job"),
        (async_generator, {}, "async_generator .*cannot be a job"),
        (Service.method, {}, r"Service.method .*node.add\(instance.method\)"),
        (lambda: None, {}, "name="),
        (functools.partial(nothing), {}, "name="),
        (None, {}, "not a callable"),
        (nothing, {"tags": {"a set"}}, "nothing .*tags: .*set"),
        (nothing, {"timeout": float("nan")}, "nothing .*timeout"),
        (nothing, {"initial_delay": "5s"}, "nothing .*initial_delay is a number of seconds"),
    ],
)
def test_what_cannot_be_a_job_is_refused_at_once(node, function, keys, message):
    with pytest.raises(solocron.StartError, match=message):
        node.add(function, **keys)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"schedule": "61 * * * *"}, "61"),
        ({"timeuot": "1m"}, "timeuot"),
        ({"command": "true"}, "command"),
        ({"name": "two words"}, "two words"),
    ],
)
def test_a_key_that_the_node_refuses_names_the_function(node, keys, named):
    node.add(Service().method)
    node.add(nothing, **keys)
    with pytest.raises(solocron.StartError, match=rf"^nothing \(.*test_definitions.py:\d+\): .*{named}"):
        node.start()
    assert node.why_not_ready() == "the node is not started"


def test_a_decorator_without_parentheses_is_explained(node):
    with pytest.raises(solocron.StartError, match="with parentheses"):
        node.job(nothing)


def test_a_name_that_is_taken_names_both_functions(node):
    node.add(nothing)
    with pytest.raises(solocron.StartError, match=r"Service.method .* taken by nothing"):
        node.add(Service().method, name="nothing")


def test_a_job_cannot_be_added_to_a_started_node(node):
    node.start()
    with pytest.raises(RuntimeError, match="before the node starts"):
        node.add(nothing)


def test_keys_and_settings_reach_the_cluster(make_node, redis, start):
    node = make_node(name="web-1", labels={"role": "api"}, slots=7)
    tags = ["billing"]
    job = node.job(
        "0 3 * * *", zone="Europe/Berlin", timeout=timedelta(minutes=2), exclude=[date(2031, 5, 1)], tags=tags
    )
    assert job(nothing) is nothing
    tags.append("added later")
    start(node)

    [job] = redis.listing("jobs")
    assert (job["name"], job["schedule"], job["zone"]) == ("nothing", "0 3 * * *", "Europe/Berlin")
    assert job["tags"] == ["billing"]
    shown = redis.solocron("show", "nothing")
    assert "120000ms" in shown
    assert "2031-05-01" in shown
    listed = redis.node("web-1")
    assert (node.name, listed["labels"]["role"], listed["slots"]) == ("web-1", "api", 7)


def test_an_initial_delay_leaves_the_runs_to_other_copies(make_node, redis, start):
    delayed, prompt = make_node(), make_node()
    delayed.add(nothing, initial_delay=timedelta(hours=1))
    prompt.add(nothing)
    start(delayed)
    run = delayed.trigger(nothing, delay=0.001)
    start(prompt)
    assert redis.final_record("nothing", run.id)["node"] == prompt.name == f"{delayed.name}-2"


def test_a_warning_about_a_job_is_logged(node, caplog):
    node.add(nothing, "0 3 * * *")
    node.start()
    assert "zone" in caplog.text


def test_a_wrong_url_stops_start_up_without_showing_its_password():
    with pytest.raises(solocron.StartError) as raised:
        solocron.Node("gopher://:sesame@127.0.0.1:1").start()
    assert "sesame" not in str(raised.value)
    assert "too old" not in str(raised.value)


def test_the_node_is_the_named_one_then_the_carried_one_then_the_one_on_the_path(monkeypatch, tmp_path):
    carried, on_path = tmp_path / "carried", tmp_path / "solocron"
    for program in carried, on_path:
        program.symlink_to(shutil.which("true"))
    monkeypatch.setattr(_binary, "CARRIED", carried)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert _binary.find_binary() == BINARY

    monkeypatch.setenv("SOLOCRON_BINARY", str(tmp_path / "absent"))
    with pytest.raises(solocron.StartError, match="absent, which is not a program"):
        _binary.find_binary()
    monkeypatch.delenv("SOLOCRON_BINARY")
    assert _binary.find_binary() == str(carried)
    carried.unlink()
    assert _binary.find_binary() == str(on_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("#!/bin/sh\necho 'GLIBC_2.36 not found' >&2\nexit 1\n", "status 1.*GLIBC_2.36 not found.*Install"),
        ("for another machine", "cannot be started.*Install"),
    ],
)
def test_a_node_that_cannot_start_is_explained(node, monkeypatch, tmp_path, content, message):
    program = tmp_path / "node"
    program.write_text(content)
    program.chmod(0o755)
    monkeypatch.setenv("SOLOCRON_BINARY", str(program))
    with pytest.raises(solocron.StartError, match=message):
        node.start()
