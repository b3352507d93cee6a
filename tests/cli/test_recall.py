"""A stored conclusion is used when nothing that matters has changed, and never otherwise."""
import json
import os
import unittest

from fixture import HOST, KERNEL, PROGRAM, TreeTest, second_program

PLAIN = "int twice(int x) { return 2 * x; }\n"
NEEDS_HEADER = HOST.replace("#include <stdio.h>", '#include <stdio.h>\n#include "types.h"').replace("cl_buffer_region", "region_type")
TYPES = "typedef cl_buffer_region region_type;\n"


class Recall(TreeTest):
    def said(self, *arguments, **options):
        done = self.clmigrate(*arguments, status=None, **options)
        return done.returncode, done.stdout, done.stderr

    def assert_recalled(self, *arguments):
        """Without its parses, a run that analyses would have to parse again."""
        for path in (self.home / "cache/clmigrate").glob("*.unit"):
            path.unlink()
        said = self.said(*arguments)
        self.assertEqual(list((self.home / "cache/clmigrate").glob("*.unit")), [])
        return said

    def assert_noticed(self, change, arguments=("--check", "."), **options):
        before = self.said(*arguments, **options)
        change()
        after = self.said(*arguments, **options)
        self.assertEqual(after, self.said("--no-cache", *arguments, **options))
        self.assertNotEqual(after, before)

    def test_one_analysis_serves_every_action(self):
        self.write(PROGRAM)
        self.said("--check", ".")
        for action in ("--check", "--diff"):
            self.assertEqual(self.assert_recalled(action, "."), self.said("--no-cache", action, "."))
        written, result = self.assert_recalled("."), self.snapshot()
        self.new_tree(PROGRAM)
        self.assertEqual((written, result), (self.said("--no-cache", "."), self.snapshot()))

    def test_a_file_with_no_opencl_may_change(self):
        self.write({**PROGRAM, "plain.c": PLAIN, "notes.txt": "one"})
        first = self.said("--check", ".")
        self.write({"plain.c": "#include <math.h>\n" + PLAIN * 2, "notes.txt": "two"})
        self.assertEqual(self.assert_recalled("--check", "."), first)

    def test_changes_to_files_are_noticed(self):
        launcher = "import pyopencl\nprogram.scale(queue, shape, None, data)\n"
        database = json.dumps([{"directory": ".", "file": "host.c", "command": "cc -Dcl_buffer_region=int host.c"}])
        for change in ({"host.c": "\n" + HOST}, {"scale.cl": KERNEL.replace("__global", "__constant")}, second_program("new"),
                       {"plain.c": "void f(void) { clCreateSubBuffer(); }\n"}, {"run.py": launcher}, {".gitignore": "scale.cl\n"},
                       {".clmigrate.yaml": "form: view\n"}, {"compile_commands.json": database}):
            with self.subTest(change=list(change)):
                self.new_tree({**PROGRAM, "plain.c": PLAIN, "run.py": "print(1)\n", ".gitignore": "", ".clmigrate.yaml": ""})
                self.assert_noticed(lambda files=change: self.write(files))

    def test_a_build_that_makes_a_library(self):
        carve = ("#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n"
                 "cl_mem carve(cl_mem whole, const cl_buffer_region *region, cl_int *status)")
        creation = "clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status)"
        files = {"host.c": '#include "carve.h"\n' + HOST.replace(creation, "carve(whole, &region, &status)"), "scale.cl": KERNEL,
                 "carve.h": carve + ";\n", "carve.c": f'#include "carve.h"\n{carve}\n{{\n    return {creation.replace("&", "")};\n}}\n'}

        def database(flag):
            return json.dumps([{"directory": ".", "file": name, "command": f"cc {flag} -c {name}"} for name in ("host.c", "carve.c")])

        for name, program, library in (("compile_commands.json", database(""), database("-fPIC")),
                                       ("Makefile", "host: carve.o\n", "LDFLAGS = -shared\n"),
                                       ("CMakeLists.txt", None, "add_library(carve carve.c)\n")):
            with self.subTest(name):
                self.new_tree({**files, name: program} if program else files)
                self.assert_noticed(lambda change={name: library}: self.write(change))
                self.assert_noticed((self.tree / name).unlink)

    def test_the_baseline_and_the_options_count(self):
        self.write(PROGRAM)
        self.assert_noticed(lambda: self.clmigrate("--write-baseline", "."))
        self.assertIn("1 site to migrate", self.said("--check", "--no-baseline", ".")[1])

    def test_a_header_that_git_ignores_or_that_lies_elsewhere(self):
        self.write({"host.c": NEEDS_HEADER, "scale.cl": KERNEL, ".gitignore": "types.h\n"})
        self.assert_noticed(lambda: self.write({"types.h": TYPES}))
        self.assert_noticed(lambda: self.write({"types.h": ""}))
        (self.tree / "types.h").unlink()
        (self.home / "include").mkdir()
        for text in (TYPES, ""):
            self.assert_noticed(lambda text=text: (self.home / "include/types.h").write_text(text),
                                env={"CPATH": str(self.home / "include")})

    def test_a_link_that_leads_elsewhere(self):
        self.write({"host.c": NEEDS_HEADER, "scale.cl": KERNEL, "good.h": TYPES, "bad.h": ""})
        os.symlink("good.h", self.tree / "types.h")
        self.assert_noticed(lambda: self.run_command("ln", "-sf", "bad.h", "types.h"))

    def test_what_git_knows(self):
        self.write({"host.c": HOST, "inner/scale.cl": KERNEL})
        self.git("init", "-q")
        self.assert_noticed(lambda: self.git("add", "."), ("--check", "--tracked", "."))
        self.clmigrate("--form=view", ".")
        self.git("add", "-u")
        self.clmigrate(".")
        self.assertRegex(self.clmigrate("--check", ".", status=1).stdout, r"clmigrate_view\.h, which git does not track")
        self.clmigrate("--tracked", ".", status=1)
        self.git("add", ".")
        self.clmigrate("--check", ".")

    def test_a_folder_that_becomes_a_repository(self):
        self.write({"host.c": HOST, "inner/scale.cl": KERNEL})
        self.assert_noticed(lambda: self.git("init", "-q", "inner"))

    def test_a_damaged_conclusion_is_made_afresh(self):
        self.write(PROGRAM)
        first = self.said("--check", ".")
        path, = (self.home / "cache/clmigrate").glob("*.result")
        path.write_bytes(path.read_bytes().replace(b"1 site", b"7 site"))
        self.assertEqual(self.said("--check", "."), first)


if __name__ == "__main__":
    unittest.main()
