"""One copy of the Python contender. It writes its starts when SIGTERM ends it."""

import os
import time
from datetime import datetime
from pathlib import Path

import solocron

node = solocron.Node(os.environ["BENCH_URL"])
starts: list[tuple[int, datetime, int]] = []


def add_job(number: int) -> None:
    @node.job("* * * * * *", name=f"job{number}")
    def note(run: solocron.Run) -> None:
        starts.append((number, run.scheduled_at, time.time_ns() // 1000))


for each in range(int(os.environ["BENCH_JOBS"])):
    add_job(each)
print("benchmark is up", flush=True)
node.run()
Path(os.environ["BENCH_STARTS"]).write_text(
    "".join(f"{job} {round(due.timestamp() * 1e6)} {began}\n" for job, due, began in starts)
)
