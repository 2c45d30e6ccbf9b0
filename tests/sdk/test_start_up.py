import os
import shutil
from pathlib import Path

from harness.processes import children, command_line
from harness.waiting import eventually


def log_of_failed_start(subject):
    assert subject.wait_for_exit() != 0
    assert not subject.events("up")
    assert "sesame" not in subject.log()
    return subject.log()


def test_the_application_starts_without_redis_and_runs_nothing_until_redis_accepts_it(own_cluster):
    redis = own_cluster.redis
    subject = own_cluster.launch(SUBJECT_NAME=None)
    subject.wait_for("up")
    eventually(lambda: "Redis" in subject.ask("ready")["reason"], "a reason that names Redis", interval=0.1)

    redis.start(password="another")
    eventually(lambda: "password" in subject.log().lower(), "the refusal in the log")
    assert subject.ask("ready")["ready"] is False
    assert not subject.events("start")

    redis.stop()
    redis.start()
    subject.wait_until_ready()
    subject.wait_for("start", job="tick")
    assert [node["name"].rpartition("-")[2] for node in redis.nodes()] == ["subject"]

    node = subject.node_pid()
    for pid in (node, *children(node)):
        assert redis.password not in " ".join(command_line(pid))
    assert redis.password not in subject.log()


def test_a_wrong_job_key_stops_start_up_and_names_the_function(own_cluster):
    log = log_of_failed_start(own_cluster.launch(SUBJECT_WRONG_KEY="1"))
    assert any("colour" in line and "report" in line for line in log.splitlines())


def test_with_no_node_the_error_says_what_to_install(own_cluster, tmp_path):
    # The same programs as on the PATH, less any node that is installed on this machine.
    programs = tmp_path / "bin"
    programs.mkdir()
    folders = os.get_exec_path()
    for folder in [folder for folder in folders if shutil.which("solocron", path=folder)]:
        for program in Path(folder).iterdir():
            if program.name != "solocron" and not (programs / program.name).is_symlink():
                (programs / program.name).symlink_to(program)
        folders[folders.index(folder)] = str(programs)

    log = log_of_failed_start(own_cluster.launch(SOLOCRON_BINARY=None, PATH=os.pathsep.join(folders)))
    assert "install" in log.lower()
    assert "SOLOCRON_BINARY" in log


def test_with_a_node_that_is_too_old_the_error_says_what_to_install(own_cluster, tmp_path):
    old = tmp_path / "old-node"
    old.write_text("#!/bin/sh\necho 'unknown option --worker' >&2\nexit 2\n")
    old.chmod(0o755)
    log = log_of_failed_start(own_cluster.launch(SOLOCRON_BINARY=str(old)))
    assert "install" in log.lower()
    assert "SOLOCRON_BINARY" in log
