"""What a message tells the user to do is true, and no site goes unmentioned."""
import unittest

from fixture import HOST, KEPT_PROGRAM, PROGRAM, SITE, TreeTest

OTHER_HOSTS = {
    "a.py": 'import pyopencl\n"""whole.get_sub_region(0, 4)"""\ntile = whole.get_sub_region(4, 8)  # not get_sub_region(0, 8)\n',
    "b.rs": "fn create_sub_buffer<'a>(whole: &'a Buffer) {\n    let tile = whole.create_sub_buffer(None, 4, 8)?;\n}\n",
    "C.java": "class C {\n    native cl_mem clCreateSubBuffer();\n    // clCreateSubBuffer(old)\n    cl_mem tile = clCreateSubBuffer(whole);\n}\n",
}


class OtherLanguages(TreeTest):
    def test_their_sites_are_counted_and_placed(self):
        self.write(OTHER_HOSTS)
        findings = self.assert_sites(kept=3)["findings"]
        self.assertEqual([(each["file"], each["line"], each["rule"]) for each in findings],
                         [("C.java", 4, "kept-language"), ("a.py", 3, "kept-language"), ("b.rs", 2, "kept-language")])
        self.assertRegex(findings[0]["advice"], "run --emulate.*clmigrate abi")
        self.write(PROGRAM)
        self.assertIn("1 site migrated, 3 kept", self.clmigrate(".", status=1).stdout)

    def test_slices_of_a_pyopencl_buffer(self):
        lines = ["import pyopencl as ocl",
                 "whole = ocl.Buffer(context, flags, size=64)",
                 "kernel(queue, size, None, whole[4:], numbers[4:])  # site",
                 "def tile(data: ocl.Buffer, numbers, count=size(1, 2)):",
                 "    part = data[first(0):ends[1]]  # site",
                 "    local = ocl.Buffer(context, flags)",
                 "    return part[1:], numbers[1:], other.local[1:], 'local[1:]'",
                 "def other():",
                 "    return local[1:], data[1:], whole[:8]  # site",
                 "class Layer:",
                 "    def __init__(self):",
                 "        self.weights = ocl.Buffer(context, flags)",
                 "    def run(self, whole):",
                 "        return whole[4:], self.weights[4:8]  # site",
                 "again = ocl.Buffer(context, flags)",
                 "again = numpy.zeros(8)",
                 "print(again[1:2])"]
        for end in ("\n", "\r\n"):
            self.write({"a.py": end.join(lines), "b.py": "# not pyopencl\nwhole = Buffer(8)\nwhole[1:2]\n"})
            self.assertEqual([(each["file"], each["line"]) for each in self.assert_sites(kept=4)["findings"]],
                             [("a.py", number) for number, line in enumerate(lines, 1) if line.endswith("# site")])

    def test_another_api_s_are_not(self):
        self.write({"draw.js": "const part = mesh.createSubBuffer(4, 8);\n"})
        self.assert_sites()

    def test_they_can_be_suppressed(self):
        site = "tile = whole.get_sub_region(4, 8)"
        self.write({"a.py": f"import pyopencl\n# clmigrate: ignore\n{site}\n{site}  # clmigrate: ignore[kept]\n{site}\n"})
        self.assertEqual(self.assert_sites(kept=1, suppressed=2)["findings"][0]["line"], 5)
        self.write(OTHER_HOSTS)
        self.clmigrate("--write-baseline", ".")
        self.assert_sites(suppressed=3)

    def test_a_host_that_holds_a_kernel_back_is_told_both_ways_out(self):
        self.write({**PROGRAM, "host.py": "import pyopencl\nprogram.scale(queue, (8,), None, data)\n"})
        self.assertRegex(self.clmigrate("--check", ".", status=1).stdout, "help: .*clmigrate abi.*run --emulate")

    def test_one_around_the_project_or_behind_a_link_can_be_vouched_for(self):
        self.write({**{f"app/{name}": text for name, text in PROGRAM.items()}, "app/.clmigrate.yaml": "",
                    "tools/host.py": "import pyopencl\nprogram.scale(queue, (8,), None, data)\n"})
        (self.tree / "app/linked").symlink_to("../tools")
        self.git("init", "-q")
        self.assert_sites("app", kept=1)
        for typed in ("../tools/host.py", "../*/*.py", "..", "linked/"):
            with self.subTest(typed):
                self.write({"app/.clmigrate.yaml": f"vouch: {typed}"})
                self.assert_sites("app", migrated=1)


class Blockers(TreeTest):
    def test_all_missing_headers_are_named_at_once(self):
        host = HOST.replace("<stdio.h>", '<stdio.h>\n#include "gen/text.h"\n#include <version.h>').replace("source = text;", "source = TEXT; log_it();")
        self.write({"host.c": host, "log.c": "#include <CL/cl.h>\n#include <logger.h>\nvoid log_it(void) {}\n"})
        said = self.clmigrate("--check", ".", status=1).stdout
        self.assertIn("kept, perhaps only for lack of a header", said)
        self.assertIn("note: not found: `gen/text.h`, `version.h`, `logger.h`\n", said)

    def test_but_not_where_they_cannot_be_the_cause(self):
        self.write({**KEPT_PROGRAM, "host.c": "#include <version.h>\n" + HOST})
        self.assertNotIn("version.h", self.clmigrate("--check", ".", status=1).stdout)

    def test_sites_share_a_message_only_if_they_share_every_blocker(self):
        image = "    clCreateImage(0, 0, 0, &(cl_image_desc){.buffer = tile}, 0, 0);\n"
        callback = "    clSetMemObjectDestructorCallback(tile, 0, 0);\n"
        for folder, uses in (("a", image), ("b", image), ("c", image + callback)):
            self.write({f"{folder}/host.c": HOST[:HOST.index(SITE)] + SITE + "whole, 0, 1, &region, &status);\n" + uses + "}\nint main(void) {}\n"})
        said = self.clmigrate("--check", ".", status=1).stdout
        self.assertEqual(said.count("[kept-image]"), 2, said)
        self.assertIn("also: it has a destructor callback", said)


if __name__ == "__main__":
    unittest.main()
