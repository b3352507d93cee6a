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


class Repairs(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.tree = self.scratch / "tree"
        shutil.copytree(GOLDEN / "view-stored" / "input", self.tree)
        shutil.copy(GOLDEN / "common" / "setup.h", self.tree)
        self.assertEqual(self.clmigrate().returncode, 0)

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

    def expect_repair(self, rule, start="3", status=0):
        found = self.clmigrate("--check")
        self.assertEqual(found.returncode, 1, found.stdout)
        self.assertIn(f"[{rule}]", found.stdout)
        repair = self.clmigrate()
        self.assertEqual(repair.returncode, status, repair.stdout)
        self.assertNotIn("diff --git", self.clmigrate("--diff").stdout)
        built = self.command("cc", "-Wall", "-Wextra", "-Werror", *sorted(self.tree.rglob("*.c")), "-lOpenCL", "-o", self.scratch / "program")
        self.assertEqual(built.returncode, 0, built.stdout)
        ran = self.command(self.scratch / "program", start)
        self.assertEqual(ran.returncode, 0, ran.stdout)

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
        self.expect_repair("sub-buffer-view", start="128", status=1)
        self.assertIn("clmCreateSubBuffer", self.text("main.c"))


if __name__ == "__main__":
    unittest.main()
