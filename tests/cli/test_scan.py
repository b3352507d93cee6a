"""Which files are read, and with which flags."""
import json
import os
import unittest

from fixture import HOST, KERNEL, PROGRAM, SITE, TreeTest, second_program

UNPARSED_SITE = "void f(void) { clCreateSubBuffer(); }\n"


def needing(header):
    """The host, with its site compiled only if the header is found."""
    return HOST.replace("#include <stdio.h>", f"#include <stdio.h>\n#include {header}").replace("cl_buffer_region", "region_type")


class Project(TreeTest):
    def files_with_sites(self, *arguments):
        return sorted(site["file"] for group in self.report(*arguments)["groups"] for site in group["sites"])

    def test_ignores_what_git_ignores(self):
        names = ["a.c", "build/b.c", "src/build/c.c", "src/d.gen.c", "src/keep.gen.c", "src/top.c", "top.c", "doc/x/y/e.c",
                 "doc/e.c", "src/own/f.c", "src/own/g.c", "#h.c", "local.c", "out/kept.c", "out/i.c", "j1.c", "jx.c"]
        self.write({name: UNPARSED_SITE for name in names})
        self.git("init", "-q")
        self.write({".gitignore": "build/\r\n*.gen.c \n!keep.gen.c\n/top.c\ndoc/**/e.c\n\\#h.c\nout/**\n!out/kept.c\nj[0-9].c",
                    "src/own/.gitignore": "*.c\n!g.c\n", ".git/info/exclude": "local.c\n"})
        listed = self.git("ls-files", "--others", "--exclude-standard", "*.c").stdout.split()
        self.assertEqual(len(listed), 6)
        self.assertEqual(self.files_with_sites(), listed)

    def test_an_ignored_folder_is_a_project_of_its_own(self):
        self.write({".gitignore": "scratch/\n", "a.c": UNPARSED_SITE, **second_program("scratch")})
        self.git("init", "-q")
        self.assert_sites("scratch", migrated=1)

    def test_reads_the_whole_project_and_writes_only_the_paths(self):
        self.write({"src/host.c": HOST, "kernels/scale.cl": KERNEL})
        self.git("init", "-q")
        before = self.snapshot()
        self.assertRegex(self.clmigrate("src", status=1).stdout, r"kernels/scale\.cl")
        self.assertEqual(self.snapshot(), before)
        self.clmigrate("src", "kernels")
        self.assert_migrated("src/host.c", "kernels/scale.cl")

    def test_other_folders_findings_are_only_counted(self):
        self.write({"a/host.c": HOST, "a/scale.cl": KERNEL, **second_program("b")})
        self.git("init", "-q")
        self.assertTrue(self.clmigrate("a").stdout.endswith("0 findings left, and 1 outside the given paths\n"))
        self.assertIn("[kept-path]", self.clmigrate("b/grow.cl", status=1).stdout)

    def test_odd_entries_are_passed_over(self):
        self.write(PROGRAM)
        os.mkfifo(self.tree / "pipe.c")
        (self.tree / "loop").symlink_to(".")
        (self.tree / "dangling.cl").symlink_to("absent")
        (self.tree / "again.c").symlink_to("host.c")
        self.assert_sites(migrated=1)

    def test_sycl_is_not_opencl(self):
        self.write({**PROGRAM, "other.cpp": "int f(cl::sycl::nd_item<1> item) { return item.get_local_id(0); }"})
        self.assertNotIn("other.cpp", self.clmigrate("-v", ".").stderr)

    def test_a_tree_without_opencl_parses_nothing(self):
        self.write({"a.c": "int main(void) { syntax error }", "logo.h": b"\0\1\2"})
        self.assertIn("none is parsed", self.clmigrate("-v", ".").stderr)


