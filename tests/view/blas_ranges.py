#!/usr/bin/env python3
"""Finds the smallest slice that each routine of CLBlast accepts. After migration it must be the same, at an origin
that the driver accepts and at one that it refuses. Every program is built empty, so a call ends after its checks.

    blas_ranges.py CLMIGRATE
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VALUES = {"layout": "(CLBlastLayout)(101 + mode % 2)", "a_transpose": "(CLBlastTranspose)(111 + mode / 2 % 2)",
          "b_transpose": "(CLBlastTranspose)(111 + mode / 4)", "ab_transpose": "(CLBlastTranspose)(111 + mode / 4)",
          "side": "(CLBlastSide)(141 + mode / 4)", "triangle": "CLBlastTriangleUpper", "diagonal": "CLBlastDiagonalUnit",
          "m": "3", "n": "5", "k": "2", "kl": "1", "ku": "2", "batch_count": "3", "queue": "&queue", "event": "NULL",
          "offset": "2", "inc": "3", "ld": "7", "stride": "40"}
EMPTY_PROGRAMS = """#define _GNU_SOURCE
#include <dlfcn.h>
void *clCreateProgramWithSource(void *context, unsigned count, const char **texts, void *sizes, int *status)
{
    const char *text = "kernel void none(void) {}";
    return ((__typeof__(&clCreateProgramWithSource))dlsym(RTLD_NEXT, __func__))(context, 1, &text, 0, status);
}
"""
MAIN = """
int main(int argc, char **argv)
{
    size_t origin = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem whole = clCreateBuffer(context, 0, 8192, NULL, NULL), other = clCreateBuffer(context, 0, 8192, NULL, NULL);
    for (size_t which = 0; which < sizeof names / sizeof *names; which++) {
        for (int mode = 0; mode < 8; mode++) {
            int passed = call(which, mode, other, other);
            size_t least = 1, most = 2048;
            while (least < most) {
                cl_int status;
                cl_buffer_region region = {origin, (least + most) / 2};
                cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
                if (status != CL_SUCCESS)
                    return 1;
                status = call(which, mode, part, other);
                *(status == passed ? &most : &least) = region.size + (status != passed);
                clReleaseMemObject(part);
            }
            printf("%s %d: %zu\\n", names[which], mode, least);
        }
    }
    return 0;
}
"""


def calls():
    """One for each buffer of each routine that is listed with an offset, in a precision for which it exists."""
    table = (ROOT / "rewriter/facts/flow/library_routines.def").read_text()
    listed = re.findall(r"\w+", " ".join(re.findall(r'ROUTINES\("CLBlast", \d+, [1-9]\d*,([^)]*)', table)))
    header = subprocess.check_output(["cc", "-E", "-DCL_TARGET_OPENCL_VERSION=120", "-"], input="#include <clblast_c.h>", text=True)
    for name in listed:
        if not re.match("S|C(he|hb|hp|ger|dot)", name) or re.match("S(im2col|col2im|cnrm2|casum|csum)$", name):
            continue
        parameters = [text.split() for text in re.search(rf"CLBlast{name}\((.*?)\)", header, re.S)[1].split(",")]
        for buffer in [words[-1] for words in parameters if words[-1].endswith("_buffer")]:
            arguments = ["part" if words[-1] == buffer else "other" if words[-1].endswith("_buffer")
                         else "one" if "cl_float2" in words else VALUES.get(words[-1], VALUES.get(words[-1].split("_")[-1], "1"))
                         for words in parameters]
            yield f"{name} {buffer}", f"CLBlast{name}({', '.join(arguments)})"


def main():
    tool, found = Path(sys.argv[1]).absolute(), dict(calls())
    with tempfile.TemporaryDirectory() as scratch:
        def run(*words):
            return subprocess.run(words, cwd=tree, check=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout

        def build():
            run("cc", "-Wall", "-Wextra", "-Werror", "main.c", "../empty.c", "-Wno-unused-parameter", "-lclblast", "-lOpenCL", "-o", "../program")

        tree = Path(scratch) / "tree"
        tree.mkdir()
        (tree / "../empty.c").write_text(EMPTY_PROGRAMS)
        (tree / "main.c").write_text(
            (ROOT / "tests/golden/common/setup.h").read_text() + "#include <clblast_c.h>\nstatic cl_command_queue queue;\n"
            + "static const char *const names[] = {" + ", ".join(f'"{name}"' for name in found) + "};\n"
            + "static int call(size_t which, int mode, cl_mem part, cl_mem other)\n{\n    cl_float2 one = {{1, 0}};\n"
            + "".join(f"    if (which == {index})\n        return {text};\n" for index, text in enumerate(found.values()))
            + "    return 0;\n}\n" + MAIN)
        build()
        before = run("../program", "0").splitlines()
        assert sum(not line.endswith(": 1") for line in before) > 600, "the library checks too few ranges"
        run("env", f"XDG_CACHE_HOME={scratch}", tool, ".")
        assert (tree / "main.c").read_text().count("CLM_RANGE(") == len(found)
        build()
        for origin in "0", "8":
            after = run("../program", origin).splitlines()
            wrong = [f"{old}, now {new}" for old, new in zip(before, after, strict=True) if old != new and not old.endswith(": 1")]
            assert not wrong, f"at origin {origin}:\n" + "\n".join(wrong)
        print(len(before), "ranges agree")


if __name__ == "__main__":
    main()
