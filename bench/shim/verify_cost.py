#!/usr/bin/env python3
"""What `clmigrate verify` costs on a program that is compared with itself.

    verify_cost.py SHIM_VERIFIED CLMIGRATE...

Each CLMIGRATE is measured in turn, so two builds can be compared in one run.
"""
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from os import environ
from pathlib import Path

LOADS = {"100,000 launches that change 4 bytes of 4 kB": (100_000, 4096, 4),
         "10 launches that change all of 128 MB": (10, 128 << 20, 128 << 20)}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(tool: str, program: list[str]) -> str:
    """Each run ends by listing the sizes of the traces so far, and the last list is the longest."""
    with tempfile.TemporaryDirectory() as folder:
        sizes = Path(folder, "sizes")
        line = f"{shlex.join(program)} && stat -c %s {shlex.quote(folder)}/*/trace.* >{shlex.quote(str(sizes))}"
        used, start = processor_seconds(), time.monotonic()
        subprocess.run([tool, "verify", "--before", line, "--after", line], env={**environ, "TMPDIR": folder},
                       check=True, stdout=subprocess.DEVNULL)
        megabytes = sum(map(int, sizes.read_text().split())) / 1e6
    return f"{time.monotonic() - start:6.1f} s, {processor_seconds() - used:6.1f} s of CPU, {megabytes:9.3f} MB of traces"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for title, arguments in LOADS.items():
        print(title)
        for tool in sys.argv[2:]:
            print(f"  {measure(tool, [sys.argv[1], *map(str, arguments)])}  {tool}", flush=True)


if __name__ == "__main__":
    main()
