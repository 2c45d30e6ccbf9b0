import itertools
import queue
import threading
from concurrent.futures import Future

from ._child import Child
from ._errors import Error, InvalidError, RefusedError, UnavailableError
from ._wire import Message, encode

_ERRORS: dict[str, type[Error]] = {"invalid": InvalidError, "refused": RefusedError, "unavailable": UnavailableError}


class Link:
    """Sends to whichever child is current, and matches answers to requests. With no child, messages are dropped."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Held while sending, and while changing what a new child would be told.

        It is re-entrant because a finaliser may log, and so send, at any point.
        """
        self.child: Child | None = None
        self._ids = itertools.count(1)
        self._unanswered: dict[int, Future[Message]] = {}
        self._batch: list[bytes] = []
        self._has_batch: queue.SimpleQueue[bool] = queue.SimpleQueue()

    def send_batches(self) -> None:
        """Runs until `close`, on a thread of its own."""
        while self._has_batch.get():
            with self.lock:
                batch, self._batch = self._batch, []
                self.send(b"".join(batch))

    def close(self) -> None:
        self._has_batch.put(False)

    def send_soon(self, line: bytes) -> None:
        """Keeps the GIL, so a burst of short runs needs few thread switches and writes. Hold `lock` for this."""
        if self.child:
            self._batch.append(line)
            if len(self._batch) == 1:
                self._has_batch.put(True)

    def send(self, lines: bytes) -> None:
        with self.lock:
            if self.child:
                self.child.send(lines)

    def request(self, fields: Message) -> Future[Message]:
        answer: Future[Message] = Future()
        answer.set_running_or_notify_cancel()  # A request that was sent cannot be called back.
        with self.lock:
            if not self.child:
                raise UnavailableError("the node is not running, so nothing was sent")
            request_id = next(self._ids)
            line = encode({**fields, "id": request_id})
            self._unanswered[request_id] = answer
            self.child.send(line)
        return answer

    def on_answer(self, message: Message) -> None:
        if answer := self._unanswered.pop(message["id"], None):
            if "error" in message:
                answer.set_exception(_ERRORS.get(message.get("kind", ""), Error)(message["error"]))
            else:
                answer.set_result(message)

    def detach(self) -> None:
        with self.lock:
            if self.child:
                self.child.close()
            self.child = None
            self._batch.clear()
            unanswered, self._unanswered = self._unanswered, {}
        for answer in unanswered.values():
            answer.set_exception(UnavailableError("the node exited before it answered"))

    def disown(self) -> None:
        """In a forked process, where the lock may be held by a thread that no longer exists."""
        self.lock = threading.RLock()
        if self.child:
            self.child.disown()
        self.child = None
