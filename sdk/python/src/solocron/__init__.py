"""Cron for a cluster: each firing of a function runs in one copy of your application.

A `Node` starts `solocron node --worker` as a child, which talks to Redis and says what to run.
"""

from ._client import Node, Triggered
from ._errors import Error, InvalidError, RefusedError, StartError, UnavailableError
from ._run import Run, current_run

__all__ = [
    "Error",
    "InvalidError",
    "Node",
    "RefusedError",
    "Run",
    "StartError",
    "Triggered",
    "UnavailableError",
    "current_run",
]

# Tracebacks then show the names that users import.
for _error in (Error, InvalidError, RefusedError, StartError, UnavailableError):
    _error.__module__ = __name__
