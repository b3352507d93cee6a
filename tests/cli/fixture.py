"""A small OpenCL program, and a scratch tree in which to run the tool on it."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLMIGRATE_BUILD", REPOSITORY / "build"))
TOOL = BUILD / "clmigrate"

KERNEL = """\
/* Doubles each element. */
__kernel void scale(__global int *data)
{
    data[get_global_id(0)] *= 2;
}
"""

HOST = """\
/* Doubles 8 of 64 numbers, from the one that the argument names. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cl_int status)
{
    if (status != CL_SUCCESS)
        exit(3);
}

static void scale_tile(cl_command_queue queue, cl_kernel kernel, cl_mem whole, size_t first)
{
    cl_int status;
    size_t count = 8;
    cl_buffer_region region = {first * sizeof(int), count * sizeof(int)};
    cl_mem tile = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &tile));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
    check(clFinish(queue));
    clReleaseMemObject(tile);
}

int main(int argc, char **argv)
{
    static char text[4096];
    const char *source = text;
    FILE *file = fopen("scale.cl", "rb");
    if (argc != 2 || !file || !fread(text, 1, sizeof text - 1, file))
        return 2;
    int numbers[64], first = atoi(argv[1]);
    for (int i = 0; i < 64; i++)
        numbers[i] = i;

    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_mem whole = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    scale_tile(queue, kernel, whole, first);
    check(clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    for (int i = 0; i < 64; i++)
        if (numbers[i] != (i >= first && i < first + 8 ? 2 * i : i))
            return 1;
    return 0;
}
"""

SITE = "    cl_mem tile = clCreateSubBuffer("
SITE_LINE = HOST[:HOST.index(SITE)].count("\n") + 1

PROGRAM = {"host.c": HOST, "scale.cl": KERNEL}

# A __constant parameter takes no offset, so this program's site is kept.
KEPT_PROGRAM = {"host.c": HOST, "scale.cl": "__kernel void scale(__constant int *data)\n{\n    (void)data[0];\n}\n"}


def second_program(folder):
    """The same program with a kernel of another name, so that it makes a group of its own."""
    return {f"{folder}/{name.replace('scale', 'grow')}": text.replace("scale", "grow") for name, text in PROGRAM.items()}


class TreeTest(unittest.TestCase):
    """Each test gets an empty folder, self.tree, in which commands run."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "NO_COLOR", "PRE_COMMIT"))}
        self.environment.update(XDG_CACHE_HOME=str(self.home / "cache"), GIT_CONFIG_GLOBAL=os.devnull)
        self.new_tree()

    def new_tree(self, files=None):
        self.tree = Path(tempfile.mkdtemp(dir=self.home))
        self.write(files or {})

    def write(self, files):
        for name, text in files.items():
            path = self.tree / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self.tree / name).read_bytes().decode()

    def snapshot(self):
        return {str(path.relative_to(self.tree)): path.read_bytes()
                for path in self.tree.rglob("*") if path.is_file() and ".git" not in path.parts}

    def run_command(self, *command, status=0, cwd=".", env=None, **options):
        done = subprocess.run([str(word) for word in command], cwd=self.tree / cwd, env={**self.environment, **(env or {})},
                              capture_output=True, timeout=800, check=False, **options)
        done.bytes = done.stdout
        done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def clmigrate(self, *arguments, **options):
        return self.run_command(TOOL, *arguments, **options)

    def git(self, *arguments, **options):
        return self.run_command("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments, **options)

    def report(self, *arguments, **options):
        """What --check finds, as JSON."""
        done = self.clmigrate("--check", "--format=json", *(arguments or ["."]), status=None, **options)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def assert_sites(self, *arguments, migrated=0, guarded=0, kept=0, suppressed=0, **options):
        report = self.report(*arguments, **options)
        self.assertEqual(report["sites"], {"migrated": migrated, "guarded": guarded, "kept": kept, "suppressed": suppressed},
                         report["findings"])
        return report

    def assert_migrated(self, host="host.c", kernel="scale.cl"):
        self.assertNotIn(b"clCreateSubBuffer", (self.tree / host).read_bytes())
        self.assertIn(b"data_offset", (self.tree / kernel).read_bytes())
