#!/usr/bin/env python3
"""Composes host programs from seeds, migrates each, and runs both versions on PoCL.

    run.py CLMIGRATE [--count N] [--seed FIRST] [--keep DIR]

The migrated program must compile without a warning, keep its comments, ask for no further edit, and print at odd starts
what the original prints at an aligned one. A program made only of the direct form's idioms must take that form.
"""
import argparse
import collections
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from compose import compose  # noqa: E402

HERE = Path(__file__).resolve().parent
ALIGNED, ODD = "128", ["1", "3", "131"]
COMMENT = re.compile(r"/\*.*?\*/|//.*")
ENVIRONMENT = {**os.environ, "OCL_ICD_VENDORS": "pocl.icd", "POCL_WORK_GROUP_SPECIALIZATION": "0"}


class Failure(Exception):
    """Its arguments are the kind of failure, and what was seen."""


def run(kind, command, folder):
    environment = {**ENVIRONMENT, "XDG_CACHE_HOME": str(folder.parent)} if kind == "not migrated" else ENVIRONMENT
    try:
        done = subprocess.run(command, cwd=folder, env=environment, timeout=300, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, errors="replace", check=False)
    except subprocess.TimeoutExpired:
        raise Failure(kind, "no answer") from None
    if done.returncode != 0:
        raise Failure(kind, f"exit {done.returncode}\n{done.stdout}")
    return done.stdout


def digests(source, starts, kinds):
    compiler = os.environ.get("CC", "cc") if source.suffix == ".c" else os.environ.get("CXX", "c++")
    run(kinds[0], [compiler, "-Wall", "-Wextra", "-Werror", source.name, "-o", "../program", "-lOpenCL"], source.parent)
    return run(kinds[1], ["../program", *starts], source.parent).split()


def check(tool, seed, home):
    """Returns the form that the program took."""
    source, text, must_be_direct = compose(seed)
    before, after = home / "before", home / "after"
    before.mkdir()
    (before / source).write_bytes(text.encode())
    for name in ("frame.h", "kernels.cl"):
        shutil.copy(HERE / name, before)
    shutil.copytree(before, after)
    [wanted] = digests(before / source, [ALIGNED], ["bad original"] * 2)

    run("not migrated", [tool, "."], after)
    run("not migrated", [tool, "--check", "."], after)
    got = digests(after / source, [ALIGNED, *ODD], ["does not compile", "miscompiled"])
    if set(got) != {wanted}:
        raise Failure("miscompiled", f"{got} instead of {wanted}")
    if sorted(COMMENT.findall(text.replace("\r", ""))) != sorted(COMMENT.findall((after / source).read_text())):
        raise Failure("comments differ", "")
    form = "direct" if len(list(after.iterdir())) == len(list(before.iterdir())) else "view"
    if must_be_direct and form != "direct":
        raise Failure("not direct", "")
    return form


def try_seed(arguments, seed):
    with tempfile.TemporaryDirectory() as home:
        try:
            return check(arguments.clmigrate.absolute(), seed, Path(home))
        except Failure as failure:
            kind, seen = failure.args
            print(f"seed {seed}: {kind}: {seen}", flush=True)
            if arguments.keep:
                shutil.copytree(home, arguments.keep / str(seed), dirs_exist_ok=True)
            return kind


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clmigrate", type=Path)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the programs that fail here")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    outcomes = collections.Counter()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for done, outcome in enumerate(pool.map(lambda seed: try_seed(arguments, seed), seeds), 1):
            outcomes[outcome] += 1
            if done % 50 == 0 or done == len(seeds):
                tally = ", ".join(f"{count} {kind}" for kind, count in outcomes.most_common())
                print(f"{done} programs: {tally}", flush=True)
    return 0 if outcomes.keys() <= {"direct", "view"} else 1


if __name__ == "__main__":
    sys.exit(main())
