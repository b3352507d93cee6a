#!/usr/bin/env python3
"""Runs the golden cases, which are the folders beside this file. docs/architecture.md describes one."""
import argparse
import difflib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
TOOL_SECONDS, PROGRAM_SECONDS = 600, 60


class Failure(Exception):
    pass


def require(holds, why):
    if not holds:
        raise Failure(why)


def snapshot(tree):
    return {str(path.relative_to(tree)): path.read_bytes() for path in tree.rglob("*") if path.is_file()}


def shown(output):
    return output.decode(errors="replace")


class Case:
    def __init__(self, name, tool, scratch):
        self.folder, self.tool, self.scratch = HERE / name, tool, scratch
        settings = self.folder / "case.json"
        self.settings = json.loads(settings.read_text()) if settings.exists() else {}
        self.tree = scratch / "tree"
        shutil.copytree(self.folder / "input", self.tree, symlinks=True)
        for header in ("fixture.h", "rig.h", "setup.h"):
            is_included = any(header.encode() + b'"' in text for text in snapshot(self.tree).values())
            if is_included and not list(self.tree.rglob(header)):
                shutil.copy(HERE / "common" / header, self.tree)

    def run(self, command, cwd=None, env=None, timeout=TOOL_SECONDS, **options):
        try:
            return subprocess.run(command, cwd=cwd or self.tree, env={**os.environ, **(env or {})}, capture_output=True,
                                  timeout=timeout, **options)
        except subprocess.TimeoutExpired as expired:
            raise Failure(f"{' '.join(map(str, command))}: still running after {timeout} s") from expired

    def succeed(self, command, **options):
        done = self.run(command, **options)
        require(done.returncode == 0, f"{' '.join(map(str, command))}: exit {done.returncode}\n{shown(done.stdout + done.stderr)}")

    def clmigrate(self, *mode):
        command = [self.tool, *mode, *self.settings.get("options", []), *self.settings.get("paths", ["."])]
        done = self.run(command, env={"XDG_CACHE_HOME": str(self.scratch / "cache")})
        require(done.returncode in (0, 1, 2) and b"Sanitizer" not in done.stderr and b"runtime error" not in done.stderr,
                f"clmigrate ended with {done.returncode}\n{shown(done.stderr)}")
        return done

    def expect(self, name, got, update):
        path = self.folder / name
        if update:
            path.write_bytes(got)
        wanted = path.read_bytes() if path.exists() else b""
        lines = difflib.unified_diff(shown(wanted).splitlines(True), shown(got).splitlines(True), name, "now")
        require(got == wanted, "".join(lines))

    def check(self, update):
        before = snapshot(self.tree)
        patch, findings = self.clmigrate("--diff").stdout, self.clmigrate("--check", "--verbose")
        require(snapshot(self.tree) == before, "--diff or --check wrote to the tree")
        self.expect("expected.diff", without_support_code(patch), update)
        self.expect("expected.txt", findings.stdout + b"exit %d\n" % findings.returncode, update)

        patched = self.scratch / "patched"
        shutil.copytree(self.tree, patched, symlinks=True)
        if patch:
            self.succeed(["git", "apply", "--whitespace=nowarn"], cwd=patched, input=patch,
                         env={"GIT_CEILING_DIRECTORIES": str(self.scratch)})
        status = self.clmigrate().returncode
        after = snapshot(self.tree)
        require(snapshot(patched) == after, "the patch and the run in place differ")
        require(self.clmigrate().returncode == status and snapshot(self.tree) == after, "a second run differs")
        if self.settings.get("compile", True):
            self.compile_kernels()
            self.compile_hosts()

    def check_low_budget(self):
        """Analyses that give up at once may keep more or guard more, but what built and ran before still does."""
        original = snapshot(self.tree)
        require(self.clmigrate("--budget=1").returncode != 2 or not self.settings.get("compile", True), "exit 2")
        if not self.settings.get("compile", True) or snapshot(self.tree) == original:
            return
        self.compile_kernels()
        failed = self.failed_runs().difference(self.settings.get("races", []))
        for name, text in original.items() if failed else []:
            (self.tree / name).write_bytes(text)
        broken = failed and failed - self.failed_runs()
        require(not broken, f"broken by a low budget, with the arguments {broken}")

    def program(self, arguments):
        return {"command": [self.scratch / "program", *arguments.split()], "env": self.settings.get("env"),
                "timeout": PROGRAM_SECONDS}

    def failed_runs(self):
        self.build_hosts()
        return {arguments for arguments in self.settings.get("run", []) if self.run(**self.program(arguments)).returncode}

    def compile_kernels(self):
        for kernel in sorted(self.tree.rglob("*.cl")):
            self.succeed(["clang-19", "-x", "cl", "-target", "spir64", "-cl-std=CL1.2", "-fsyntax-only", "-Werror", "-I.",
                          *self.settings.get("kernel_flags", []), kernel])

    def build_hosts(self):
        sources = sorted(path for path in self.tree.rglob("*") if path.suffix in (".c", ".cpp", ".cc", ".cxx"))
        runs = self.settings.get("run", [])
        objects = [self.scratch / f"{index}.o" for index in range(len(sources))]
        for source, output in zip(sources, objects):
            compiler = ["cc", "-std=gnu11"] if source.suffix == ".c" else ["c++", "-std=c++17"]
            self.succeed([*compiler, *WARNINGS, "-I.", *self.settings.get("cflags", []), "-c", source, "-o", output])
        if runs:
            self.succeed(["c++", *objects, "-o", self.scratch / "program", *self.settings.get("libraries", []), "-lOpenCL", "-pthread"])

    def compile_hosts(self):
        self.build_hosts()
        for arguments in self.settings.get("run", []):
            self.succeed(**self.program(arguments))


def without_support_code(patch):
    """The support header has tests of its own, and would stand whole in every view's golden."""
    files = patch.split(b"\ndiff --git ")
    for index, text in enumerate(files):
        header, _, rest = text.partition(b"\n")
        if b"clmigrate_view" in header:
            files[index] = header + b"\n(support code)" + (b"\n" if rest.endswith(b"\n") else b"")
    return b"\ndiff --git ".join(files)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clmigrate", type=Path)
    parser.add_argument("--update", action="store_true", help="write the expected files from what the tool does now")
    parser.add_argument("--low-budget", action="store_true", help="check only that --budget=1 breaks no program")
    parser.add_argument("names", nargs="*", help="cases, or patterns such as 'view-*' (default: all)")
    options = parser.parse_intermixed_args()
    names = sorted({path.parent.name for name in options.names or ["*"] for path in HERE.glob(f"{name}/input")})

    def passes(name):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                case = Case(name, options.clmigrate.absolute(), Path(scratch).resolve())
                if options.low_budget:
                    case.check_low_budget()
                else:
                    case.check(options.update)
            except Failure as failure:
                print(f"FAIL {name}: {failure}", flush=True)
                return False
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(passes, names))
    print(f"{passed} passed, {len(names) - passed} failed")
    return 0 if names and passed == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
