"""Both directions of logging: the node's log into `logging`, and a function's records into its run's output."""

import contextlib
import copy
import functools
import json
import logging
from typing import Any

from ._run import current

log = logging.getLogger("solocron")

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}
_FORMATTER = logging.Formatter("%(levelname)s %(name)s: %(message)s")


def parse_node_line(line: str) -> tuple[int, str]:
    """Gives the level and the text. What is not JSON, such as a message of the dynamic linker, is a warning."""
    try:
        fields = dict(json.loads(line))
        level, message = _LEVELS[fields.pop("level")], fields.pop("message")
    except (KeyError, TypeError, ValueError):
        return logging.WARNING, line
    fields.pop("time", None)
    return level, " ".join([message, *(f"{name}={value!r}" for name, value in fields.items())])


@functools.cache
def capture_logging() -> None:
    """Copies each record that is made during a run to that run's output. Only the first call does anything.

    This wraps the record factory. A handler on the root logger would turn a later `basicConfig` into a no-op, be
    removed by `dictConfig`, and miss loggers that do not propagate.
    """
    make_record = logging.getLogRecordFactory()

    def make_and_copy_record(*arguments: Any, **named: Any) -> logging.LogRecord:
        record = make_record(*arguments, **named)
        run = current.get()
        # `makeLogRecord` asks for a blank record, which has no level.
        if run and run._reporter and run._reporter.captures_logging and record.levelno is not None:
            # The application's own handlers report a record that cannot be formatted.
            with contextlib.suppress(Exception):
                run.write(_FORMATTER.format(copy.copy(record)) + "\n")
        return record

    logging.setLogRecordFactory(make_and_copy_record)
