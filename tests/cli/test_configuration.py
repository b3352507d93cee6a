"""Adopting the tool step by step: the configuration, comments and the baseline."""
import json
import re
import unittest

from fixture import HOST, KEPT_PROGRAM, KERNEL, PROGRAM, REPOSITORY, SITE, TreeTest, second_program


class Configuration(TreeTest):
    def configure(self, text):
        self.write({".clmigrate.yaml": text})

    def test_each_fault_names_its_line(self):
        for text, said in [
            ("form: auto\nexlude: [a]\n", ":2:1: error: unknown key `exlude`; did you mean `exclude`?"),
            ("hosts:\n  defines: [A]\n", ":2:3: error: unknown key `defines`; did you mean `define`?"),
            ("\nform: veiw\n", ":2:7: error: unknown value `veiw`; did you mean `view`?"),
            ("ignore:\n  - kept\n  - input-conflit\n", ":3:5: error: unknown rule `input-conflit`; did you mean `input-conflict`?"),
            ("form: auto\nform: view\n", ":2:1: error: `form` is given twice"),
            ("form: [auto]\n", ":1:7: error: expected a single value"),
            ("- form\n", ":1:1: error: expected keys with values"),
            ("alignments:\n  - {kernel: k, bytes: 12}\n", ":2:24: error: an alignment is a power of two"),
            ("alignments:\n  - {kernel: k, bytes: -1}\n", ":2:24: error: expected a whole number"),
            ("alignments:\n  - kernel: k\n", ":2:5: error: this entry lacks `bytes`"),
            ("offsets:\n  - kernel: 'a('\n", ":2:13: error: `a(` is not a valid pattern"),
            ("offsets:\n  - {kernel: k, offset: start}\n", "error: `offset` needs the `parameter`"),
            ("offsets:\n  - {kernel: k, parameter: p, unit: 4}\n", "error: `unit` needs the `offset`"),
            ("wrappers:\n  - {function: f, like: setArg}\n", ":2:25: error: `setArg` is not an OpenCL call"),
            ("exclude:\n  - *.c\n", "a pattern that starts with * needs quotes"),
            ("hosts:\n\tdefine: A\n", "indent with spaces"),
            (b"form: auto\n# caf\xe9\n", ":2:1: error: this is not valid YAML"),
            ("form: auto\n---\nform: view\n", ":2:1: error: a second document"),
            ("exclude: a/, b/\n", ":1:10: error: `a/, b/` looks like several values"),
            ("vouch: a.py, b.py\n", "looks like several values"),
            ("ignore: unmap, svm\n", "looks like several values"),
            ("define: A=1\n", "`define` belongs under `hosts` or `kernels`"),
            ("exclude: a/ b/\n", "looks like several values"),
            ("exclude: ../other\n", "`../other` is not in the project"),
            ("exclude: C:\\src\\old\n", "is not in the project"),
            ("exclude: /home/someone/project/old\n", "is not in the project"),
            ("hosts:\n  define: A=1 B=2\n", ":2:11: error: `A=1 B=2` looks like several values"),
            ("hosts:\n  define: A, B\n", "looks like several values"),
            ("hosts:\n  undefine: A=1\n", "expected NAME, and not `A=1`"),
            ("hosts:\n  include: a, b\n", "looks like several values"),
            ("hosts:\n  include: $SDK/include\n", "nothing in it is expanded"),
            ("exclude: " + "[" * 200000, "nested more deeply"),
        ]:
            with self.subTest(said):
                self.configure(text)
                self.assertIn(said, self.clmigrate(".", status=2).stderr)

    def test_a_pattern_that_just_misses_a_folder(self):
        self.write({"vendor/a.c": ""})
        for typed in ["Vendor", "./VENDOR/*.c", "\n  -vendor", "\u201cvendor\u201d", "vendor\u00a0"]:
            self.configure(f"exclude: {typed}\n")
            self.assertIn("does not match `vendor`", self.clmigrate(".", status=2).stderr, typed)
        self.configure("exclude: build vendor\n")
        self.assertIn("looks like several values", self.clmigrate(".", status=2).stderr)
        self.configure("exclude: [build, Vendor, vendor]\n")
        self.clmigrate(".")

    def test_a_pattern_that_only_looks_mistyped(self):
        self.write({"test/a.c": "", "src/Test/a.c": "", "my test data/a.c": "", "src/test data/a.c": "", "release": ""})
        for typed in ["Test/", "my test data/*.c", "./my test data/*.c", "test data/", "Release/"]:
            self.configure(f"exclude: {typed}\n")
            self.clmigrate(".")

    def test_saved_in_any_usual_way(self):
        self.write(PROGRAM)
        text = "# comment\nignore:\n  - sub-buffer\nexclude:\n"
        for saved in [text.replace("\n", "\r\n"), text.encode("utf-8-sig"), text.encode("utf-16"), "---\nignore: sub-buffer"]:
            self.configure(saved)
            self.assert_sites(suppressed=1)
        self.configure("")
        self.assert_sites(migrated=1)

    def test_a_misnamed_file_is_not_passed_over(self):
        self.write({".clmigrate.yml": "form: view\n"})
        self.assertIn("rename .clmigrate.yml", self.clmigrate(".", status=2).stderr)

    def test_nor_is_one_beside_the_first(self):
        self.write({".clmigrate.yml": "form: view\n", ".clmigrate.yaml": ""})
        self.assertIn(".clmigrate.yml is not read", self.clmigrate(".", status=2).stderr)

    def test_values_with_spaces_and_commas_that_are_one_value(self):
        self.write({"my files/a.c": ""})
        self.configure("exclude: my files/\nhosts: {define: ['T=unsigned int', 'F(a, b)=g(a, b)', 'S=\"a b=c\"', 'E=a == b']}")
        self.clmigrate(".")

    def test_excludes_as_people_type_them(self):
        self.write({**PROGRAM, **second_program("third/old")})
        for typed in ("./third", "third\\old", ".\\third\\", f"{self.tree}/third/old/", "third\\*"):
            with self.subTest(typed):
                self.configure(f"exclude: ['{typed}']")
                self.assert_sites(migrated=1)
        self.configure("")
        self.assert_sites("--exclude", "./old", "..", cwd="third", migrated=1)

    def test_a_baseline_that_an_editor_saved_again(self):
        self.write({"my host.c": HOST, "scale.cl": KERNEL})
        self.clmigrate("--write-baseline", ".")
        text = self.read(".clmigrate-baseline")
        for saved in (text.expandtabs(), text.replace("\n", " \r\n"), text.encode("utf-16"), text.encode("utf-8-sig")):
            self.write({".clmigrate-baseline": saved})
            self.assert_sites(suppressed=1)
        self.write({".clmigrate-baseline": text + "<<<<<<< HEAD\n"})
        self.assertIn(".clmigrate-baseline:4 is not a baseline's entry", self.clmigrate(".", status=2).stderr)

    def test_the_manual_s_examples_are_accepted(self):
        examples = re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/configuration.md").read_text(), re.S)
        self.assertTrue(examples)
        for example in examples:
            self.configure(example)
            self.clmigrate(".")

    def test_excludes(self):
        self.write({**PROGRAM, **second_program("third_party/lib")})
        self.assert_sites("--exclude", "lib/", ".", migrated=1)
        self.configure("exclude: [/third_party]")
        self.assert_sites(migrated=1)
        self.assert_sites("third_party/lib/host.c", "host.c", "scale.cl", migrated=1)

    def test_an_excluded_header_is_found_and_never_written(self):
        self.configure("exclude: third_party")
        self.write({"host.c": HOST.replace("<stdio.h>", "<stdio.h>\n#include <types.h>").replace("cl_buffer_region", "region_type"),
                    "third_party/types.h": "typedef cl_buffer_region region_type;\n", "scale.cl": KERNEL})
        self.assert_sites(migrated=1)
        self.write({"scale.cl": '#include "third_party/scale.h"\n', "third_party/scale.h": KERNEL})
        self.assertIn("1 kept", self.clmigrate(".", status=1).stdout)
        self.assertEqual(self.read("third_party/scale.h"), KERNEL)

    def test_the_command_line_overrides_it(self):
        self.write(PROGRAM)
        self.configure("form: view\nselect: [input]")
        self.assert_sites(suppressed=1)
        self.assertEqual(self.report("--select=sub-buffer", ".")["groups"][0]["form"], "view")
        self.assertEqual(self.report("--select=sub-buffer", "--form=auto", ".")["groups"][0]["form"], "direct")

    def test_flags_for_hosts_and_kernels(self):
        self.write({"src/host.c": HOST.replace("cl_buffer_region", "REGION"), "src/scale.cl": KERNEL.replace("__global", "SPACE")})
        self.configure("hosts: {define: REGION=cl_buffer_region}\nkernels: {define: SPACE=__global}")
        self.assert_sites(".", cwd="src", migrated=1)

    def test_support_folder(self):
        self.write(PROGRAM)
        self.configure("form: view\nsupport-folder: generated/opencl")
        self.assertIn("created generated/opencl/clmigrate_view.h", self.clmigrate(".").stdout)
        self.assertIn('#include "generated/opencl/clmigrate_view.h"', self.read("host.c"))

    def test_offsets_for_a_host_in_another_language(self):
        self.write({"scale.cl": KERNEL, "notes.py": "import pyopencl\n# scale the data\nscale = open('scale.inc')\n",
                    "embed.py": "# Embeds the OpenCL kernels.\nembed('scale')\n",
                    "host.py": "import pyopencl as cl\nprogram.scale(queue, (8,), None, data)\n"})
        self.configure("offsets:\n  - {kernel: sc.*, parameter: data}")
        for _ in range(2):
            self.assertRegex(self.clmigrate("-q", ".", status=1).stdout, r"\Ahost\.py:2:9: warning: .*\[input-other-host\]\n\Z")
        self.assertEqual(json.loads(self.clmigrate("abi", ".").stdout)["kernels"][0]["arguments"], 2)
        self.write({"host.py": "import pyopencl as cl\nprogram.scale(queue, (8,), None, data, offset)\n"})
        self.clmigrate(".", status=1)
        for typed in ("host.py", "./host.py", ".\\host.py"):
            self.configure(f"vouch: {typed}")
            self.clmigrate(".")

    def test_an_offset_of_the_project_is_listed_and_gets_no_second(self):
        kernel = "__kernel void fill(int first, __global float *data)\n{\n    data[first] = 1;\n}\n"
        self.write({"fill.cl": kernel})
        self.configure("offsets:\n  - {kernel: fill, parameter: data, offset: first, unit: 4}\n  - {kernel: fill}")
        self.clmigrate(".", status=1)
        listed = [each for each in json.loads(self.clmigrate("abi", ".").stdout)["kernels"] if each["name"] == "fill"]
        self.assertEqual(listed[0]["arguments"], 2)
        self.assertEqual(listed[0]["offsets"], [{"parameter": "data", "index": 1, "slot": 0, "alignment": 4,
                                                 "declared_alignment": 1, "unit": 4, "size": 4}])


