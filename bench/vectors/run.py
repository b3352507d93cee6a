#!/usr/bin/env python3
"""The bandwidth of migrated kernels against the originals, for every element type and width.

    run.py prepare CLMIGRATE FOLDER    writes the kernels and migrates them with each --vectors setting
    run.py measure FOLDER [--mib N]    times them on the first OpenCL device; needs no clmigrate

Every figure is also left in FOLDER/results.tsv.
"""
import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOST = HERE.parents[1] / "tests/vectors/host.c"
SIZES = {"char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "float": 4, "long": 8, "ulong": 8,
         "double": 8}
WIDTHS = [2, 3, 4, 8, 16]
VARIANTS = ["original", "fast", "vload", "chosen"]
ROW = 1024
NEIGHBOURS = {"stream": [0], "stencil": [0, ROW - 1, ROW, ROW + 1, 2 * ROW]}
MISALIGNED = [("uchar16", 1), ("uchar16", 2), ("uchar16", 3), ("uchar16", 4), ("ushort8", 2), ("ushort8", 4),
              ("float4", 4), ("float8", 4), ("float16", 4), ("double4", 8)]

# GB/s in each run, by kernel, byte offset and variant.
Results = dict[tuple[str, int, str], list[float]]


def kernel_text(kind: str, scalar: str, width: int) -> str:
    vector = f"{scalar}{width}"
    loads = "".join(f"    sum += ((__global const {vector} *)in)[i + {distance}];\n" for distance in NEIGHBOURS[kind])
    return (f"__kernel void {kind}_{vector}(__global const {scalar} *in, __global {scalar} *out)\n{{\n"
            f"    const size_t i = get_global_id(0);\n    {vector} sum = 1;\n{loads}"
            f"    ((__global {vector} *)out)[i] = sum;\n}}\n")


def chosen_text(kind: str, scalar: str, width: int) -> str:
    """The same kernel, with a type that a -D option may replace."""
    name = f"TYPE_{kind}_{width}"
    loads = "".join(f"    sum += in[i + {distance}];\n" for distance in NEIGHBOURS[kind])
    return (f"#ifndef {name}\n#define {name} {scalar}{width}\n#endif\n"
            f"__kernel void {kind}_{scalar}{width}(__global const {name} *in, __global {name} *out)\n{{\n"
            f"    const size_t i = get_global_id(0);\n    {name} sum = 1;\n{loads}    out[i] = sum;\n}}\n")


def prepare(tool: Path, folder: Path) -> None:
    for scalar in SIZES:
        pragma = ["#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"] if scalar == "double" else []
        for variant in VARIANTS:
            write = chosen_text if variant == "chosen" else kernel_text
            kernels = [write(kind, scalar, width) for kind in NEIGHBOURS for width in WIDTHS]
            tree = folder / scalar / variant
            tree.mkdir(parents=True)
            shutil.copy(HOST, tree)
            (tree / ".clmigrate.yaml").touch()
            (tree / "kernels.cl").write_text("\n".join(pragma + kernels))
            if variant != "original":
                style = "vload" if variant == "vload" else "fast"
                subprocess.run([tool.resolve(), f"--vectors={style}", "."], cwd=tree, check=True, capture_output=True)
                if style == "fast" and not re.search(r"clm_v?load", (tree / "kernels.cl").read_text()):
                    sys.exit(f"{tree} did not get the generated loads")


def time_kernels(folder: Path, scalars: list[str], mib: int, runs: int, rounds: int) -> tuple[str, Results]:
    program = folder.resolve() / "measure"
    subprocess.run(["cc", "-O2", HERE / "measure.c", "-o", program, "-lOpenCL"], check=True)

    def run(scalar: str, size: int) -> list[str]:
        command = [str(program), str(size), str(rounds), str(SIZES[scalar]),
                   *(f"{variant}/kernels.cl" for variant in VARIANTS)]
        return subprocess.check_output(command, cwd=folder / scalar, text=True).splitlines()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        device = list(pool.map(lambda scalar: run(scalar, 0), scalars))[0][0]
    rows = [row for _ in range(runs) for scalar in scalars for row in run(scalar, mib)[1:]]
    (folder / "results.tsv").write_text("".join(row + "\n" for row in rows))
    results: Results = {}
    for path, kernel, offset, speed in (row.split("\t") for row in rows):
        results.setdefault((kernel, int(offset), path.split("/")[0]), []).append(float(speed))
    return device, results


def ratios(results: Results, kernel: str, offset: int, variant: str, base: str) -> list[float]:
    return [ours / theirs for ours, theirs in zip(results[kernel, offset, variant], results[kernel, offset, base])]


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def print_aligned(results: Results, scalars: list[str], variant: str) -> None:
    shares = {(kind, f"{scalar}{width}"): ratios(results, f"{kind}_{scalar}{width}", 0, variant, "original")
              for kind in NEIGHBOURS for scalar in scalars for width in WIDTHS}
    print(f"\n{variant}, at an aligned offset, as a share of the original's bandwidth: stream / stencil\n")
    print("| element | " + " | ".join(map(str, WIDTHS)) + " |\n|---" + "|---" * len(WIDTHS) + "|")
    for scalar in scalars:
        cells = [" / ".join(f"{statistics.median(shares[kind, f'{scalar}{width}']):.2f}" for kind in NEIGHBOURS)
                 for width in WIDTHS]
        print(f"| {scalar} | " + " | ".join(cells) + " |")
    for kind in NEIGHBOURS:
        least = min((key for key in shares if key[0] == kind), key=lambda key: statistics.median(shares[key]))
        print(f"least {kind}: {least[1]}, {spread(shares[least])}")
    print(f"widest range over the runs: {max(max(runs) - min(runs) for runs in shares.values()):.2f}")


def print_misaligned(results: Results) -> None:
    print("\nAt a misaligned offset, times plain vloadN\n")
    print("| type | offset | stream | stencil | share of the original |\n|---|---|---|---|---|")
    for vector, offset in MISALIGNED:
        if (f"stream_{vector}", offset, "fast") not in results:
            continue
        kernels = [f"{kind}_{vector}" for kind in NEIGHBOURS]
        gains = [spread(ratios(results, name, offset, "fast", "vload")) for name in kernels]
        shares = [statistics.median(ratios(results, name, offset, "fast", "original")) for name in kernels]
        print(f"| {vector} | {offset} | {gains[0]} | {gains[1]} | {shares[0]:.2f} / {shares[1]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing, measuring = steps.add_parser("prepare"), steps.add_parser("measure")
    preparing.add_argument("clmigrate", type=Path)
    measuring.add_argument("--mib", type=int, default=512, help="of input, and as much of output")
    measuring.add_argument("--runs", type=int, default=3)
    measuring.add_argument("--rounds", type=int, default=11, help="launches of each kernel in a run")
    measuring.add_argument("--elements", nargs="+", choices=list(SIZES), default=list(SIZES))
    for step in (preparing, measuring):
        step.add_argument("folder", type=Path)
    options = parser.parse_args()
    if options.step == "prepare":
        prepare(options.clmigrate, options.folder)
        return
    device, results = time_kernels(options.folder, options.elements, options.mib, options.runs, options.rounds)
    print(device)
    for variant in ("fast", "chosen"):
        print_aligned(results, options.elements, variant)
    print_misaligned(results)


if __name__ == "__main__":
    main()
