import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ._errors import StartError
from ._wire import Duration, Message, encode, to_milliseconds, without_none

Function = Callable[..., object]


@dataclass(frozen=True)
class Job:
    name: str
    function: Function
    takes_run: bool
    is_async: bool
    outlasts_lease: bool
    offer: Message
    """The job's entry in `hello`."""


def describe(function: Function) -> str:
    """Names a function for an error, with its file and line if it has them."""
    inner = inspect.unwrap(function)
    name = getattr(inner, "__qualname__", None) or repr(inner)
    code = getattr(inner, "__code__", None)
    return f"{name} ({code.co_filename}:{code.co_firstlineno})" if code else name


def make_job(function: Function, name: str | None, initial_delay: Duration | None, keys: Mapping[str, object]) -> Job:
    """Checks what only Python can check. The node judges the keys."""
    try:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("a generator cannot be a job, since calling it runs nothing")
        takes_run = _takes_run(function)
        if name is None:
            name = getattr(function, "__name__", "<none>")
            if name.startswith("<"):
                raise TypeError("it has no name of its own; give the job one with name=")
        given = without_none(dict(keys))
        delay = None if initial_delay is None else to_milliseconds(initial_delay, "initial_delay")
        offer = without_none({"name": name, "keys": _frozen(given), "initial_delay_ms": delay})
    except (TypeError, ValueError) as error:
        raise StartError(f"{describe(function)}: {error}") from None
    return Job(
        name=name,
        function=function,
        takes_run=takes_run,
        is_async=inspect.iscoroutinefunction(function),
        outlasts_lease=given.get("on_lease_lost") == "continue",
        offer=offer,
    )


def _frozen(keys: Message) -> Message:
    """A deep copy, so that a dict which the caller changes later does not change the job."""
    copy: Message = {}
    for key, value in keys.items():
        try:
            copy |= json.loads(encode({key: value}))
        except (TypeError, ValueError) as error:
            raise ValueError(f"{key}: {error}") from None
    return copy


def _takes_run(function: Function) -> bool:
    signature = inspect.signature(function)
    accepts_none, accepts_one = _accepts(signature), _accepts(signature, None)
    if accepts_none and accepts_one:
        return next(iter(signature.parameters)) == "run"
    if not accepts_none and not accepts_one:
        raise TypeError(f"a job takes no argument, or one for the run, but this takes {signature}")
    if accepts_one and next(iter(signature.parameters)) in ("self", "cls"):
        raise TypeError("a method needs its object; use node.add(instance.method)")
    return accepts_one


def _accepts(signature: inspect.Signature, *arguments: object) -> bool:
    try:
        signature.bind(*arguments)
    except TypeError:
        return False
    return True