class Flags(TreeTest):
    def test_include_folders_come_from_the_tree(self):
        self.write({"app/src/host.c": needing("<app/types.h>"), "app/scale.cl": KERNEL,
                    "app/include/app/types.h": '#include "inner.h"\n', "app/detail/inner.h": "typedef cl_buffer_region region_type;\n",
                    "far/away/app/types.h": "#error the wrong one\n", "windows/stdio.h": "#error not this either\n"})
        self.assert_sites(migrated=1)

    def test_a_guessed_folder_hides_no_header_of_the_system(self):
        self.write({"host.c": '#ifdef _WIN32\n#include "sockets.h"\n#endif\n' + HOST, "scale.cl": KERNEL,
                    "windows/sockets.h": "", "windows/endian.h": "#define clCreateSubBuffer +\n"})
        self.assert_sites(migrated=1)

    def test_a_folder_that_hides_one_still_serves_angle_brackets(self):
        self.write({"host.c": '#include "log.h"\n' + needing("<types.h>"), "scale.cl": KERNEL, "include/log.h": "",
                    "include/error.h": "", "include/types.h": "typedef cl_buffer_region region_type;\n"})
        self.assert_sites(migrated=1)

    def test_the_macro_that_switches_opencl_on_is_inferred(self):
        self.write({"host.c": f"#ifdef WITH_GPU\n{HOST}#endif\n", "scale.cl": KERNEL})
        self.assert_sites(migrated=1)
        self.assertNotIn("taken as defined", self.clmigrate("-v", "--check", "-UWITH_GPU", ".", status=1).stderr)

    def test_a_macro_that_is_undefined_may_still_be_defined_by_another_build(self):
        again = "#ifdef AGAIN\n    clSetKernelArg(kernel, 0, sizeof whole, &whole);\n    clEnqueueTask(queue, kernel, 0, 0, 0);\n#endif\n"
        self.write({"host.c": HOST.replace("    check(clEnqueueRead", again + "    check(clEnqueueRead"), "scale.cl": KERNEL})
        self.assertIn("host.c: parsed as C, with flags from the tree: -UAGAIN\n", self.clmigrate("-v", "-UAGAIN", ".").stderr)
        self.run_command("cc", "-DAGAIN", "host.c", "-o", "host", "-lOpenCL")
        self.run_command("./host", 3)

    def test_a_macro_that_chooses_between_opencl_calls_is_not(self):
        self.write({"host.c": HOST.replace(SITE, "#ifdef TILED\n" + SITE).replace(
            "    check(status);", "#else\n    cl_mem tile = clCreateBuffer(0, 0, 8, 0, &status);\n#endif"), "scale.cl": KERNEL})
        self.assertNotIn("taken as defined", self.clmigrate("-v", "--check", ".", status=1).stderr)

    def test_database_flags_pass_by_allow_list_and_nothing_runs(self):
        self.write({"host.c": HOST.replace("cl_buffer_region", "REGION"), "scale.cl": KERNEL, "cc": "#!/bin/sh\ntouch ran\n"})
        (self.tree / "cc").chmod(0o755)
        command = "../cc -D REGION=cl_buffer_region -MD -MF host.d -Xclang -load -Xclang x.so -fplugin=x.so -o host.o -c ../host.c; touch ran"
        self.write({"out/compile_commands.json": json.dumps([{"directory": str(self.tree / "out"), "file": "../host.c", "command": command}])})
        self.git("init", "-q")
        self.git("config", "core.fsmonitor", "./cc")
        before = self.snapshot().keys()
        self.assertIn("compile_commands.json: -DREGION=cl_buffer_region\n", self.clmigrate("-v", ".").stderr)
        self.assert_migrated()
        self.assertEqual(self.snapshot().keys(), before)

    def test_a_damaged_database_is_named(self):
        self.write({**PROGRAM, "compile_commands.json": '[\n{"file": }]'})
        self.assertRegex(self.clmigrate(".", status=1).stdout, r"compile_commands\.json:2:1: warning: .*not valid JSON")
        self.assert_migrated()

    def test_a_header_that_nothing_includes_is_parsed_in_its_language(self):
        self.write({"plain.h": "#include <CL/cl.h>\nvoid f(cl_mem m);\n", **PROGRAM,
                    "object.h": "#include <CL/cl.h>\nnamespace n {\nvoid f(cl_mem m);\n}\n"})
        said = self.clmigrate("-v", "--check", ".", status=1).stderr
        self.assertIn("plain.h: parsed as C,", said)
        self.assertIn("object.h: parsed as C++,", said)


if __name__ == "__main__":
    unittest.main()
