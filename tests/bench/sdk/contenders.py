"""Builds the applications that are measured, and gives the command for one copy of each."""

import argparse
import re
import shutil
import sys
from pathlib import Path

from processes import CHECKOUT, javac, maven

HERE = Path(__file__).resolve().parent
BUILD = CHECKOUT / "build/bench-sdk"
STARTER = CHECKOUT / "sdk/spring/starter/target/classes"
CHOICES = "starter; shedlock:THREADS; migrating, which is the starter with ShedLock's keys; python"

# The proxy of one bean with all the methods would pass the JVM's limit on the size of a method.
METHODS_A_BEAN = 50

# lockAtLeastFor keeps a later copy from repeating a firing, and is over before the next.
SCHEDULER_LOCK = '@SchedulerLock(name = "job{0}", lockAtLeastFor = "500ms", lockAtMostFor = "30s")'
GUARDS = {
    "starter": ('@SolocronJob(name = "job{0}")', "SolocronRun.current().scheduledAt()"),
    "migrating": (SCHEDULER_LOCK, "SolocronRun.current().scheduledAt()"),
    "shedlock": (SCHEDULER_LOCK, "TellingScheduler.scheduledAt()"),
}
SOURCE = """package solocron.bench;

import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import solocron.spring.SolocronJob;
import solocron.spring.SolocronRun;

@Component @Profile("{profile}")
public class {name} {{
{methods}
}}
"""


def checked(name: str) -> str:
    if not re.fullmatch(r"starter|migrating|python|shedlock:[1-9]\d*", name):
        raise argparse.ArgumentTypeError(f"{name} is none of: {CHOICES}")
    return name


def build_spring(jobs: int) -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    BUILD.mkdir(parents=True)
    for profile in GUARDS:
        for first in range(0, jobs, METHODS_A_BEAN):
            _write_bean(profile, range(first, min(first + METHODS_A_BEAN, jobs)))
    maven(CHECKOUT / "sdk/spring/starter", "compile")
    maven(HERE / "spring", "dependency:copy-dependencies", f"-DoutputDirectory={BUILD}/lib")
    sources = [*HERE.glob("spring/*.java"), *BUILD.glob("*.java")]
    javac(sources, f"{STARTER}:{BUILD}/lib/*", BUILD / "classes")


def command(name: str) -> list[str]:
    if name == "python":
        return [sys.executable, str(HERE / "python/application.py")]
    profile, _, threads = name.partition(":")
    path = f"{BUILD}/classes:{BUILD}/lib/*" + ("" if profile == "shedlock" else f":{STARTER}")
    settings = [f"--spring.profiles.active={profile}", "--spring.data.redis.url=${BENCH_URL}", f"--threads={threads}"]
    return ["java", "-cp", path, "solocron.bench.Application", *settings]


def _write_bean(profile: str, numbers: range) -> None:
    guard, due = GUARDS[profile]
    name = f"{profile.title()}{numbers.start}"
    methods = "\n".join(
        f'@Scheduled(cron = "* * * * * *") {guard.format(number)} '
        f"public void job{number}() {{ Starts.note({number}, {due}); }}"
        for number in numbers
    )
    (BUILD / f"{name}.java").write_text(SOURCE.format(profile=profile, name=name, methods=methods))
