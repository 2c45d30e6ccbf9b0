import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future

from ._binary import WHAT_TO_INSTALL
from ._child import Child
from ._errors import StartError
from ._jobs import Job, describe
from ._logs import log
from ._session import Session
from ._wire import Message

# All in seconds.
_TICK = 0.25
_WELCOME_LIMIT = 30
_SILENCE_LIMIT = 5
_SUSPICIOUS_SILENCE = 2
_FIRST_RESTART_DELAY = 0.25
_LAST_RESTART_DELAY = 30
_HEALTHY_LIFE = 10
_PATIENCE_AFTER_STOP = 5


class Supervisor:
    """Keeps one child alive for a session. One thread reads and restarts it, and another watches for its silence."""

    def __init__(self, binary: str, session: Session, jobs: Mapping[str, Job]) -> None:
        self.session = session
        self.finished = threading.Event()
        self._binary = binary
        self._jobs = jobs
        self._start_problem: Future[str | None] = Future()
        """None once the first node has sent `welcome`, or the reason that it did not."""
        self._stop_asked = threading.Event()
        self._is_welcomed = False
        self._silent_ticks = 0
        self._is_replacing = False
        """From a node's death until the next one is ready."""

    def start(self) -> None:
        """Returns once the node has accepted the jobs."""
        threading.Thread(target=self.session.link.send_batches, name="solocron-send", daemon=True).start()
        threading.Thread(target=self._watch, name="solocron-watch", daemon=True).start()
        threading.Thread(target=self._supervise, name="solocron", daemon=True).start()
        if (problem := self._start_problem.result()) is not None:
            raise StartError(problem)

    def begin_stop(self, grace: float) -> None:
        self.session.shut_down(grace)
        self._stop_asked.set()

    def wait_for_stop(self) -> bool:
        """False if it gave up. The child then stays, and holds the leases until the functions or the process end."""
        assert self.session.stop_deadline is not None
        if self.finished.wait(self.session.stop_deadline + _PATIENCE_AFTER_STOP - time.monotonic()):
            return True
        runs = self.session.runs.copy().values()
        if going := sorted({run.job.name for run in runs if not run.has_ended}):
            log.warning("still running after being asked to stop: %s", ", ".join(going))
        if unrecorded := sorted({run.job.name for run in runs if run.has_ended}):
            log.warning("ended, but not yet recorded in Redis: %s", ", ".join(unrecorded))
        return False

    def _supervise(self) -> None:
        try:
            self._keep_a_child_alive()
        except BaseException as error:
            if self._start_problem.done():
                raise
            self._start_problem.set_exception(error)
        finally:
            self.session.close()
            self.finished.set()

    def _keep_a_child_alive(self) -> None:
        delay = 0.0
        while True:
            born = time.monotonic()
            is_clean_exit, problem = self._run_child()
            if not self._start_problem.done():
                self._start_problem.set_result(problem)
                return
            if self.session.stop_deadline is not None and (is_clean_exit or not self.session.runs):
                return
            if time.monotonic() - born > _HEALTHY_LIFE:
                delay = 0
            self.session.set_not_ready(problem)
            log.error("%s; starting it again %s", problem, f"in {delay:g} s" if delay else "now")
            if not self._wait_to_restart(delay):
                return
            delay = min(max(delay * 2, _FIRST_RESTART_DELAY), _LAST_RESTART_DELAY)

    def _wait_to_restart(self, delay: float) -> bool:
        """False if no node is needed any more. A stop cuts one wait short, so that its runs may still be recorded."""
        self._stop_asked.wait(delay)
        self._stop_asked.clear()
        return self.session.stop_deadline is None or bool(self.session.runs)

    def _run_child(self) -> tuple[bool, str]:
        """One child's whole life. Gives whether its status was 0, and words for how it ended."""
        self._is_welcomed = False
        self._silent_ticks = 0
        try:
            child = Child(self._binary)
        except OSError as error:
            return False, f"{self._binary} cannot be started: {error.strerror}. {WHAT_TO_INSTALL}"
        refusal = None
        try:
            self.session.greet(child)
            refusal = self._converse(child)
        except Exception:
            log.exception("the node's message could not be handled")
            child.kill()
        status = child.wait()
        self.session.link.detach()
        self._is_replacing = True
        return status == 0, self._explain_refusal(refusal) if refusal else self._explain_exit(child, status)

    def _converse(self, child: Child) -> Message | None:
        """Reads the channel to its end. Gives the node's refusal, if it sent one."""
        refusal = None
        for message in child.messages():
            self._silent_ticks = 0
            self.session.handle(message)
            match message["type"]:
                case "pulse" if message["ready"]:
                    self._is_replacing = False
                case "welcome":
                    self._is_welcomed = True
                    if not self._start_problem.done():
                        self._start_problem.set_result(None)
                case "refused":
                    refusal = message
        return refusal

    def _explain_refusal(self, refusal: Message) -> str:
        if job := self._jobs.get(refusal.get("job", "")):
            return f"{describe(job.function)}: {refusal['message']}"
        return str(refusal["message"])

    def _explain_exit(self, child: Child, status: int) -> str:
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        if self._is_welcomed:
            return f"the node {how}"
        words = child.last_words().rstrip(".")
        said = f" It said: {words}." if words else ""
        return f"{self._binary} {how} without answering, so it may be too old.{said} {WHAT_TO_INSTALL}"

    def _watch(self) -> None:
        # Silence is counted in ticks, so that a freeze of this process is not held against the node.
        while not self.finished.wait(_TICK):
            self._silent_ticks += 1
            silence = self._silent_ticks * _TICK
            self._check_child(silence)
            self._stop_unattended_runs(silence)

    def _check_child(self, silence: float) -> None:
        if not (child := self.session.link.child):
            return
        if child.has_exited():
            child.kill()  # A process that inherited the channel would keep it from ending.
        elif silence >= (_SILENCE_LIMIT if self._is_welcomed else _WELCOME_LIMIT):
            log.error("the node has said nothing for %g s; killing it", silence)
            child.kill()

    def _stop_unattended_runs(self, silence: float) -> None:
        """Does what a dead or frozen node would have done."""
        if not self._is_replacing and silence < _SUSPICIOUS_SILENCE:
            return
        now = time.monotonic()
        unrenewed = now - self.session.last_ready_at
        deadline = self.session.stop_deadline
        for run in self.session.runs.copy().values():
            if unrenewed >= run.lease_seconds / 2 and not run.job.outlasts_lease:
                run.stop_without_node("lost", "no node was running to renew its lease")
            elif deadline is not None and now >= deadline:
                run.stop_without_node("cancelled", "the application is shutting down")
