"""Values as the worker protocol has them. See sdk/worker-protocol.md."""

import json
import math
import os
from datetime import date, datetime, timedelta, timezone
from typing import Any

PROTOCOL = 1

Message = dict[str, Any]
Duration = float | timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MILLISECOND = timedelta(milliseconds=1)


def to_seconds(duration: Duration, name: str) -> float:
    """`name` is the argument's, for the error."""
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    if not isinstance(seconds, int | float):
        raise TypeError(f"{name} is a number of seconds or a timedelta, not {duration!r}")
    if not 0 <= seconds < math.inf:
        raise ValueError(f"{name} must be finite and not negative, not {duration!r}")
    return seconds


def to_milliseconds(duration: Duration, name: str) -> int:
    return round(to_seconds(duration, name) * 1000)


def to_instant(time: datetime, name: str) -> int:
    """Rounds up, so that no run is early."""
    if not isinstance(time, datetime):
        raise TypeError(f"{name} is a datetime, not {time!r}")
    if time.utcoffset() is None:
        raise ValueError(f"{name} has no time zone; give it a tzinfo")
    return -((_EPOCH - time) // _MILLISECOND)


def from_instant(milliseconds: int) -> datetime:
    return _EPOCH + milliseconds * _MILLISECOND


def _as_text(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value // _MILLISECOND}ms"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"a value of the type {type(value).__name__} is not allowed")


_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_as_text)


def encode(message: Message) -> bytes:
    """Raises TypeError or ValueError for a value that JSON or UTF-8 cannot carry."""
    return (_encoder.encode(message) + "\n").encode()


def printable(text: str) -> str:
    """Escapes lone surrogates, which Python makes of file names that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def without_none(fields: Message) -> Message:
    return {name: value for name, value in fields.items() if value is not None}