class Comments(TreeTest):
    def test_reach(self):
        end = "&region, &status);"
        for old, new, suppressed in [
            (SITE, "    // clmigrate: ignore\n" + SITE, 1),
            (SITE, "    /* clmigrate: ignore[input, sub-buffer-direct] needed by a driver */\n" + SITE, 1),
            (end, end + " // clmigrate: ignore", 1),
            (end, "\n        " + end + " // clmigrate: ignore[sub-buffer]", 1),
            (SITE, "    // clmigrate: ignore\n" + SITE.replace("= ", "=\n        "), 1),
            ("#include <stdio.h>", "// clmigrate: ignore-file\n#include <stdio.h>", 1),
            (SITE, "    // clmigrate: ignore[input]\n" + SITE, 0),
            ("count * sizeof(int)};", "count * sizeof(int)}; // clmigrate: ignore", 0),
            ("    check(status);", "    // clmigrate: ignore\n    check(status);", 0),
            ('"rb"', '"clmigrate: ignore-file"', 0),
        ]:
            with self.subTest(new):
                self.write({"host.c": HOST.replace(old, new), "scale.cl": KERNEL})
                self.assert_sites(suppressed=suppressed, migrated=1 - suppressed)

    def test_a_kept_site_can_be_accepted(self):
        self.write({**KEPT_PROGRAM, "host.c": HOST.replace(SITE, "    // clmigrate: ignore[kept]\n" + SITE)})
        self.assertIn("0 kept, 1 suppressed", self.clmigrate(".").stdout)


