#!/usr/bin/env python3
"""Times clmigrate, and prints Markdown tables. Times are CPU seconds of a command and its children, unless a row says
otherwise.

generated   generated trees, beside clang-tidy, Coccinelle and grep
growth      programs with ten times the sites, setters, unmaps or #ifs
projects    the folders that --project and --large name
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import growth
import projects
from measuring import Cost, heading, measure, row
from trees import opencl_tree, plain_tree

MODULES = 15
PLAIN_FILES = 10_000


class Bench:
    def __init__(self, clmigrate: Path, scratch: Path) -> None:
        self.clmigrate = clmigrate
        self.scratch = scratch
        self.cache = scratch / "cache"

    def check(self, tree: Path, *options: str) -> Cost:
        return measure([str(self.clmigrate), "--check", *options, "."], tree, self.cache)

    def cold(self, tree: Path, *options: str) -> Cost:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.check(tree, *options)

    def median(self, command: list[str], tree: Path) -> float:
        return statistics.median(measure(command, tree, self.cache).cpu for _ in range(7))

    def warm(self, tree: Path) -> float:
        return self.median([str(self.clmigrate), "--check", "."], tree)

    def peers(self, tree: Path, cold: Cost) -> None:
        files = sorted(str(path.relative_to(tree)) for path in tree.glob("src/*.cpp"))
        tidy = measure(["clang-tidy", "-checks=-*,misc-unused-parameters", *files, "--", "-std=c++17"], tree, self.cache)
        row(f"cold, {len(files)} C++ files that use `opencl.hpp`", f"{cold.cpu:.2f} s",
            f"`clang-tidy`, one check: {tidy.cpu:.1f} s", f"{tidy.cpu / cold.cpu:.1f} times faster")
        rule = Path(__file__).resolve().with_name("sub_buffers.cocci")
        patch = measure(["spatch", "--c++", "--very-quiet", "--sp-file", str(rule), *files], tree, self.cache)
        row("the same", f"{cold.cpu:.2f} s", f"Coccinelle, finding the calls only: {patch.cpu:.2f} s",
            f"{cold.cpu / patch.cpu:.1f} times its time")

    def again(self, tree: Path, cold: Cost) -> None:
        warm = self.warm(tree)
        row("again, nothing changed", f"{warm:.3f} s", f"cold: {cold.cpu:.2f} s", f"{cold.cpu / warm:.0f} times faster")
        with (tree / "src/stage_0.cpp").open("a") as file:
            file.write("int added;\n")
        changed = self.check(tree, "--verbose")
        parsed = {line.split(" parsed ")[1] for line in changed.output.splitlines() if line.startswith("clmigrate: parsed ")}
        row("one file changed", f"{changed.cpu:.2f} s", "", f"parses {', '.join(sorted(parsed))}")

    def without_opencl(self) -> None:
        tree = plain_tree(self.scratch / "plain", PLAIN_FILES)
        own, grep = self.warm(tree), self.median(["grep", "-r", "clCreateSubBuffer", "."], tree)
        row(f"{PLAIN_FILES:,} files with no OpenCL", f"{own:.3f} s", f"`grep -r`: {grep:.3f} s",
            f"{own / grep:.1f} times its time")

    def growth(self, small: Cost) -> None:
        tree = opencl_tree(self.scratch / "large", 10 * (MODULES + 1) - 1)
        one, two = self.cold(tree, "-j1"), self.cold(tree, "-j2")
        row("cold, a tree 10 times as large", f"{one.cpu:.1f} s", f"the small tree: {small.cpu:.2f} s",
            f"{one.cpu / small.cpu:.1f} times the time; largest process {max(one.peak_mb, two.peak_mb):.0f} MB")
        row("the same with `-j2`, wall time", f"{two.wall:.1f} s", f"`-j1`: {one.wall:.1f} s",
            f"{one.wall / two.wall:.2f} times faster")

    def generated(self) -> None:
        heading("work", "clmigrate", "beside", "result")
        tree = opencl_tree(self.scratch / "small", MODULES)
        cold = self.cold(tree, "-j1")
        if f"{MODULES} sites to migrate" not in cold.output:
            sys.exit(f"the generated tree was not migrated:\n{cold.output}")
        self.peers(tree, cold)
        self.again(tree, cold)
        self.without_opencl()
        self.growth(cold)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clmigrate", type=Path)
    parser.add_argument("--baseline", type=Path, metavar="CLMIGRATE", help="an older build to compare with")
    parser.add_argument("--project", type=Path, action="append", default=[], metavar="DIR")
    parser.add_argument("--large", type=Path, action="append", default=[], metavar="DIR",
                        help="a project to compare with clang-tidy, on which the baseline is stopped at 2 GB")
    parser.add_argument("--tidy-step", type=int, default=1, metavar="N", help="give clang-tidy every Nth host, and scale")
    parser.add_argument("--skip", action="append", default=[], choices=["generated", "growth"])
    return parser.parse_args()


def main() -> None:
    options = read_options()
    peers = ["clang-tidy", "spatch"] if "generated" not in options.skip else ["clang-tidy"] if options.large else []
    missing = [peer for peer in peers if not shutil.which(peer)]
    if missing:
        sys.exit(f"not installed: {', '.join(missing)} (Debian: clang-tidy, coccinelle)")
    clmigrate, baseline = options.clmigrate.resolve(), options.baseline and options.baseline.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if "generated" not in options.skip:
            Bench(clmigrate, Path(scratch)).generated()
        if "growth" not in options.skip:
            heading(*growth.HEADING[:4 if baseline else 3])
            growth.measure_growth(clmigrate, baseline, Path(scratch))
        if options.project or options.large:
            heading(*projects.HEADING)
        for folder in options.project + options.large:
            project = projects.Project(folder.resolve(), clmigrate, Path(scratch))
            project.measure(baseline, options.tidy_step if folder in options.large else None)


if __name__ == "__main__":
    main()
