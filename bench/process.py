"""Running a program and measuring it as a whole process."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
SCRATCH = BENCH / ".work"


class MeasurementError(Exception):
    """A program failed, or printed something other than what was expected."""


@dataclass(frozen=True)
class Finished:
    """What a process printed, and what it took."""

    stdout: str
    stderr: str
    seconds: float
    peak_megabytes: float
    cpu_seconds: float


def flags(options: Mapping[str, object]) -> list[str]:
    """Spell options for a command line: {"relation_weight": 0} is --relation-weight=0."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def run(
    command: Sequence[object],
    *,
    env: Mapping[str, str],
    cwd: Path = BENCH,
    output: Path | None = None,
) -> Finished:
    """Run a command to its end, with `env` added to the environment.

    Linux starts a child's peak memory at its parent's, so this process must stay small: the peers
    are never imported into it, and a large output goes to a file and is not read back.
    """
    words = [str(word) for word in command]
    with (
        output.open("w") if output else tempfile.TemporaryFile("w+") as stdout,
        tempfile.TemporaryFile("w+") as stderr,
    ):
        start = time.perf_counter()
        child = subprocess.Popen(
            words, stdout=stdout, stderr=stderr, cwd=cwd, env={**os.environ, **env}
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        printed = "" if output else stdout.read()
        megabytes, cpu_seconds = usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime
        finished = Finished(printed, stderr.read(), seconds, megabytes, cpu_seconds)
    if child.returncode != 0:
        last_words = (finished.stdout + finished.stderr)[-2000:].rstrip()
        raise MeasurementError(
            f"{shlex.join(words)} ended with status {child.returncode}:\n{last_words}"
        )
    return finished