class Baseline(TreeTest):
    def test_survives_moved_lines_and_counts_only_what_is_new(self):
        self.write(KEPT_PROGRAM)
        self.assertIn("accepts 1 finding", self.clmigrate("--write-baseline", ".").stdout)
        self.assertEqual(self.read("host.c"), HOST)
        self.write({"host.c": ("/* new */\n\n" + HOST.replace("    ", "\t").replace("whole, 0", "whole,0")).replace("\n", "\r\n"),
                    ".clmigrate-baseline": self.read(".clmigrate-baseline").replace("\n", "\r\n")})
        self.clmigrate("--check", ".")
        self.assert_sites("--no-baseline", ".", kept=1)
        self.write(second_program("new"))
        self.assert_sites(migrated=1, suppressed=1)

    def test_an_equal_line_in_another_function_is_new(self):
        self.write(KEPT_PROGRAM)
        self.clmigrate("--write-baseline", ".")
        function = HOST[HOST.index("static void scale_tile"):HOST.index("int main")]
        self.write({"host.c": HOST.replace(function, function.replace("scale_tile", "earlier") + function)})
        forms = [group["form"] for group in self.report()["groups"]]
        self.assertEqual((forms[0] == "suppressed", forms[1]), (False, "suppressed"))


if __name__ == "__main__":
    unittest.main()
