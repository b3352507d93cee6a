"""The signature gate: what holds a kernel's signature back, and what must not."""
import base64
import json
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

    def assert_needs_twins(self, files):
        self.assert_passes(files)
        self.assertIn("clmSetKernelArg", self.read("host.c"))


class OtherHosts(GateTest):
    def test_another_language(self):
        self.assert_stops({"bench.py": PYTHON}, r"bench\.py may launch the kernel `scale`.*\[kept-signature\]")
        self.assert_stops({"bench": "#!/usr/bin/env python3\n" + PYTHON}, "bench may launch")
        self.assert_stops({"src/main.rs": 'use ocl::ProQue;\nlet k = q.kernel_builder("scale");\n'}, r"main\.rs may launch")

    def test_a_kernel_with_a_long_name(self):
        name = "scale" + "_x" * 80
        self.assert_stops({"host.c": HOST.replace('"scale"', f'"{name}"'), "scale.cl": KERNEL.replace("scale", name),
                           "bench.py": PYTHON.replace("scale", name)}, r"bench\.py may launch")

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

    def test_an_excluded_kernel_that_calls_it(self):
        caller = '#include "../scale.cl"\nkernel void twice(global int *a) { scale(a); scale(a); }\n'
        self.assert_stops({**EXCLUDE, "other/twice.cl": caller}, r"twice\.cl may launch")

    def test_a_template_of_a_host(self):
        self.assert_stops({"bench.c.in": LAUNCHER}, r"bench\.c\.in may launch")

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
    def test_a_twin_hides_the_offsets_from_the_number_of_arguments(self):
        for code in ("{}", "#ifdef _WIN32\n{}\n#endif"):
            self.assert_needs_twins(host_with(code.format("clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, 4, text, NULL);")))
            self.assertIn("clmGetKernelInfo", self.read("host.c"))

    def test_a_question_that_no_twin_would_get(self):
        self.assert_stops(host_with("cl_kernel_info what = CL_KERNEL_NUM_ARGS; clGetKernelInfo(kernel, what, 4, text, NULL);"), "number of arguments")

    def test_the_names_of_arguments(self):
        self.assert_stops(host_with("clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 64, text, NULL);"), "asks about the arguments")

    def test_an_index_past_the_last(self):
        self.assert_stops(host_with("clSetKernelArg(kernel, 1, sizeof first, &first);"), "past the last one")
        self.assert_passes(host_with("if (first > 64) check(clSetKernelArg(kernel, 1, sizeof first, &first));"))

    def test_a_mutable_command(self):
        self.assert_stops(host_with("#ifdef _WIN32\ncl_mutable_dispatch_arg_khr change = {0};\n#endif"), "mutable command")
        self.assert_stops(host_with("#if 0\ncl_mutable_dispatch_arg_khr old;\n#endif\n"
                                    "#ifdef _WIN32\ncl_mutable_dispatch_arg_khr change = {0};\n#endif"), "mutable command")

    def test_other_questions_stop_nothing(self):
        self.assert_passes(host_with("clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 64, text, NULL);\n"
                                     "clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, 8, text, NULL);\n"
                                     "switch (first) { case CL_KERNEL_NUM_ARGS: puts(\"count\"); }"))

    def test_a_table_of_queries_that_is_never_read(self):
        host = host_with("clGetKernelInfo(kernel, first ? CL_KERNEL_FUNCTION_NAME : CL_KERNEL_PROGRAM, 64, text, NULL);")["host.c"]
        self.assert_passes({"host.c": host + "const cl_kernel_info queries[] = {CL_KERNEL_PROGRAM, CL_KERNEL_NUM_ARGS, 0};\n"})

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


class Loaders(GateTest):
    def loading(self, code, size=4096):
        host = HOST.replace("text[4096]", f"text[{size}]").replace(" || !fread(text, 1, sizeof text - 1, file))\n        return 2;\n",
                                                                   f")\n        return 2;\n{code}\n")
        return {"host.c": "#include <string.h>\n" + host}

    def test_by_character_into_an_array(self):
        code = "for (int c, n = 0; (c = fgetc(file)) != EOF;) text[n++] = c;"
        self.assert_stops(self.loading(code, len(KERNEL) + 20), "might not fit")
        self.assert_passes(self.loading(code + " char log[128]; puts(log);"))

    def test_by_line_into_an_array(self):
        code = "char line[128]; while (fgets(line, sizeof line, file)) strcat(text, line);"
        self.assert_stops(self.loading(code, len(KERNEL) + 20), "might not fit")
        self.assert_passes(self.loading(code))

    def test_a_line_that_would_be_broken(self):
        code = 'char line[48]; while (fgets(line, sizeof line, file)) strcat(strcat(text, line), "\\n");'
        self.assert_stops(self.loading(code), "longer line")

    def test_an_array_of_lines(self):
        code = "char *lines[5], line[256]; for (int n = 0; fgets(line, sizeof line, file);) lines[n++] = strdup(line);"
        self.assert_stops(self.loading(code), "might not fit")

    def test_two_files_in_one_array(self):
        code = ('size_t n = fread(text, 1, sizeof text - 1, fopen("common.cl", "rb"));\n'
                "fread(text + n, 1, sizeof text - 1 - n, file);")
        self.assert_stops({**self.loading(code, 1000 + len(KERNEL) + 20), "common.cl": "/*" + " " * 995 + "*/\n"}, "might not fit")

    def test_joined_lines_get_no_directive(self):
        code = 'char line[256]; while (fgets(line, sizeof line, file)) strncat(text, line, strcspn(line, "\\n"));'
        self.assert_passes({**self.loading(code), "scale.cl": KERNEL.replace("int *", "int8 *")})
        self.assertNotIn("#", self.read("scale.cl"))

    def test_a_kernel_under_a_header_s_ending(self):
        self.new_tree({"host.c": HOST.replace("scale.cl", "scale.inl"), "scale.inl": KERNEL})
        self.clmigrate(".")
        self.assert_migrated(kernel="scale.inl")

    def test_a_format_whose_kernel_is_named_by_an_argument(self):
        stamp = f'static void stamp(char *to, const char *name) {{ snprintf(to, 4096, {json.dumps(KERNEL.replace("scale", "%s"))}, name); }}\n'
        host = self.loading('stamp(text, "scale");')["host.c"].replace("int main", stamp + "int main")
        self.new_tree({"host.c": host})
        self.clmigrate(".")
        self.assert_migrated(kernel="host.c")
        self.new_tree({"host.c": host.replace('stamp(text, "scale")', "stamp(text, argv[0])")})
        self.clmigrate(".", status=1)
        self.assertNotIn("data_offset", self.read("host.c"))

    def test_a_file_that_the_user_may_give(self):
        self.assert_needs_twins({"host.c": HOST.replace('"scale.cl"', 'argc > 2 ? argv[2] : "scale.cl"')})
        self.assert_needs_twins({"host.c": HOST.replace('"scale.cl"', 'getenv("KERNELS")')})


