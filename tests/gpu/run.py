#!/usr/bin/env python3
"""Migrates programs, then builds and runs them on the first OpenCL device, by themselves and under the shim.

    run.py CLMIGRATE [NAME...]                     all of that
    run.py CLMIGRATE --export DIR [NAME...]        only migrate, into DIR
    run.py CLMIGRATE --migrated DIR [NAME...]      only build and run what was exported; needs no libclang

Each folder here and in examples/ is one program. It is given a start element, compares its whole parent buffer with
what it should hold, prints PASS and exits 0. common/device.h is copied beside it. An optional program.json holds:

    runs       argument strings (default: two aligned starts and three odd ones)
    options    for clmigrate                      cflags, env    for the compiler and the program
    status     what clmigrate exits with (0)      shim           false: do not run it under the shim
    has        {file: [regex]} that the migrated files must match, to show which form was tested
"""
import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
RUNS = ["0", "128", "1", "3", "131"]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


class Failure(Exception):
    pass


def programs():
    folders = [path for parent in (EXAMPLES, HERE) for path in sorted(parent.iterdir()) if path.is_dir()]
    return {path.name: path for path in folders if path.name not in ("common", "__pycache__")}


def run(command, folder, environment=None, status=0):
    command = [str(word) for word in command]
    try:
        done = subprocess.run(command, cwd=folder, env={**os.environ, **(environment or {})}, timeout=300,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", check=False)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{' '.join(command)}: no answer in {error.timeout} s") from None
    if done.returncode != status:
        raise Failure(f"{' '.join(command)}: exit {done.returncode}\n{done.stdout}")
    return done.stdout


def migrate(tool, source, tree, settings):
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(source, tree, ignore=shutil.ignore_patterns("program.json"))
    if source.parent == HERE:
        shutil.copy(HERE / "common/device.h", tree)
    # This makes the copy a project of its own, even inside a git checkout.
    (tree / ".clmigrate.yaml").touch()
    with tempfile.TemporaryDirectory() as cache:
        run([tool, *settings.get("options", []), "."], tree, {"XDG_CACHE_HOME": cache}, settings.get("status", 0))
    for name, patterns in settings.get("has", {}).items():
        for pattern in patterns:
            if not re.search(pattern, (tree / name).read_text(errors="replace")):
                raise Failure(f"the migrated {name} lacks /{pattern}/")


def build(tree, scratch, settings):
    c, cxx = os.environ.get("CC", "cc"), os.environ.get("CXX", "c++")
    sources = sorted(tree.rglob("*.c")) + sorted(tree.rglob("*.cpp"))
    objects = [scratch / f"{number}.o" for number in range(len(sources))]
    for source, output in zip(sources, objects):
        compiler = [c, "-std=gnu11"] if source.suffix == ".c" else [cxx, "-std=c++17"]
        run([*compiler, *WARNINGS, "-I.", *settings.get("cflags", []), "-c", source, "-o", output], tree)
    linker = cxx if any(source.suffix == ".cpp" for source in sources) else c
    run([linker, *objects, "-o", scratch / "program", "-lOpenCL", "-lm", "-pthread"], tree)
    return scratch / "program"


def execute(tool, program, tree, settings):
    """Returns a line that says what ran, and where."""
    runs = settings.get("runs", RUNS)
    commands = [[program, *arguments.split()] for arguments in runs]
    if settings.get("shim", True):
        commands.append([tool, "run", "--fail-on=error", "--", *commands[-1]])
    devices = set()
    for command in commands:
        # A sanitized shim brings the leak checker into the program, where it would report the driver's own leaks.
        said = run(command, tree, {"ASAN_OPTIONS": "detect_leaks=0", **settings.get("env", {})})
        if "PASS" not in said:
            raise Failure(f"{' '.join(map(str, command))}: no PASS\n{said}")
        devices.update(re.findall(r"^device: (.*)$", said, re.M))
    shim = " and one under the shim" if len(commands) > len(runs) else ""
    return f"{len(runs)} runs{shim} on {', '.join(sorted(devices)) or 'an unnamed device'}"


def check(arguments, source):
    settings_file = source / "program.json"
    settings = json.loads(settings_file.read_text()) if settings_file.exists() else {}
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        tree = (arguments.export or arguments.migrated or scratch).resolve() / source.name
        if not arguments.migrated:
            migrate(arguments.clmigrate.absolute(), source, tree, settings)
        if arguments.export:
            return f"migrated into {tree}"
        if not tree.is_dir():
            raise Failure(f"{tree} is missing; make it with --export")
        return execute(arguments.clmigrate.absolute(), build(tree, scratch, settings), tree, settings)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clmigrate", type=Path)
    parser.add_argument("names", nargs="*", metavar="name")
    halves = parser.add_mutually_exclusive_group()
    halves.add_argument("--export", type=Path, metavar="DIR")
    halves.add_argument("--migrated", type=Path, metavar="DIR")
    arguments = parser.parse_intermixed_args()
    known = programs()
    for name in set(arguments.names) - known.keys():
        parser.error(f"no program is called {name}")

    failures = 0
    for name in arguments.names or known:
        try:
            print(f"ok    {name}: {check(arguments, known[name])}", flush=True)
        except Failure as failure:
            print(f"FAIL  {name}: {failure}", flush=True)
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
