#!/usr/bin/env python3
"""The cost of a launch with two slices: as sub-buffers, and as clmigrate's direct and view forms.

    run.py prepare CLMIGRATE FOLDER    migrates tiles.c in each form
    run.py measure FOLDER              builds and times them on the first OpenCL device; needs no clmigrate
"""
import argparse
import shutil
import statistics
import subprocess
from pathlib import Path

FORMS = ["sub-buffers", "direct", "view"]
TURNS = 5


def prepare(tool: Path, folder: Path) -> None:
    for form in FORMS:
        (folder / form).mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("tiles.c"), folder / form)
        (folder / form / ".clmigrate.yaml").touch()
        if form != "sub-buffers":
            subprocess.run([tool.resolve(), f"--form={form}", "."], cwd=folder / form, check=True, capture_output=True)


def measure(folder: Path) -> None:
    times: dict[str, list[float]] = {form: [] for form in FORMS}
    for form in FORMS:
        subprocess.run(["cc", "-O2", "tiles.c", "-o", "tiles", "-lOpenCL"], cwd=folder / form, check=True)
    for form in FORMS * TURNS:
        device, *rounds = subprocess.check_output(["./tiles"], cwd=folder / form, text=True).splitlines()
        times[form] += map(float, rounds)
    print(f"{device}\n\n| form | µs per launch | times cheaper |\n|---|---|---|")
    for form in FORMS:
        median = statistics.median(times[form])
        print(f"| {form} | {median:.2f} | {statistics.median(times['sub-buffers']) / median:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing = steps.add_parser("prepare")
    preparing.add_argument("clmigrate", type=Path)
    for step in (preparing, steps.add_parser("measure")):
        step.add_argument("folder", type=Path)
    options = parser.parse_args()
    if options.step == "prepare":
        prepare(options.clmigrate, options.folder)
    else:
        measure(options.folder)


if __name__ == "__main__":
    main()
