#!/usr/bin/env python3
"""Migrates generated programs with maps, queues, events and guards, and runs each build of them with each argument.

The result must end well wherever the original did, a second run must change nothing, and the shim must find no
unordered unmap in it but those that clmigrate reports."""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from episodes import Program

SETUP = Path(__file__).resolve().parents[1] / "golden/common/setup.h"


class Failure(Exception):
    pass


def run(command, folder, seconds=300):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=seconds,
                          env={**os.environ, "XDG_CACHE_HOME": str(folder.parent / "cache")})


def findings_of(command, folder):
    done = run(command, folder)
    if not done.stdout.startswith("{"):
        raise Failure(f"clmigrate ends with {done.returncode} and no report:\n{done.stderr}")
    return json.loads(done.stdout)["findings"]


def ends_well(command, folder):
    try:
        return run(command, folder, 20).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def build(folder, source, flags, name):
    done = run(["cc", "-g", "-Wall", "-Werror", "-Itree", *flags, source, "-o", name, "-lOpenCL", "-pthread"], folder)
    if done.returncode:
        raise Failure(f"{source} does not compile with {flags}:\n{done.stderr}")


def check_run(tool, folder, argument, reported, counts):
    if not ends_well(["./after", argument], folder):
        if ends_well(["./before", argument], folder):
            raise Failure(f"the result fails or hangs with argument {argument}")
        counts["runs in which the original fails too"] += 1
        return
    counts["runs"] += 1
    for finding in findings_of([tool, "run", "--format=json", "--", "./after", argument], folder):
        if finding["rule"] == "unmap-unordered" and finding["related"]["line"] not in reported:
            raise Failure(f"the unmap on line {finding['related']['line']} is unordered, and not reported")
        if finding["rule"] == "call-refused":
            raise Failure(f"line {finding['line']}: {finding['message']}")


def check(tool, seed, folder, counts):
    tree, text = folder / "tree", Program(seed).text
    tree.mkdir(parents=True)
    shutil.copy(SETUP, tree)
    for path in (folder / "before.c", tree / "main.c"):
        path.write_text(text)
    migrate = [tool, "--format=json", *(["--barriers=needed"] if seed % 2 else []),
               *(["--budget=1"] if seed % 7 == 6 else []), "tree"]
    counts["fixes"] += sum(finding["fixed"] for finding in findings_of(migrate, folder))
    result = (tree / "main.c").read_text()
    left = [finding for finding in findings_of(migrate, folder)
            if finding["level"] != "note" or finding["rule"] == "unmap-unfollowed"]
    if (tree / "main.c").read_text() != result:
        raise Failure("a second run changes the result")
    counts["findings left"] += len(left)
    for flags in ([], ["-DEXTRA"]) if "EXTRA" in text else ([],):
        build(folder, "before.c", flags, "before")
        build(folder, "tree/main.c", flags, "after")
        for argument in "01":
            check_run(tool, folder, argument, {finding["line"] for finding in left if finding["rule"].startswith("unmap")}, counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clmigrate", type=Path)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--keep", type=Path, help="a folder for the programs that fail")
    options = parser.parse_args()
    counts = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.first, options.first + options.count):
            folder = Path(scratch).resolve() / str(seed)
            try:
                check(options.clmigrate.resolve(), seed, folder, counts)
            except (Failure, subprocess.TimeoutExpired) as failure:
                counts["failures"] += 1
                print(f"FAIL seed {seed}: {failure}", flush=True)
                if options.keep:
                    shutil.copytree(folder, options.keep / str(seed), dirs_exist_ok=True)
            shutil.rmtree(folder)
    print(f"{options.count} programs;", ", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    return 1 if counts["failures"] or not counts["fixes"] else 0


if __name__ == "__main__":
    sys.exit(main())
