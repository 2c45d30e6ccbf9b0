import contextlib
import json
import socket
import subprocess
import threading
from collections import deque
from collections.abc import Iterator

from ._logs import log, parse_node_line
from ._wire import Message

_READ_SIZE = 65536
_LOG_PATIENCE_SECONDS = 2


def _connected_sockets() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for end in pair:
        end.setblocking(True)  # whatever socket.setdefaulttimeout() says
    return pair


class Child:
    """One `solocron node --worker` process, with its channel and its log."""

    def __init__(self, binary: str) -> None:
        """Raises OSError if the program cannot be started."""
        self._channel, their_channel = _connected_sockets()
        # A socket too, because under gevent a wait on a pipe would block the whole process.
        self._log, their_log = _connected_sockets()
        try:
            self._process = subprocess.Popen(
                [binary, "node", "--worker", "--worker-fd", str(their_channel.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=their_log.fileno(),
                pass_fds=[their_channel.fileno()],
            )
        except OSError:
            self._channel.close()
            self._log.close()
            raise
        finally:
            their_channel.close()
            their_log.close()
        self._last_log_lines: deque[str] = deque(maxlen=3)
        self._log_reader = threading.Thread(target=self._forward_log, name="solocron-log", daemon=True)
        self._log_reader.start()

    def send(self, lines: bytes) -> None:
        """For one thread at a time. It waits while the channel is full. A dead node shows as the end of `messages`."""
        with contextlib.suppress(OSError):
            self._channel.sendall(lines, socket.MSG_NOSIGNAL)

    def messages(self) -> Iterator[Message]:
        """Ends with the channel, and drops a last line that the node's death cut short."""
        unfinished = b""
        with contextlib.suppress(OSError):
            while data := self._channel.recv(_READ_SIZE):
                *lines, unfinished = (unfinished + data).split(b"\n")
                for line in lines:
                    yield json.loads(line.decode())

    def kill(self) -> None:
        """Also wakes the threads that wait on the channel. What the node has sent can still be read."""
        self._process.kill()
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def wait(self) -> int:
        """Gives the exit status, or minus the signal."""
        return self._process.wait()

    def last_words(self) -> str:
        """The end of the log of a child that has exited."""
        self._log_reader.join(_LOG_PATIENCE_SECONDS)
        return " ".join(self._last_log_lines.copy())

    def close(self) -> None:
        self._channel.close()

    def disown(self) -> None:
        """In a forked process: lets go of the parent's child, without disturbing it."""
        self._channel.close()
        self._process.returncode = 0

    def _forward_log(self) -> None:
        with self._log, self._log.makefile(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                if line.strip():
                    level, text = parse_node_line(line.strip())
                    self._last_log_lines.append(text)
                    log.log(level, "%s", text)
