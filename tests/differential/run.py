#!/usr/bin/env python3
"""Composes programs from seeds, migrates them in each form, and runs every build of them on PoCL.

    run.py CLMIGRATE [--count N] [--seed FIRST] [--forms auto,direct,view,guarded] [--batch N] [--keep DIR]

A migrated host must compile without a new warning, keep its comments and ask for no further edit. At an aligned start
and at odd ones, each program must print what the original prints at the aligned one; only where a site is reported as
kept may an odd start still fail. With regions past the parent's end it must give the original's error and leave the
same bytes. Programs made only of the direct form's idioms must take that form. `--batch 1` runs each by itself.
"""
import argparse
import collections
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from compose import FAMILY_SIZE, compose, family_of  # noqa: E402
from idioms import VARIANTS  # noqa: E402

HERE = Path(__file__).resolve().parent
ALIGNED, ODD, FAR = "128", ["1", "3", "131"], "1664"
FORMS = ["auto", "direct", "view", "guarded"]
COMMENT = re.compile(r"/\*.*?\*/|//.*")
ENVIRONMENT = {**os.environ, "OCL_ICD_VENDORS": "pocl.icd", "POCL_WORK_GROUP_SPECIALIZATION": "0",
               "POCL_DEVICES": "basic"}
# What only some builds use is unused in the others.
UNUSED = ["-Wno-unused-variable", "-Wno-unused-label", "-Wno-unused-function", "-Wno-unused-parameter"]


class Failure(Exception):
    """Its arguments are the kind of failure, and what was seen."""


def run(kind, command, folder, statuses=(0,), **environment):
    try:
        done = subprocess.run(command, cwd=folder, env={**ENVIRONMENT, **environment}, timeout=900, capture_output=True,
                              errors="replace", check=False)
    except subprocess.TimeoutExpired:
        raise Failure(kind, "no answer") from None
    if done.returncode not in statuses:
        raise Failure(kind, f"{' '.join(map(str, command))}: exit {done.returncode}\n{(done.stdout + done.stderr)[-2000:]}")
    return done


def results(folder, hosts, family, starts, kinds):
    """Returns the status and digest of each seed, build and start."""
    found = {}
    for name, flags in itertools.product(hosts, VARIANTS if family.variants else [[]]):
        compiler = os.environ.get("CXX", "c++") if family.bindings else os.environ.get("CC", "cc")
        warnings = ["-Wall", "-Wextra", "-Werror", *UNUSED * family.variants]
        run(kinds[0], [compiler, *warnings, *flags, name, "-o", "../program", "-lOpenCL"], folder)
        for line in run(kinds[1], ["../program", *starts], folder).stdout.splitlines():
            seed, start, status, digest = line.split()
            found[int(seed), " ".join(flags), start] = int(status), digest
    return found


def compare(wanted, got, starts):
    for (seed, build, start), result in wanted.items():
        for other in [start] if start == FAR else [start, *starts]:
            if got.get((seed, build, other)) != result:
                raise Failure("miscompiled", f"seed {seed} {build} at {other}: {got.get((seed, build, other))}, not {result}")


def check_form(tool, form, home, hosts, family, wanted):
    """Returns what became of the programs."""
    tree = home / form
    shutil.copytree(home / "original", tree)
    command = [tool, f"--form={form}", "."]
    may_keep = family.variants or (form == "direct" and not family.is_plain())
    keeps = run("not migrated", command, tree, (0, 1) if may_keep else (0,), XDG_CACHE_HOME=str(home)).returncode
    if run("not settled", [*command, "--diff"], tree, (0, 1), XDG_CACHE_HOME=str(home)).stdout:
        raise Failure("not settled", "a second run has edits")
    # An unchecked creation that still fails would end the process, and with it the other programs.
    starts = [] if keeps else ODD
    compare(wanted, results(tree, hosts, family, [ALIGNED, *starts, FAR], ["does not compile", "miscompiled"]), starts)
    for name, text in hosts.items():
        if collections.Counter(COMMENT.findall(text.replace("\r", ""))) - collections.Counter(
                COMMENT.findall((tree / name).read_text())):
            raise Failure("comments lost", name)
    has_header = any(tree.rglob("clmigrate_view.h"))
    if form == "auto" and family.is_plain() and has_header:
        raise Failure("not direct", "")
    return "partly kept" if keeps else "with views" if has_header else "direct"


def check_batch(arguments, seeds, home):
    """Yields each form with its outcome, which may be a Failure."""
    hosts, family = compose(seeds), family_of(seeds[0])
    (home / "original").mkdir()
    for name, text in hosts.items():
        (home / "original" / name).write_bytes(text.encode())
    for name in ("frame.h", "kernels.cl"):
        shutil.copy(HERE / name, home / "original")
    try:
        wanted = results(home / "original", hosts, family, [ALIGNED, FAR], ["bad original"] * 2)
        if {seed for (seed, _, start), (status, _) in wanted.items() if start == ALIGNED and status == 0} != set(seeds):
            raise Failure("bad original", "it fails at an aligned start")
    except Failure as failure:
        yield "original", failure
        return
    for form in arguments.forms.split(","):
        try:
            yield form, check_form(arguments.clmigrate.absolute(), form, home, hosts, family, wanted)
        except Failure as failure:
            yield form, failure


def try_batch(arguments, seeds):
    outcomes = collections.Counter()
    with tempfile.TemporaryDirectory() as home:
        for form, outcome in check_batch(arguments, seeds, Path(home)):
            if isinstance(outcome, Failure):
                print(f"seeds {seeds[0]} to {seeds[-1]}, {form}: {outcome.args[0]}: {outcome.args[1]}", flush=True)
                if arguments.keep:
                    shutil.copytree(home, arguments.keep / str(seeds[0]), dirs_exist_ok=True,
                                    ignore=shutil.ignore_patterns("clmigrate", "program"))
            outcomes[form, "FAILED" if isinstance(outcome, Failure) else outcome] += len(seeds)
    return outcomes


def batches(arguments):
    first_family, offset = divmod(arguments.seed - 1, FAMILY_SIZE)
    seeds = (family * FAMILY_SIZE + index + 1 for family in itertools.count(first_family)
             for index in range(offset if family == first_family else 0, FAMILY_SIZE)[:arguments.per_family])
    for _, group in itertools.groupby(itertools.islice(seeds, arguments.count), lambda seed: (seed - 1) // FAMILY_SIZE):
        members = list(group)
        yield from (members[at:at + arguments.batch] for at in range(0, len(members), arguments.batch))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clmigrate", type=Path)
    parser.add_argument("--count", type=int, default=2 * FAMILY_SIZE)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--forms", default=",".join(FORMS))
    parser.add_argument("--batch", type=int, default=FAMILY_SIZE, help="the most programs in one tree")
    parser.add_argument("--per-family", type=int, default=FAMILY_SIZE, metavar="N", help="skip each family's other seeds")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the trees that fail here")
    arguments = parser.parse_args()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = sum(pool.map(lambda seeds: try_batch(arguments, seeds), batches(arguments)), collections.Counter())
    for form in ["original", *FORMS]:
        tally = [f"{count} {outcome}" for (other, outcome), count in sorted(outcomes.items()) if other == form]
        if tally:
            print(f"{form}: {', '.join(tally)}")
    return int(any(outcome == "FAILED" for _, outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
