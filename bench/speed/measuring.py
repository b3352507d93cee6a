"""Runs a command for its cost, and prints rows of a Markdown table."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    cpu: float
    wall: float
    peak_mb: float  # of the largest process
    output: str
    status: int


def resident_mb(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def attempt(command: list[str], folder: Path, cache: Path, most_mb: float | None = None) -> Cost:
    """A command that grows past `most_mb` is killed."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.monotonic()
        environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        while most_mb and not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if resident_mb(process.pid) > most_mb:
                os.kill(process.pid, signal.SIGKILL)
                break
            time.sleep(0.2)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024 / 1e6, output.read(), process.returncode)


def measure(command: list[str], folder: Path, cache: Path) -> Cost:
    cost = attempt(command, folder, cache)
    if cost.status not in (0, 1):
        sys.exit(f"{' '.join(command)} failed:\n{cost.output}")
    return cost


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
