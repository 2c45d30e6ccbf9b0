class Error(Exception):
    """The base of this package's exceptions."""


class StartError(Error):
    """A job or a setting is wrong, or there is no usable node."""


class InvalidError(Error, ValueError):
    """A request names an unknown job, or has a wrong parameter, time or key."""


class RefusedError(Error):
    """The job is paused or has no node, or its queue is full."""


class UnavailableError(Error):
    """Redis or the node did not answer. The run may have been queued, so repeat only a trigger that has a key."""
