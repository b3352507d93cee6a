#!/usr/bin/env python3
"""Migrates seeded kernels, runs them at many offsets, and compares every byte with a scalar reference.

    run.py CLMIGRATE [--seed N] [--programs N] [--kernels N] [--own-offsets] [--oclgrind] [--keep FOLDER]
    run.py --replay FOLDER        runs what --keep left, on a machine that needs no clmigrate
"""
import argparse
import json
import os
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

sys.dont_write_bytecode = True
from kernels import FORMATS, ITEMS, generate  # noqa: E402

ACCESSES = 6
MARGIN = 256
VERSIONS = ["CL1.1", "CL1.2", "CL2.0", "CL3.0", "CLC++"]
NVIDIA = "-D__NV_CL_C_VERSION=120"


class Failure(Exception):
    pass


def call(command, folder, **environment):
    done = subprocess.run(command, cwd=folder, env={**os.environ, **environment}, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode:
        raise Failure(f"{' '.join(map(str, command))}: exit {done.returncode}\n{done.stdout[-3000:]}")
    return done.stdout


def pack(kernel, vectors, parent, origin):
    """Puts the vectors into a parent's bytes. The padding of 3-vectors keeps what it held."""
    parent = bytearray(parent)
    for number, lanes in enumerate(vectors):
        at = origin + number * kernel.stride * kernel.element
        struct.pack_into(f"={kernel.width}{FORMATS[kernel.scalar]}", parent, at, *lanes)
    return parent


def make_launch(kernel, origins, random):
    """Gives the launch's line, its input, and the bytes that the first parent must then hold."""
    count = ACCESSES * ITEMS
    size = count * kernel.stride * kernel.element
    to, source = ([[kernel.value(random) for _ in range(kernel.width)] for _ in range(count)] for _ in range(2))
    filler = random.randbytes(size + 2 * MARGIN)
    given = pack(kernel, to, filler, origins[0]) + pack(kernel, source, filler, origins[1])
    for slot, reference in enumerate(kernel.references):
        own = slice(slot * ITEMS, (slot + 1) * ITEMS)
        part = to[own]
        for item in range(ITEMS):
            reference(part, source[own], item)
        to[own] = part
    line = f"{kernel.name} {ITEMS} {origins[0]} {origins[1]} {size} {len(filler)}\n"
    return line, given, pack(kernel, to, filler, origins[0])


def with_own_offsets(host):
    """The host passes the parents and the origins, and has no sub-buffer."""
    start, end = host.index("        cl_buffer_region region"), host.index("        check(clSetKernelArg(kernel, i,")
    return (host[:start] + "        const cl_ulong start = launch.origins[i];\n"
            "        check(clSetKernelArg(kernel, 2 + i, sizeof start, &start), launch.name);\n"
            "        clRetainMemObject(slices[i] = parents[i]);\n" + host[end:])


def write_program(folder, seed, options):
    random = Random(seed)
    is_version_2 = seed % 4 == 2 and not options.oclgrind
    kernels = generate(random, options.kernels, ACCESSES, options.oclgrind, options.own_offsets, is_version_2)
    launches = []
    for kernel in kernels:
        skews = list(range(0, 16 + kernel.step, kernel.step))
        others = [0] + random.sample(skews[1:], len(skews) - 1)
        launches += [make_launch(kernel, (MARGIN // 2 + a, MARGIN // 2 + b), random) for a, b in zip(skews, others)]
    folder.mkdir(parents=True)
    macros = ['#define OPTIONS "-cl-std=CL2.0"\n'] * is_version_2
    host = Path(__file__).with_name("host.c").read_text()
    (folder / "host.c").write_text("".join(macros) + (with_own_offsets(host) if options.own_offsets else host))
    texts = ["#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", *(kernel.text() for kernel in kernels)]
    (folder / "kernels.cl").write_text("\n".join(texts))
    (folder / ".clmigrate.yaml").touch()
    (folder / "launches.txt").write_text("".join(launch[0] for launch in launches))
    (folder / "input.bin").write_bytes(b"".join(launch[1] for launch in launches))
    (folder / "expected.bin").write_bytes(b"".join(launch[2] for launch in launches))
    (folder / "padded.json").write_text(json.dumps({k.name: k.element for k in kernels if k.width == 3}))


def compile_versions(folder):
    """The language versions under which clang takes the kernels, with the code for NVIDIA's compiler and without."""
    command = ["clang-19", "-x", "cl", "-target", "spir64", "-fsyntax-only", "-Werror", "kernels.cl"]
    builds = [[f"-cl-std={version}", *vendor] for version in VERSIONS for vendor in ([], [NVIDIA])]
    return {" ".join(flags) for flags in builds
            if subprocess.run(command + flags, cwd=folder, capture_output=True, check=False).returncode == 0}


def migrate(tool, folder, seed, options):
    command = [tool, f"--vectors={'vload' if seed % 4 == 0 else 'fast'}", *["--accesses=all"] * options.own_offsets, "."]
    cache = str(folder.parent / "cache")
    versions = compile_versions(folder)
    call(command, folder, XDG_CACHE_HOME=cache)
    call([*command, "--check"], folder, XDG_CACHE_HOME=cache)
    if (folder / "kernels.cl").read_text().count("const ulong to_offset") != options.kernels * (not options.own_offsets):
        raise Failure("not every kernel has the offsets that it should")
    if "-cl-std=CL1.1" not in versions:
        raise Failure("clang does not take the original")
    lost = versions - compile_versions(folder)
    if lost:
        raise Failure(f"it no longer builds with {sorted(lost)}")


def compare(folder):
    got, expected = ((folder / name).read_bytes() for name in ("output.bin", "expected.bin"))
    padded = json.loads((folder / "padded.json").read_text())
    start = 0
    lines = (folder / "launches.txt").read_text().splitlines()
    for name, _, origin, _, size, parent_size in ([words[0], *map(int, words[1:])] for words in map(str.split, lines)):
        for at in range(parent_size):
            is_padding = name in padded and 0 <= at - origin < size and (at - origin) // padded[name] % 4 == 3
            if got[start + at] != expected[start + at] and not is_padding:
                access = (at - origin) * ACCESSES // size
                where = f"access {access}" if 0 <= access < ACCESSES else "outside the region"
                raise Failure(f"{name} at origin {origin}: byte {at - origin} differs ({where})")
        start += parent_size
    return len(lines)


def execute(folder, oclgrind):
    call(["cc", "host.c", "-o", "host", "-lOpenCL"], folder)
    log = folder / "oclgrind.log"
    said = call(["oclgrind", "--data-races", "--log", log, "./host"] if oclgrind else ["./host"], folder)
    if oclgrind and log.read_text().strip():
        raise Failure(log.read_text()[:3000])
    return f"{compare(folder)} launches agree on {said.strip().splitlines()[-1]}"


def check(folder, options, seed=None):
    try:
        if seed is not None:
            write_program(folder, seed, options)
            migrate(options.clmigrate.resolve(), folder, seed, options)
            if options.as_nvidia:
                (folder / "kernels.cl").write_text("#define __NV_CL_C_VERSION\n" + (folder / "kernels.cl").read_text())
        print(f"ok   {folder.name}: {execute(folder, options.oclgrind)}", flush=True)
    except Failure as failure:
        print(f"FAIL {folder.name}: {failure}", flush=True)
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("clmigrate", type=Path, nargs="?")
    what.add_argument("--replay", type=Path)
    parser.add_argument("--seed", type=int, default=1,
                        help="of the first program; of four, one uses --vectors=vload and one OpenCL C 2.0")
    parser.add_argument("--programs", type=int, default=1)
    parser.add_argument("--kernels", type=int, default=50, help="in each program; 50 cover every type")
    parser.add_argument("--own-offsets", action="store_true", help="no sub-buffers, and --accesses=all")
    parser.add_argument("--as-nvidia", action="store_true", help="run the code that is meant for NVIDIA's compiler")
    parser.add_argument("--oclgrind", action="store_true")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        if options.replay:
            results = pool.map(lambda folder: check(folder, options), sorted(options.replay.resolve().glob("seed-*")))
        else:
            root = (options.keep or Path(scratch)).resolve()
            seeds = range(options.seed, options.seed + options.programs)
            results = pool.map(lambda seed: check(root / f"seed-{seed}", options, seed), seeds)
        results = list(results)
    sys.exit(not results or not all(results))


if __name__ == "__main__":
    main()
