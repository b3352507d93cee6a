#!/usr/bin/env python3
"""Edits a program after its migration to views: --check must object, a run must repair it, and it must then work.

    repairs.py CLMIGRATE [unittest's arguments]
"""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GOLDEN = Path(__file__).resolve().parents[1] / "golden"
TOOL = Path(sys.argv.pop(1)).absolute()
LAST_USE = "    for (size_t i = 0; i < 2; i++)\n"


class Tree(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.tree = self.scratch / "tree"

    def add(self, source, folder="."):
        shutil.copytree(source, self.tree / folder, dirs_exist_ok=True)
        shutil.copy(GOLDEN / "common" / "setup.h", self.tree / folder)

    def command(self, *words):
        return subprocess.run(words, cwd=self.tree, env={**os.environ, "XDG_CACHE_HOME": str(self.scratch)}, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)

    def clmigrate(self, *options):
        return self.command(TOOL, *options, ".")

    def text(self, name):
        return (self.tree / name).read_text()

    def edit(self, name, old, new):
        self.assertIn(old, self.text(name))
        (self.tree / name).write_text(self.text(name).replace(old, new, 1))

    def expect_repair(self, rule, start="3"):
        found = self.clmigrate("--check")
        self.assertEqual(found.returncode, 1, found.stdout)
        self.assertIn(f"[{rule}]", found.stdout)
        repair = self.clmigrate()
        self.assertEqual(repair.returncode, 0, repair.stdout)
        self.assertNotIn("diff --git", self.clmigrate("--diff").stdout)
        self.expect_run(start)

    def expect_run(self, start="3", status=0, folder="."):
        sources = sorted((self.tree / folder).rglob("*.c*"))
        sources = [path for path in sources if path.suffix != ".cl"]
        compiler = "c++" if sources[0].suffix == ".cpp" else "cc"
        built = self.command(compiler, "-Wall", "-Wextra", "-Werror", *sources, "-lOpenCL", "-o", self.scratch / "program")
        self.assertEqual(built.returncode, 0, built.stdout)
        ran = self.command("env", "-C", folder, self.scratch / "program", *start.split())
        self.assertEqual(ran.returncode, status, ran.stdout)
        return ran.stdout


class Headers(Tree):
    def upgrade(self, name):
        self.add(Path(__file__).resolve().parent / "trees" / name)
        self.expect_run()
        sources = {path: path.read_bytes() for path in self.tree.iterdir() if not path.name.startswith("clmigrate_")}
        self.expect_repair("view-support")
        self.assertIn("#define CLM_FORMAT 2", self.text("clmigrate_view.h"))
        self.assertEqual({path: path.read_bytes() for path in sources}, sources)

    def test_format_1_in_c(self):
        self.upgrade("format-1-c")

    def test_format_1_with_the_bindings(self):
        self.upgrade("format-1-bindings")

    def test_programs_share_one_pair(self):
        for folder in ("one", "two"):
            self.add(GOLDEN / "view-stored" / "input", folder)
        self.assertEqual(self.clmigrate().returncode, 0)
        self.assertEqual(list(self.tree.rglob("clmigrate_view.h")), [self.tree / "clmigrate_view.h"])
        self.expect_run(folder="two")

        # The programs get OpenCL through different headers, so the generated one cannot include either.
        self.edit("two/main.c", '#include "setup.h"\n\n#include "../clmigrate_view.h"', '#include "../clmigrate_view.h"\n#include "setup.h"')
        self.assertEqual(self.clmigrate().returncode, 0)
        self.expect_run(folder="two")


class Refusals(Tree):
    """A slice that outside code needs is cut at an origin that the driver refuses."""

    def refuse(self, golden, status):
        self.add(GOLDEN / golden / "input")
        shutil.copy(GOLDEN / "common" / "rig.h", self.tree)
        self.assertEqual(self.clmigrate().returncode, 0)
        source, = self.tree.glob("main.*")
        (self.tree / "closed.inc").rename(self.tree / f"closed{source.suffix}")
        said = self.expect_run("3 odd", status)
        self.assertNotIn("the library runs", said)
        return said

    def test_program_that_ended(self):
        self.assertIn("error -13", self.refuse("guarded-closed-library", 1))

    def test_program_that_went_on(self):
        self.assertIn("status -13", self.refuse("guarded-library-status", 0))

    def test_program_that_threw(self):
        self.assertIn("caught -13", self.refuse("guarded-library-bindings", 0))


class Namesakes(Tree):
    """Two programs launch through one header, and their kernels of one name differ."""

    def setUp(self):
        super().setUp()
        self.add(GOLDEN / "view-clash-behind-header" / "input")
        shutil.copy(GOLDEN / "common" / "rig.h", self.tree)
        self.assertEqual(self.clmigrate().returncode, 0)

    def expect_runs(self, *programs):
        for name in programs:
            self.assertEqual(self.command("cc", "-Wall", "-Werror", f"{name}.c", "-lOpenCL", "-o", f"../{name}").returncode, 0)
            ran = self.command(self.scratch / name, "3")
            self.assertEqual(ran.returncode, 0, ran.stdout)

    def test_each_gets_its_own_row(self):
        self.expect_runs("first", "second")

    def test_copied_program_loses_the_mark(self):
        (self.tree / "third.c").write_text(self.text("second.c").replace("CLM_PROGRAM_second", "CLM_PROGRAM_first"))
        self.assertEqual(self.clmigrate().returncode, 0)
        self.assertNotIn("CLM_PROGRAM_first", self.text("third.c"))
        self.expect_runs("third")


class Ranges(Tree):
    def setUp(self):
        super().setUp()
        self.add(GOLDEN / "view-library-precision" / "input")
        self.assertEqual(self.clmigrate().returncode, 0)

    def test_sizes_and_precision_in_every_branch(self):
        self.edit("main.cpp", "Swap<real>(9,", "Swap<float>(10,")
        self.edit("main.cpp", "CLBlastDscal(8,", "CLBlastDscal(7,")
        self.edit("main.cpp", "CLBlastSscal(8,", "CLBlastDscal(7,")
        self.assertIn("[view-range]", self.clmigrate("--check").stdout)
        self.assertEqual(self.clmigrate().returncode, 0)
        text = " ".join(self.text("main.cpp").split())
        self.assertEqual(text.count(", 0, 4, clmVector(10, 1))"), 2)
        self.assertEqual(text.count("CLM_RANGE(top, 1, 8, clmVector(7, 1))"), 2)

    def test_second_operand_becomes_a_view(self):
        self.edit("main.cpp", "1, matrix, 36,", "1, next, 0,")
        self.assertEqual(self.clmigrate().returncode, 0)
        self.assertEqual(self.text("main.cpp").count("CLM_RANGE(next,"), 3)

    def test_what_cannot_be_repaired_is_reported(self):
        migrated = self.text("main.cpp")
        for old, new in (("Scal(9,", "Scal(rand(),"), ("CLBlastDscal(8,", "CLBlastDscal(rand(),"), ("CLBlastDscal(", "unknown(")):
            (self.tree / "main.cpp").write_text(migrated.replace(old, new))
            found = self.clmigrate()
            self.assertEqual(found.returncode, 1, new)
            self.assertIn("[view-range]", found.stdout)
            self.assertEqual(self.text("main.cpp").count(new), 1)
            self.assertNotIn("clmVector(rand()", self.text("main.cpp"))


class Repairs(Tree):
    def setUp(self):
        super().setUp()
        self.add(GOLDEN / "view-stored" / "input")
        self.assertEqual(self.clmigrate().returncode, 0)

    def test_sorted_includes_need_no_run(self):
        self.edit("main.c", '#include "setup.h"\n\n#include "clmigrate_view.h"', '#include "clmigrate_view.h"\n#include "setup.h"')
        self.expect_run()
        self.assertEqual(self.clmigrate("--check").returncode, 0)

    def test_kernel_that_the_table_lacks(self):
        (self.tree / "add.cl").write_text((GOLDEN / "view-stored/input/add.cl").read_text().replace("add(", "added("))
        self.edit("main.c", '"add"', '"added"')
        self.expect_run("128")
        self.assertIn("error -13", self.expect_run("3", status=1))

    def test_refused_argument_whose_status_is_ignored(self):
        self.edit("main.c", "CHECK(clmSetKernelArg(kernel, 0, sizeof values, &values));", "clmSetKernelArg(kernel, 0, sizeof values, &values);")
        self.edit("main.c", "{start * sizeof(cl_int),", "{start * sizeof(cl_int) + start / PART,")
        self.assertEqual(self.clmigrate().returncode, 0)
        self.assertIn("error -13, for a slice that a kernel needs", self.expect_run("0", status=1))

    def test_headers_of_a_later_release_stay(self):
        self.edit("clmigrate_view.h", "#define CLM_FORMAT 2", "#define CLM_FORMAT 3")
        self.edit("clmigrate_kernels.h", "CLM_FORMAT != 2", "CLM_FORMAT != 3")
        self.assertIn("a later release", self.clmigrate().stdout)
        self.assertIn("#define CLM_FORMAT 3", self.text("clmigrate_view.h"))

    def test_raw_call_on_a_view(self):
        self.edit("main.c", LAST_USE, "    CHECK(clEnqueueFillBuffer(queue, parts[1], &want[first + PART], 4, 0, 4, 0, NULL, NULL));\n" + LAST_USE)
        self.expect_repair("view-twin")

    def test_twin_that_the_header_lacks(self):
        self.edit("main.c", LAST_USE, "    CHECK(clmEnqueueFillBuffer(queue, parts[1], &want[first + PART], 4, 0, 4, 0, NULL, NULL));\n" + LAST_USE)
        self.expect_repair("view-support")

    def test_new_caller_in_a_new_file(self):
        (self.tree / "more").mkdir()
        (self.tree / "more/bind.c").write_text('#include "../setup.h"\n'
                                               "void bind(cl_kernel kernel, cl_mem values) { CHECK(clSetKernelArg(kernel, 0, sizeof values, &values)); }\n")
        self.edit("main.c", "static void add(", "void bind(cl_kernel kernel, cl_mem values);\n\nstatic void add(")
        self.edit("main.c", "CHECK(clmSetKernelArg(kernel, 0, sizeof values, &values));", "bind(kernel, values);")
        self.expect_repair("view-twin")
        self.assertIn('#include "../clmigrate_view.h"', self.text("more/bind.c"))

    def test_parameter_before_the_offset(self):
        self.edit("add.cl", "int amount,", "int amount, int unused,")
        self.edit("main.c", "    CHECK(clEnqueueNDRange", "    CHECK(clSetKernelArg(kernel, 2, sizeof amount, &amount));\n    CHECK(clEnqueueNDRange")
        self.expect_repair("view-support")

    def test_buffer_after_the_offset(self):
        self.edit("add.cl", "values_offset)", "values_offset, __global const int *again)")
        self.edit("add.cl", "+= amount", "= again[get_global_id(0)] + amount")
        self.edit("main.c", "    CHECK(clEnqueueNDRange", "    CHECK(clSetKernelArg(kernel, 3, sizeof values, &values));\n    CHECK(clEnqueueNDRange")
        self.expect_repair("view-twin")

    def test_renamed_kernel(self):
        self.edit("add.cl", "void add(", "void increase(")
        self.edit("main.c", '"add"', '"increase"')
        self.expect_repair("view-support")

    def test_deleted_headers(self):
        (self.tree / "clmigrate_view.h").unlink()
        (self.tree / "clmigrate_kernels.h").unlink()
        self.expect_repair("view-support")

    def test_use_that_needs_a_sub_buffer(self):
        self.edit("main.c", "static void add(", "static void CL_CALLBACK gone(cl_mem part, void *data) { (void)part, (void)data; }\n\nstatic void add(")
        self.edit("main.c", LAST_USE, "    CHECK(clSetMemObjectDestructorCallback(parts[0], gone, NULL));\n" + LAST_USE)
        self.expect_repair("sub-buffer-view", start="128")
        self.assertIn("clmCreateSubBuffer", self.text("main.c"))


if __name__ == "__main__":
    unittest.main()
