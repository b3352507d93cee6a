#!/usr/bin/env python3
"""The bandwidth of migrated kernels against the originals, for every element type and width.

    run.py prepare CLMIGRATE FOLDER    writes the kernels and migrates them with each --vectors setting
    run.py measure FOLDER [--mib N]    times them on the first OpenCL device; needs no clmigrate

Every figure is also left in FOLDER/results.tsv.
"""
import argparse
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOST = HERE.parents[1] / "tests/vectors/host.c"
SIZES = {"char": 1, "uchar": 1, "short": 2, "ushort": 2, "int": 4, "uint": 4, "float": 4, "long": 8, "ulong": 8,
         "double": 8}
WIDTHS = [2, 3, 4, 8, 16]
VARIANTS = ["original", "fast", "vload"]
ROW = 1024
NEIGHBOURS = {"stream": [0], "stencil": [0, ROW - 1, ROW, ROW + 1, 2 * ROW]}
MISALIGNED = [("uchar16", 1), ("uchar16", 2), ("uchar16", 3), ("uchar16", 4), ("ushort8", 2), ("ushort8", 4),
              ("float4", 4), ("float8", 4), ("float16", 4), ("double4", 8)]

# GB/s by kernel, byte offset and variant.
Results = dict[tuple[str, int, str], float]


def kernel_text(kind: str, scalar: str, width: int) -> str:
    vector = f"{scalar}{width}"
    loads = "".join(f"    sum += ((__global const {vector} *)in)[i + {distance}];\n" for distance in NEIGHBOURS[kind])
    return (f"__kernel void {kind}_{vector}(__global const {scalar} *in, __global {scalar} *out)\n{{\n"
            f"    const size_t i = get_global_id(0);\n    {vector} sum = 1;\n{loads}"
            f"    ((__global {vector} *)out)[i] = sum;\n}}\n")


def prepare(tool: Path, folder: Path) -> None:
    for scalar in SIZES:
        kernels = [kernel_text(kind, scalar, width) for kind in NEIGHBOURS for width in WIDTHS]
        pragma = ["#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"] if scalar == "double" else []
        for variant in VARIANTS:
            tree = folder / scalar / variant
            tree.mkdir(parents=True)
            shutil.copy(HOST, tree)
            (tree / ".clmigrate.yaml").touch()
            (tree / "kernels.cl").write_text("\n".join(pragma + kernels))
            if variant != "original":
                subprocess.run([tool.resolve(), f"--vectors={variant}", "."], cwd=tree, check=True, capture_output=True)


def time_kernels(folder: Path, scalars: list[str], mib: int) -> tuple[str, Results]:
    program = folder.resolve() / "measure"
    subprocess.run(["cc", "-O2", HERE / "measure.c", "-o", program, "-lOpenCL"], check=True)

    def run(scalar: str, size: int) -> list[str]:
        command = [str(program), str(size), str(SIZES[scalar]), *(f"{variant}/kernels.cl" for variant in VARIANTS)]
        return subprocess.check_output(command, cwd=folder / scalar, text=True).splitlines()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        device = list(pool.map(lambda scalar: run(scalar, 0), scalars))[0][0]
    rows = [row for scalar in scalars for row in run(scalar, mib)[1:]]
    (folder / "results.tsv").write_text("".join(row + "\n" for row in rows))
    fields = (row.split("\t") for row in rows)
    return device, {(kernel, int(offset), path.split("/")[0]): float(speed) for path, kernel, offset, speed in fields}


def ratios(results: Results, vector: str, offset: int, base: str) -> str:
    kernels = [f"{kind}_{vector}" for kind in NEIGHBOURS]
    return " / ".join(f"{results[name, offset, 'fast'] / results[name, offset, base]:.2f}" for name in kernels)


def print_aligned(results: Results, scalars: list[str]) -> None:
    print("\nAt an aligned offset, as a share of the original's bandwidth: stream / stencil\n")
    print("| element | " + " | ".join(map(str, WIDTHS)) + " |\n|---" + "|---" * len(WIDTHS) + "|")
    for scalar in scalars:
        cells = [ratios(results, f"{scalar}{width}", 0, "original") for width in WIDTHS]
        print(f"| {scalar} | " + " | ".join(cells) + " |")


def print_misaligned(results: Results) -> None:
    print("\nAt a misaligned offset: stream / stencil\n")
    print("| type | offset | times plain vloadN | share of the original |\n|---|---|---|---|")
    for vector, offset in MISALIGNED:
        if (f"stream_{vector}", offset, "fast") not in results:
            continue
        cells = [ratios(results, vector, offset, base) for base in ("vload", "original")]
        print(f"| {vector} | {offset} | " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    steps = parser.add_subparsers(dest="step", required=True)
    preparing, measuring = steps.add_parser("prepare"), steps.add_parser("measure")
    preparing.add_argument("clmigrate", type=Path)
    measuring.add_argument("--mib", type=int, default=512, help="of input, and as much of output")
    measuring.add_argument("--elements", nargs="+", choices=list(SIZES), default=list(SIZES))
    for step in (preparing, measuring):
        step.add_argument("folder", type=Path)
    options = parser.parse_args()
    if options.step == "prepare":
        prepare(options.clmigrate, options.folder)
        return
    device, results = time_kernels(options.folder, options.elements, options.mib)
    print(device)
    print_aligned(results, options.elements)
    print_misaligned(results)


if __name__ == "__main__":
    main()
