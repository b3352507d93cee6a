"""Real projects: a cold run beside an older build or clang-tidy, and the runs that follow one in daily use.

Each project is copied first, and none of its code is built or run.
"""

import difflib
import re
import shutil
from pathlib import Path

from measuring import Cost, attempt, measure, row

HEADING = ("project", "cold", "beside", "nothing changed", "a file with no OpenCL changed", "one host changed",
           "a write after `--check`")
LARGE_MB = 2000


class Project:
    def __init__(self, folder: Path, clmigrate: Path, scratch: Path) -> None:
        self.name = folder.name
        self.clmigrate = str(clmigrate)
        self.scratch = scratch / f"project-{folder.name}"
        self.tree = self.scratch / "tree"
        shutil.copytree(folder, self.tree, symlinks=True)

    def run(self, *options: str) -> Cost:
        return measure([self.clmigrate, "-j1", *options, "."], self.tree, self.scratch / "cache")

    def parsed_hosts(self) -> dict[str, list[str]]:
        """Each with the flags that it was parsed with."""
        lines = re.findall(r"^clmigrate: (.+): parsed as (C\S*), with flags from .*?:(?: none)?((?: -.*)?)$",
                           self.run("--check", "--verbose").output, re.M)
        return {name: ["-x", language.lower(), *re.split(r" (?=-)", flags)[1:]] for name, language, flags in lines}

    def changed(self, name: str) -> Cost:
        with (self.tree / name).open("a") as file:
            file.write("\n/* changed */\n")
        return self.run("--check")

    def host(self, hosts: list[str]) -> str:
        """The one that creates the most sub-buffers, or else enqueues the most."""
        def weight(name: str) -> tuple[int, int]:
            text = (self.tree / name).read_bytes()
            return text.count(b"reateSubBuffer"), text.count(b"nqueue")
        return max(hosts, key=weight)

    def plain_file(self, hosts: list[str]) -> str:
        """The first C or C++ file that is no host and does not speak of OpenCL, or else the README."""
        paths = sorted(path for ending in ("c", "cpp") for path in self.tree.rglob(f"*.{ending}") if path.is_file())
        names = (str(path.relative_to(self.tree)) for path in paths if not re.search(rb"(?i)\bcl|kernel", path.read_bytes()))
        return next((name for name in names if name not in hosts), "README.md")

    def beside_baseline(self, baseline: Path, cold: Cost) -> str:
        old = measure([str(baseline), "-j1", "--check", "."], self.tree, self.scratch / "old-cache")
        return f"baseline: {old.cpu:.0f} s, {old.peak_mb:.0f} MB; {old.cpu / cold.cpu:.1f} times as long"

    def beside_tidy(self, hosts: dict[str, list[str]], step: int, cold: Cost) -> str:
        sample = list(hosts.items())[::step]
        costs = [attempt(["clang-tidy", "-checks=-*,misc-unused-parameters", name, "--", *flags], self.tree, self.scratch)
                 for name, flags in sample]
        total = sum(cost.cpu for cost in costs) * len(hosts) / len(sample)
        method = f"from {len(sample)} of them" if step > 1 else "one check"
        return f"`clang-tidy` on its {len(hosts)} hosts, {method}: {total:.0f} s; {total / cold.cpu:.1f} times as long"

    def baseline_fate(self, baseline: Path) -> str:
        old = attempt([str(baseline), "-j1", "--check", "."], self.tree, self.scratch / "old-cache", LARGE_MB)
        return f"baseline: stopped at {LARGE_MB} MB" if old.status < 0 else f"baseline: {old.cpu:.0f} s"

    def measure(self, baseline: Path | None, tidy_step: int | None) -> None:
        cold = self.run("--check")
        again = self.run("--check")
        if again.output != cold.output:
            changes = difflib.unified_diff(cold.output.splitlines(True), again.output.splitlines(True))
            raise SystemExit(f"{self.name}: a second run says something else\n{''.join(changes)}")
        hosts = self.parsed_hosts()
        beside = [self.beside_tidy(hosts, tidy_step, cold)] if tidy_step else []
        if baseline:
            beside.append(self.baseline_fate(baseline) if tidy_step else self.beside_baseline(baseline, cold))
        later = [again, self.changed(self.plain_file(list(hosts))), self.changed(self.host(list(hosts))), self.run()]
        row(self.name, f"{cold.cpu:.1f} s, {cold.peak_mb:.0f} MB", "; ".join(beside),
            *(f"{cost.cpu:.2f} s, 1/{cold.cpu / cost.cpu:.{1 if cold.cpu < 10 * cost.cpu else 0}f}" for cost in later))
        shutil.rmtree(self.scratch)
