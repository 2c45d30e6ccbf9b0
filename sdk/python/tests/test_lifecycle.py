"""Starting, stopping, forking and exiting."""

import multiprocessing
import os
import queue
import signal
import subprocess
import sys
import threading

import pytest
from harness.processes import children, is_alive, node_of
from harness.waiting import PATIENCE, eventually

fork = multiprocessing.get_context("fork")


def test_a_stopped_node_leaves_nothing_behind_and_starts_again(node, start, redis):
    async def task():
        pass

    def resources():
        return set(threading.enumerate()), len(os.listdir("/proc/self/fd")), children(os.getpid())

    def is_back_to(before):
        threads, files, processes = resources()
        return threads <= before[0] and files <= before[1] and processes == before[2]

    node.add(task)
    node.add(lambda: None, name="plain")
    before = resources()
    for _ in range(2):
        start(node)
        with pytest.raises(RuntimeError, match="already started"):
            node.start()
        assert [redis.outcome(job, node.trigger(job).id) for job in ("task", "plain")] == ["succeeded"] * 2
        assert node.stop()
        eventually(lambda: is_back_to(before), "threads, files and children to go")


def test_a_function_may_stop_its_own_node(node, start, redis):
    results = queue.Queue()
    node.add(lambda: results.put(node.stop()), name="job")
    start(node)
    run = node.trigger("job")
    assert results.get(timeout=PATIENCE) is False
    assert node.stop()
    assert redis.outcome("job", run.id) == "succeeded"


def test_a_second_stop_can_shorten_the_first(make_node, start, redis):
    node = make_node(stop_timeout=3600)
    began = threading.Event()

    @node.job()
    def work(run):
        began.set()
        run.stopping.wait(PATIENCE)

    start(node)
    run = node.trigger(work)
    assert began.wait(PATIENCE)
    threading.Thread(target=node.stop).start()
    eventually(lambda: node.why_not_ready() == "the node is stopping", "the first stop")
    assert node.stop(0)
    assert redis.outcome("work", run.id) == "cancelled"


def test_a_function_may_fork(node, start, redis):
    def in_fork(run):
        run.write("from the fork")
        os._exit(0 if node.why_not_ready() == "the node is not started" and node.stop() else 1)

    @node.job()
    def work(run):
        process = fork.Process(target=in_fork, args=[run])
        process.start()
        process.join()
        run.write(f"status {process.exitcode}")

    start(node)
    run = node.trigger(work)
    assert redis.outcome("work", run.id) == "succeeded"
    assert redis.output("work", run.id) == "status 0"
    assert node.why_not_ready() is None


def test_a_forked_process_starts_a_node_of_its_own(node, start, redis):
    def in_fork():
        start(node)
        assert redis.outcome("job", node.trigger("job").id) == "succeeded"
        assert node.stop()

    node.add(lambda run: run.write(str(os.getpid())), name="job")
    start(node)
    redis.solocron("drain", node.name)
    process = fork.Process(target=in_fork)
    process.start()
    process.join()
    assert process.exitcode == 0
    assert redis.solocron("logs", "job") == str(process.pid)
    assert node.why_not_ready() is None


def test_a_job_that_may_outlast_its_lease_is_not_stopped_for_want_of_a_node(node, start, monkeypatch, tmp_path):
    runs, finish = queue.Queue(), threading.Event()

    def work(run):
        runs.put(run)
        finish.wait(PATIENCE)

    node.add(work, name="stops", lease="4s")
    node.add(work, name="continues", lease="3s", on_lease_lost="continue")
    link = tmp_path / "solocron"
    link.symlink_to(binary := os.environ["SOLOCRON_BINARY"])
    monkeypatch.setenv("SOLOCRON_BINARY", str(link))
    start(node)
    stops, continues = [node.trigger(job) and runs.get(timeout=PATIENCE) for job in ("stops", "continues")]
    link.unlink()
    os.kill(node_of(os.getpid()), signal.SIGKILL)
    assert stops.stopping.wait(PATIENCE)
    assert not continues.stopping.is_set()
    link.symlink_to(binary)
    finish.set()


@pytest.fixture
def script(redis):
    processes = []

    def launch(body):
        node = f"solocron.Node({redis.url!r}, namespace={redis.namespace!r}, password={redis.password!r})"
        program = f"import solocron, sys, threading\nnode = {node}\n{body}"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([sys.executable, "-u", "-c", program], start_new_session=True, **pipes))
        return processes[-1]

    yield launch
    for process in processes:
        with process:
            process.kill()


def wait_until_draining(redis):
    eventually(lambda: [node["state"] for node in redis.nodes()] == ["draining"], "a stop", interval=0.1)


def test_a_normal_exit_lets_runs_finish(script, redis):
    process = script(
        "began = threading.Event()\n"
        "node.add(lambda: (began.set(), sys.stdin.read()), name='job')\n"
        "node.start(); print(node.trigger('job').id); began.wait()"
    )
    run = process.stdout.readline().strip()
    wait_until_draining(redis)
    process.stdin.close()
    assert process.wait(PATIENCE) == 0
    assert redis.record("job", run)["outcome"] == "succeeded"


def test_ctrl_c_waits_for_runs_and_a_second_one_does_not(script, redis):
    # A shell's background job starts with SIGINT ignored.
    process = script(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "node.add(lambda run: (print(run.id), threading.Event().wait()), '@delay 1h', name='job')\nnode.run()"
    )
    run = process.stdout.readline().strip()
    child = node_of(process.pid)
    os.killpg(process.pid, signal.SIGINT)
    wait_until_draining(redis)
    assert (process.poll(), node_of(process.pid)) == (None, child)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT
    assert redis.outcome("job", run) == "lost"
    eventually(lambda: not is_alive(child), "the node to exit")