class SharedText(GateTest):
    def preprocessed(self, name):
        return "".join(self.run_command("cc", "-E", "-P", "-x", "c", name).stdout.split())

    def assert_others_see_no_change(self, files, name="scale.cl"):
        self.new_tree({**PROGRAM, **files})
        before = self.preprocessed(name)
        self.clmigrate(".")
        self.assertEqual(self.preprocessed(name), before)
        self.assertEqual(json.loads(self.clmigrate("abi", ".").stdout)["kernels"][0]["arguments"], 2)
        self.clmigrate("--check", ".")

    def test_an_excluded_test_that_compiles_the_kernel(self):
        self.assert_others_see_no_change({**EXCLUDE, "other/test.c": '#define __kernel\n#include "../scale.cl"\n'})

    def test_macros_from_headers_that_the_build_puts_first(self):
        self.assert_others_see_no_change({
            "portable.h": "#ifdef __CUDACC__\n#define KERNEL(NAME) __global__ void NAME\n#define OUT(T, NAME) T *NAME\n#else\n"
                          "#define KERNEL(NAME) kernel void NAME\n#define OUT(T, NAME) global T *restrict NAME\n#endif\n",
            "define_scale.h": "#define ARGUMENTS(T) OUT(T, data)\n"
                              "#define SCALE(NAME, T) KERNEL(NAME)(ARGUMENTS(T)) \\\n{ \\\n    data[0] *= 2; \\\n}\n",
            "scale.cl": "SCALE(scale, int)\n",
            "scale.cu": '#define __CUDACC__\n#include "portable.h"\n#include "define_scale.h"\n#include "scale.cl"\n'}, "scale.cu")
        self.assertEqual([name for name, text in self.snapshot().items() if b"#define CLM_ALSO" in text], ["portable.h"])


class Copies(GateTest):
    def test_two_programs_in_one_folder(self):
        other = HOST.replace("scale.cl", "other.cl").replace("cl_mem tile = clCreateSubBuffer(", "cl_mem tile = whole; //")
        self.assert_passes({"other.c": other, "other.cl": KERNEL})
        self.assertEqual((self.read("other.c"), self.read("other.cl")), (other, KERNEL))

    def test_a_generated_header_that_is_out_of_date(self):
        host = HOST.replace("<stdio.h>", '<stdio.h>\n#include "text.h"').replace("source = text", "source = TEXT").replace("scale.cl", "log")
        self.new_tree({"host.c": host, "text.h": f"static const char *TEXT = {json.dumps(KERNEL)};\n",
                       "scale.cl": KERNEL.replace("*data)", "*data, ulong row_offset)")})
        for _ in range(2):
            self.assertRegex(self.clmigrate(".", status=1).stdout, r"copies of kernel `scale` differ.*\[kernel-drift\]")
        self.assertIn("data_offset", self.read("scale.cl"))
        self.assertIn("data_offset", self.read("text.h"))


class Names(GateTest):
    def test_a_new_name_meets_no_build_option(self):
        self.new_tree({**PROGRAM, "host.c": HOST.replace('&device, "", NULL', '&device, "-Ddata_offset=%d", NULL')})
        self.clmigrate(".")
        self.assertIn("data_base_offset", self.read("scale.cl"))

    def test_a_kernel_that_is_named_by_an_option(self):
        host = HOST.replace('&device, "", NULL', '&device, "-DENTRY=%s", NULL').replace('program, "scale"', "program, argv[0]")
        self.assert_stops({"host.c": host, "scale.cl": KERNEL.replace("scale", "ENTRY")}, "name is chosen at run time")

    def test_a_kernel_that_is_named_by_a_replacement(self):
        host = HOST.replace("    cl_program", '    void replace(char *, const char *, const char *);\n    replace(text, "ENTRY", argv[0]);\n    cl_program')
        self.assert_stops({"host.c": host.replace('program, "scale"', "program, argv[0]"), "scale.cl": KERNEL.replace("scale", "ENTRY")},
                          "name is chosen at run time")

    def test_offsets_for_a_kernel_in_a_script(self):
        self.new_tree({"own.py": f'SOURCE = """{KERNEL}"""\n{PYTHON}', ".clmigrate.yaml": "offsets: {kernel: scale}\n"})
        self.assertRegex(self.clmigrate(".", status=1).stdout, r"own\.py:2:15: .*`offsets` names kernel `scale`")


if __name__ == "__main__":
    unittest.main()
