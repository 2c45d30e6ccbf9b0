import time

# Only a failing test waits this long. It has room for a JVM's start on a busy machine.
PATIENCE = 90


def eventually(probe, what, *, interval=0.02, patience=PATIENCE):
    """Gives the first true value of `probe()`."""
    __tracebackhide__ = True
    deadline = time.monotonic() + patience
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(interval)
    return value
