"""The signature gate: what holds a kernel's signature back, and what must not."""
import base64
import unittest

from fixture import HOST, KERNEL, PROGRAM, TreeTest

PYTHON = "import pyopencl as cl\nprogram.scale(queue, (8,), None, data)\n"
LAUNCHER = """\
#include <CL/cl.h>
void bench(cl_program program, cl_mem whole)
{
    clSetKernelArg(clCreateKernel(program, "scale", NULL), 0, sizeof whole, &whole);
}
"""
CREATION = '    cl_kernel kernel = clCreateKernel(program, "scale", NULL);\n'
EXCLUDE = {".clmigrate.yaml": "exclude: other/\n"}


def host_with(code):
    return {"host.c": HOST.replace(CREATION, CREATION + code + "\n")}


class GateTest(TreeTest):
    def assert_stops(self, files, says):
        self.new_tree({**PROGRAM, **files})
        done = self.clmigrate(".", status=1)
        self.assertRegex(done.stdout, says)
        self.assertEqual(self.read("scale.cl"), files.get("scale.cl", KERNEL))

    def assert_passes(self, files):
        self.new_tree({**PROGRAM, **files})
        self.clmigrate(".")
        self.assert_migrated()


class OtherHosts(GateTest):
    def test_another_language(self):
        self.assert_stops({"bench.py": PYTHON}, r"bench\.py may launch the kernel `scale`.*\[kept-signature\]")
        self.assert_stops({"bench": "#!/usr/bin/env python3\n" + PYTHON}, "bench may launch")
        self.assert_stops({"src/main.rs": 'use ocl::ProQue;\nlet k = q.kernel_builder("scale");\n'}, r"main\.rs may launch")

    def test_the_word_offset_vouches_for_nothing(self):
        self.assert_stops({"bench.py": PYTHON + "offset = 0\n"}, "kept-signature")
        self.assert_passes({"bench.py": PYTHON, ".clmigrate.yaml": "vouch: '*.py'\n"})

    def test_a_host_that_names_only_the_file(self):
        self.assert_stops({"all.py": "import pyopencl\nfor k in build('scale.cl').all_kernels():\n    k(q)\n"}, r"all\.py")

    def test_the_name_and_the_launch_in_two_files(self):
        self.assert_stops({"runner.py": "import pyopencl\n", "bench.py": "from runner import run\nrun('scale')\n"}, r"bench\.py")

    def test_an_excluded_host(self):
        self.assert_stops({**EXCLUDE, "other/bench.c": LAUNCHER}, r"bench\.c may launch the kernel `scale`, and is excluded")

    def test_an_excluded_host_that_takes_the_kernel_from_a_header(self):
        self.assert_stops({**EXCLUDE, "app.h": "extern cl_kernel current;\n",
                           "host.c": HOST.replace("<stdio.h>", '<stdio.h>\n#include "app.h"'),
                           "other/bench.c": '#include "../app.h"\nvoid f(cl_mem m) { clSetKernelArg(current, 0, 8, &m); }\n'},
                          r"bench\.c may launch")

    def test_prose_and_unrelated_files_stop_nothing(self):
        self.assert_passes({**EXCLUDE, "README.md": f"```python\n{PYTHON}```\n", "NOTES": PYTHON,
                            "plot.py": "axes.scale(2)\nlabel = 'scale'\n",
                            "probe.py": "import pyopencl\n# program.scale(queue, ...) is in 'scale.cl'\nscale = 2\n",
                            "other/blur.c": LAUNCHER.replace("scale", "blur") + '/* as "scale" */\nint scale(void);\n'})

    def test_a_namesake_of_its_own_stops_nothing(self):
        self.assert_passes({**EXCLUDE, "own.py": f'SOURCE = """{KERNEL}"""\n{PYTHON}',
                            "other/bench.c": LAUNCHER + 'const char *file = "scale.cl";\n', "other/scale.cl": KERNEL})


class UnparsedHosts(GateTest):
    def test_a_program_whose_header_is_not_found(self):
        program = LAUNCHER.replace("CL/cl.h", "vendor_sdk.h") + "int main(void) { return 0; }\n"
        self.assert_stops({"bench.c": program}, r"bench\.c may launch the kernel `scale`, and does not parse: .*vendor_sdk")

    def test_code_that_is_switched_off_stops_nothing(self):
        self.assert_passes({"old.c": f"#if 0\n{LAUNCHER}#endif\nint main(void) {{ return 0; }}\n"})


class Reflection(GateTest):
    def test_the_number_of_arguments(self):
        self.assert_stops(host_with("cl_uint n; clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof n, &n, NULL);"), "number of arguments")
        self.assert_stops(host_with("#ifdef _WIN32\nclGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, 4, text, NULL);\n#endif"), "number of arguments")

    def test_the_names_of_arguments(self):
        self.assert_stops(host_with("clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 64, text, NULL);"), "asks about the arguments")

    def test_an_index_past_the_last(self):
        self.assert_stops(host_with("clSetKernelArg(kernel, 1, sizeof first, &first);"), "past the last one")

    def test_other_questions_stop_nothing(self):
        self.assert_passes(host_with("clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 64, text, NULL);\n"
                                     "clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, 8, text, NULL);\n"
                                     "switch (first) { case CL_KERNEL_NUM_ARGS: puts(\"count\"); }"))

    def test_a_closed_library_that_is_named_like_opencl(self):
        self.assert_stops(host_with("void clRunKernel(cl_kernel); clRunKernel(kernel);"), r"`clRunKernel`.*\[kept-library\]")


class EncodedCopies(GateTest):
    def test_hexadecimal_and_base64(self):
        for lead in ("", " ", "  "):
            lines = base64.encodebytes((lead + KERNEL).encode()).decode().split()
            literal = "\n".join(f'"{line}"' for line in lines)
            self.assert_stops({"packed.h": f"const char *packed = {literal};\n"}, r"packed\.h holds an encoded copy")
        self.assert_stops({"scale.hex": KERNEL.encode().hex().upper()}, r"scale\.hex holds an encoded copy")

    def test_another_kernel_stops_nothing(self):
        self.assert_passes({"other.hex": KERNEL.replace("scale", "rescale").encode().hex()})


class Names(GateTest):
    def test_a_new_name_meets_no_build_option(self):
        self.new_tree({**PROGRAM, "host.c": HOST.replace('&device, "", NULL', '&device, "-Ddata_offset=%d", NULL')})
        self.clmigrate(".")
        self.assertIn("data_base_offset", self.read("scale.cl"))

    def test_offsets_for_a_kernel_in_a_script(self):
        self.new_tree({"own.py": f'SOURCE = """{KERNEL}"""\n{PYTHON}', ".clmigrate.yaml": "offsets: {kernel: scale}\n"})
        self.assertRegex(self.clmigrate(".", status=1).stdout, r"own\.py:2:15: .*`offsets` names kernel `scale`")


if __name__ == "__main__":
    unittest.main()
