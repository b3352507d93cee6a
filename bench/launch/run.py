#!/usr/bin/env python3
"""The cost of a launch with two slices: as sub-buffers, and as clmigrate's direct, view and guarded forms.

"unchecked" is the direct form without its check of the region: what the driver's own calls cost.

    run.py prepare CLMIGRATE FOLDER    migrates tiles.c in each form
    run.py measure FOLDER              builds and times them on the first OpenCL device; needs no clmigrate
"""
import argparse
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FORMS = ["sub-buffers", "unchecked", "direct", "view", "guarded"]
MARKS = {"direct": "in_offset", "view": "clmCreateView", "guarded": "clmCreateSubBuffer"}
NO_CHECK = ["-DCLM_CHECK_REGION", "-Dclm_check_region(...)=CL_SUCCESS"]


def prepare(tool: Path, folder: Path) -> None:
    for form in FORMS:
        (folder / form).mkdir(parents=True)
        for name in ("tiles.c", "turns.h"):
            shutil.copy(HERE / name, folder / form)
        (folder / form / ".clmigrate.yaml").touch()
        if form != "sub-buffers":
            wanted = "direct" if form == "unchecked" else form
            subprocess.run([tool.resolve(), f"--form={wanted}", "."], cwd=folder / form, check=True, capture_output=True)
            taken = [name for name, mark in MARKS.items() if mark in (folder / form / "tiles.c").read_text()]
            if taken[-1:] != [wanted]:
                sys.exit(f"tiles.c did not take the {wanted} form")


def run_once(folder: Path, order: list[str]) -> tuple[str, dict[str, float]]:
    """The device's name, and each form's median over its rounds."""
    lines = subprocess.check_output(["./turns", *(f"./{form}/tiles.so" for form in order)], cwd=folder,
                                    text=True).splitlines()
    rows = [line.split("\t") for line in lines if "\t" in line]
    return lines[0], {form: statistics.median(float(time) for number, time in rows if order[int(number)] == form)
                      for form in order}


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def measure(folder: Path, runs: int) -> None:
    subprocess.run(["cc", "-O2", "-rdynamic", HERE / "turns.c", "-o", "turns", "-ldl"], cwd=folder, check=True)
    for form in FORMS:
        flags = NO_CHECK if form == "unchecked" else []
        subprocess.run(["cc", "-O2", *flags, "-shared", "-fPIC", "tiles.c", "-o", "tiles.so", "-lOpenCL"], cwd=folder / form,
                       check=True)
    # Each run starts with another form, as the order in which contexts are made may matter.
    results = [run_once(folder, FORMS[run % len(FORMS):] + FORMS[:run % len(FORMS)]) for run in range(runs)]
    print(f"{results[0][0]}\n\n| form | µs per launch | times cheaper |\n|---|---|---|")
    for form in FORMS:
        ratios = [times["sub-buffers"] / times[form] for _, times in results]
        print(f"| {form} | {spread([times[form] for _, times in results])} | {spread(ratios)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing = steps.add_parser("prepare")
    preparing.add_argument("clmigrate", type=Path)
    measuring = steps.add_parser("measure")
    measuring.add_argument("--runs", type=int, default=10)
    for step in (preparing, measuring):
        step.add_argument("folder", type=Path)
    options = parser.parse_args()
    if options.step == "prepare":
        prepare(options.clmigrate, options.folder)
    else:
        measure(options.folder, options.runs)


if __name__ == "__main__":
    main()
