"""Compile databases of other compilers, and sources that were written for other systems."""
import json
import os
import re
import shlex
import unittest

from fixture import HOST, KERNEL, PROGRAM, TreeTest

NEEDS_MACRO = {"host.c": HOST.replace("cl_buffer_region", "REGION"), "scale.cl": KERNEL}
DEFINITION = "REGION=cl_buffer_region"


class Databases(TreeTest):
    def compile_with(self, *commands, file="host.c"):
        entries = [{"directory": str(self.tree), "file": file, "command": command} for command in commands]
        self.write({"compile_commands.json": os.fsencode(json.dumps(entries, ensure_ascii=False))})

    def parsed_as(self):
        said = self.clmigrate("-v", "--check", ".", status=1).stderr.replace(str(self.tree), "")
        return re.search(r"host\.c: parsed as (\S+), with flags from \S+: (.*)", said).groups()

    def test_each_way_to_spell_a_flag(self):
        self.write({**NEEDS_MACRO, "my config/region.h": "#define REGION cl_buffer_region\n", "outer.rsp": "@inner.rsp",
                    "inner.rsp": f"-D{DEFINITION}\n", "wide.rsp": f"/D{DEFINITION}".encode("utf-16")})
        forced, defined = "-include/my config/region.h", f"-D{DEFINITION}"
        for command, flags in [
            (f"cl.exe /nologo /D{DEFINITION} /c host.c", defined),
            (f'C:\\VS\\bin\\cl.exe /D {DEFINITION} /I".\\my config" /std:c11 host.c', f"{defined} -I/my config -std=c11"),
            ('clang-cl "/FImy config\\region.h" host.c', forced),
            ("cl /std:c++17 /DREGION#cl_buffer_region host.c", defined),
            (f"gcc -std=c++11 {defined} host.c", defined),
            ("cl @wide.rsp host.c", defined),
            ("ccache cc @outer.rsp host.c -lstdc++", defined),
            (f"cc -Wp,-MD,host.d,{defined} host.c", defined),
            (f"cc -fopenmp '{defined}' -DTEXT=\\\"#\\\" host.c", f'-D_OPENMP=201511 {defined} -DTEXT="#"'),
            ("cc -include region.h -Imy\\ config host.c", f"-I/my config {forced}"),
            ("clang -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang 'my config/region.h' host.c", forced),
            ('cc -imacros "my config/region.h" host.c', forced),
        ]:
            with self.subTest(command):
                self.compile_with(command)
                self.assertEqual(self.parsed_as(), ("C", flags))

    def test_the_language(self):
        self.write(PROGRAM)
        for command, language in [("g++-12 host.c", "C++"), ("cc -xc++ host.c", "C++"), ("g++ -x c host.c", "C"), ("cl /TP host.c", "C++")]:
            self.compile_with(command)
            self.assertEqual(self.parsed_as()[0], language, command)

    def test_of_several_entries_the_one_with_the_opencl_code(self):
        self.write({"host.c": f"#if GPU\n{HOST}#endif\n", "scale.cl": KERNEL})
        self.compile_with("cc -DGPU=0 host.c", "cc -DGPU=1 host.c", "cc host.c")
        self.assertEqual(self.parsed_as(), ("C", "-DGPU=1"))

    def test_every_entry_of_a_file_counts(self):
        """The second build launches on the whole buffer too, where a stale offset would scale the tile twice."""
        again = "clSetKernelArg(kernel,0,sizeof(cl_mem),&whole);clEnqueueTask(queue,kernel,0,0,0)"
        idle, busy = "#define AFTER_TILE (void)0\n", f"#define AFTER_TILE {again}\n"
        host = HOST.replace("<stdio.h>", '<stdio.h>\n#include "build.h"').replace("    check(clEnqueueRead", "    AFTER_TILE;\n    check(clEnqueueRead")
        for way, files, builds, is_kept in [
            ("folders", {"a/build.h": idle, "b/build.h": busy}, ["cc -Ia", "cc -Ib"], False),
            ("forced", {"build.h": "", "a.h": idle, "b.h": "#include <CL/cl.h>\n" + busy}, ["cc -include a.h", "cc -include b.h"], False),
            ("languages", {"build.h": f"#ifdef __cplusplus\n{busy}#else\n{idle}#endif\n"}, ["cc", "c++"], False),
            ("macros", {"build.h": ""}, ["cc -DAFTER_TILE=", f"cc '-DAFTER_TILE={again}'"], True),
        ]:
            with self.subTest(way):
                self.new_tree({"host.c": host, "scale.cl": KERNEL, **files})
                self.compile_with(*(f"{build} host.c" for build in builds))
                self.clmigrate(".", status=int(is_kept))
                for build in builds:
                    self.run_command(*shlex.split(build), "host.c", "-o", "host", "-lOpenCL")
                    self.run_command("./host", 32 if is_kept else 3)

    def test_an_origin_is_aligned_only_if_it_is_under_every_entry(self):
        self.write({"host.c": '#include "step.h"\n' + HOST.replace("first * sizeof(int)", "first * STEP"),
                    "scale.cl": KERNEL.replace("data[", "((__global int4 *)data)["), "a/step.h": "#define STEP 16\n", "b/step.h": "#define STEP 4\n"})
        self.compile_with("cc -Ia host.c")
        self.assertNotIn("vload4", self.clmigrate("--diff", ".", status=1).stdout)
        self.compile_with("cc -Ia host.c", "cc -Ib host.c")
        self.assertIn("vload4", self.clmigrate("--diff", ".", status=1).stdout)

    def test_an_entry_that_does_not_parse_here_is_a_doubt(self):
        self.write({"host.c": '#include "build.h"\n' + HOST.replace("    check(clFinish", "    TRACE;\n    check(clFinish"), "scale.cl": KERNEL,
                    "a/build.h": "#define TRACE\n", "b/build.h": "#include <absent.h>\n#define TRACE tracer_t tracer = {kernel, tile}\n"})
        self.compile_with("cc -Ia host.c", "cc -Ib host.c")
        self.assertNotIn(self.report()["groups"][0]["form"], ("direct", "view"))
        self.compile_with("cc -Ia host.c", "cc -Ia -std=c00 host.c")
        self.assertIn("kept-input", [finding["rule"] for finding in self.assert_sites(kept=1)["findings"]])

    def test_flags_that_cannot_be_read_are_a_doubt(self):
        self.write({**PROGRAM, "loop.rsp": "@loop.rsp", "open.rsp": "-D'A", "empty.rsp": ""})
        for flags, name in [("@absent.rsp", "absent.rsp"), ("@loop.rsp", "loop.rsp"), ("@open.rsp", "open.rsp"),
                            ("-include build/pch.h", "build/pch.h"), ("-include absent.h", "absent.h")]:
            with self.subTest(flags):
                self.compile_with("cc host.c", f"cc {flags} host.c")
                self.assertTrue(any(name in each["message"] for each in self.assert_sites(kept=1)["findings"]))
        self.compile_with("c++ @empty.rsp -include cstdint -include sys/time.h -include float.h host.c")
        self.assert_sites(migrated=1)

    def test_no_call_is_added_under_flags_that_cannot_be_read(self):
        """They may choose OpenCL 1.1, which lacks it."""
        self.write({"host.c": "#include <CL/cl.h>\nvoid f(cl_command_queue q, cl_mem m, void *p)\n{\n"
                              "    clEnqueueUnmapMemObject(q, m, p, 0, NULL, NULL);\n"
                              "    clEnqueueCopyBuffer(q, m, m, 0, 4, 4, 0, NULL, NULL);\n}\n"})
        for flags, is_fixed in [("-O2", True), ("@absent.rsp", False)]:
            self.compile_with(f"cc {flags} host.c")
            self.assertEqual("Barrier" in self.clmigrate("--diff", ".", status=1).stdout, is_fixed)

    def test_sizes_that_another_target_changes_prove_no_alignment(self):
        for step, flags, is_proven in [("2 * sizeof(long)", "-O2", True), ("2 * sizeof(long)", "-m32", False),
                                       ("2 * sizeof first", "--target=armv7-linux-gnueabihf", False),
                                       ("4 * sizeof(cl_int)", "-m32", True)]:
            with self.subTest(step=step, flags=flags):
                self.write({"host.c": HOST.replace("first * sizeof(int)", f"first * ({step})"),
                            "scale.cl": KERNEL.replace("data[", "((__global int4 *)data)[")})
                self.compile_with("cc host.c", f"cc {flags} host.c")
                patch = self.clmigrate("--diff", ".", status=1).stdout
                self.assertIn("data_offset", patch)
                self.assertEqual("vload4" not in patch, is_proven)

    def test_one_that_is_of_no_use_is_reported(self):
        self.write(PROGRAM)
        self.compile_with("cc host.c", file="/elsewhere/host.c")
        self.assertIn("none of its files, such as /elsewhere/host.c, is in this project", self.clmigrate("--check", ".", status=1).stdout)
        self.compile_with("cc -D'A host.c")
        self.assertIn("has a quote that is not closed", self.clmigrate("--check", ".", status=1).stdout)
        for entry, said in [({"file": "host.c"}, "has no command"), ({"command": "cc host.c"}, "names no file")]:
            self.write({"compile_commands.json": json.dumps([entry])})
            self.assertIn(said, self.clmigrate("--check", ".", status=1).stdout)
        self.write({".clmigrate.yaml": "compile-commands: build"})
        self.assertIn("build/compile_commands.json:1:1: warning", self.clmigrate("--check", ".", status=1).stdout)

    def test_a_folder_named_in_latin_1(self):
        self.tree = self.tree.rename(self.home / os.fsdecode(b"caf\xe9"))
        self.write({**NEEDS_MACRO, ".clmigrate.yaml": "support-folder: generated"})
        self.compile_with(f"cc -D{DEFINITION} host.c")
        self.clmigrate("--form=view", ".")
        self.assert_migrated()


