"""How the time grows with one thing in a program, from a size to ten times that size."""

from collections.abc import Callable
from pathlib import Path

from measuring import measure, row
from trees import write

HEADING = ("ten times as many", "from", "clmigrate", "baseline")

KERNEL = "__kernel void bump(__global int *data)\n{\n    size_t i = get_global_id(0);\n    data[i]++;\n@}\n"

HOST = """\
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static const size_t items = 16;

$functions
int main(int count, char **words)
{
    static char text[1 << 20];
    const char *source = text;
    fread(text, 1, sizeof text - 1, fopen("bump.cl", "r"));
    cl_device_id device;
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, words[1], NULL, NULL);
    kernel = clCreateKernel(program, "bump", NULL);
    cl_mem whole = clCreateBuffer(context, 0, 1 << 20, NULL, NULL);
$statements}
"""

LAUNCH = """\
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &$buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
"""

SITE = """\
    cl_buffer_region region_@ = {(count + @) * sizeof(int), 64};
    cl_mem part_@ = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region_@, NULL);
""" + LAUNCH.replace("$buffer", "part_@") + "    clReleaseMemObject(part_@);\n"

UNMAP = """\
    cl_mem data = clCreateBuffer(context, 0, 64, NULL, NULL);
    int *values = clEnqueueMapBuffer(queue, data, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
    values[0] = count + @;
    clEnqueueUnmapMemObject(queue, data, values, 0, NULL, NULL);
""" + LAUNCH.replace("$buffer", "data") + "    clReleaseMemObject(data);\n"

BRANCH = "#if MODE == @\n    data[i] += @;\n#endif\n"


def repeated(text: str, count: int) -> str:
    return "".join(text.replace("@", str(number)) for number in range(count))


def program(statements: str, functions: str = "", branches: str = "") -> dict[str, str]:
    return {"main.c": HOST.replace("$functions", functions).replace("$statements", statements),
            "bump.cl": KERNEL.replace("@", branches)}


def in_functions(body: str, count: int) -> dict[str, str]:
    function = "static void step_@(cl_mem whole, int count)\n{\n" + body + "}\n\n"
    return program(repeated("    step_@(whole, count);\n", count), repeated(function, count))


# What grows, its smaller count, and the files for a count.
AXES: list[tuple[str, int, Callable[[int], dict[str, str]]]] = [
    ("sites in one function", 20, lambda count: program(repeated(SITE, count))),
    ("sites, each in its own function", 40, lambda count: in_functions(SITE, count)),
    ("setters in one function", 50, lambda count: program(repeated(SITE, 1) + repeated(LAUNCH.replace("$buffer", "whole"), count))),
    ("unmaps", 60, lambda count: in_functions(UNMAP, count)),
    ("`#if`s in a kernel", 50, lambda count: program(repeated(SITE, 1), branches=repeated(BRANCH, count))),
]


def cost_of(tool: Path, files: dict[str, str], tree: Path) -> float:
    for name, text in files.items():
        write(tree / name, text)
    return measure([str(tool), "--check", "--no-cache", "-j1", "."], tree, tree).cpu


def measure_growth(clmigrate: Path, baseline: Path | None, scratch: Path) -> None:
    for name, count, files in AXES:
        cells = []
        for tool in (clmigrate, baseline) if baseline else (clmigrate,):
            small, large = (cost_of(tool, files(size), scratch / "growth") for size in (count, 10 * count))
            cells.append(f"{small:.2f} to {large:.2f} s: {large / small:.1f} times")
        row(name, str(count), *cells)