class Sources(TreeTest):
    def test_includes_as_windows_and_macos_take_them(self):
        host = HOST.replace("<stdio.h>", '<stdio.h>\n#include "types.h"').replace("cl_buffer_region", "region_type")
        for plain, written in [("types.h", "Types.H"), ("types.h", "..\\Include\\types.h"), ("CL/cl.h", "CL\\cl.h"),
                               ("CL/cl.h", "cl/CL.h"), ("CL/cl.h", "OpenCL/opencl.h")]:
            with self.subTest(written):
                self.new_tree({"src/host.c": host.replace(plain, written), "scale.cl": KERNEL,
                               "include/types.h": "typedef cl_buffer_region region_type;\n"})
                self.assert_sites(migrated=1)

    def test_declarations_from_headers_that_are_not_here(self):
        for header, words in [("Windows.h", "DWORD WINAPI"), ("jni.h", "jint JNICALL")]:
            host = f"#include <{header}>\n" + HOST.replace("static void scale_tile", f"static {words} scale_tile")
            self.new_tree({"host.c": host.replace("Object(tile);", "Object(tile);\n    return 0;"), "scale.cl": KERNEL})
            self.assertNotIn("not found", self.clmigrate("-v", ".").stderr)
            self.assert_migrated()

    def test_a_switch_that_only_editors_define(self):
        self.write({"host.c": f"#ifdef __INTELLISENSE__\n#define GPU\n#endif\n#ifdef GPU\n{HOST}#endif\n", "scale.cl": KERNEL})
        self.assertIn("GPU is taken as defined", self.clmigrate("-v", ".").stderr)
        self.assert_migrated()

    def test_a_vendored_header_under_another_name(self):
        header = "/* Copyright The Khronos Group Inc. */\n#ifndef CL_HPP_\nvoid f(void) { clCreateSubBuffer(); }\n#endif\n"
        self.write({**PROGRAM, "cl12.hpp": header})
        self.assert_sites(migrated=1)

    def test_shift_jis_that_ends_in_the_byte_of_a_backslash(self):
        host = HOST.replace("    cl_buffer_region", "    // \u8868\n    region_type").replace("<stdio.h>", '<stdio.h>\n#include "types.h"')
        header = '// \u8868\ntypedef cl_buffer_region region_type;\nstatic const char *const title = "\u8868";\n'
        self.write({"host.c": host.encode("cp932"), "types.h": header.encode("cp932"), "scale.cl": KERNEL})
        self.clmigrate(".")
        self.assert_migrated()
        self.run_command("cc", "-finput-charset=CP932", "host.c", "-o", "host", "-lOpenCL")
        self.run_command("./host", 3)

    def test_control_characters_in_names_reach_no_terminal(self):
        self.write({"a\033[31m\n::warning::b.c": HOST, "scale.cl": KERNEL, "\033.py": "import pyopencl\n"})
        runs = [["--check", "--format", name] for name in ("text", "json", "sarif", "github", "markdown")]
        for arguments in (*runs, ["--diff"], ["abi"], ["--only", "\033:1"], ["-v"]):
            done = self.clmigrate(*arguments, ".", status=None)
            self.assertNotRegex(done.stdout + done.stderr, "\033|\n::warning::b", arguments)


if __name__ == "__main__":
    unittest.main()
