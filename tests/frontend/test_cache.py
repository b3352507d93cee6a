"""The cache saves parses, and no result depends on it."""
import os
import unittest

from fixture import DUMP_TREE, ProjectTest

FILES = ("a.c", "b.c", "-Iearly", "-Ilate")


class Cache(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("late/size.h", "#define SIZE 11\n")
        self.write("a.c", '#include "size.h"\nint a = SIZE;\n')
        self.write("b.c", "#include <stdio.h>\nint b = 2;\n")
        self.first = self.dump(*FILES)

    def expect(self, value, parsed, *more):
        self.assertIn(f"number ={value} ", self.dump(*FILES, *more))
        self.assertEqual(self.parsed, parsed)

    def test_nothing_changed(self):
        self.assertEqual(self.parsed, ["a.c", "b.c"])
        os.utime(self.root / "late/size.h")
        self.assertEqual(self.dump(*FILES), self.first)
        self.assertEqual(self.parsed, [])

    def test_a_changed_file_alone_is_parsed(self):
        self.write("b.c", "int b = 33;\n")
        self.expect(33, ["b.c"])

    def test_a_header_of_the_same_size_and_time(self):
        before = (self.root / "late/size.h").stat()
        self.write("late/size.h", "#define SIZE 22\n")
        os.utime(self.root / "late/size.h", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.expect(22, ["a.c"])

    def test_a_header_outside_the_project(self):
        self.write("b.c", '#include "../outside.h"\nint b = OUTSIDE;\n')
        for value in (44, 555):
            self.write("../outside.h", f"#define OUTSIDE {value}\n")
            self.expect(value, ["b.c"])

    def test_a_link_that_points_elsewhere(self):
        self.write("b.c", '#include "link.h"\nint b = LINKED;\n')
        for value in (44, 55):
            self.write(f"{value}.h", f"#define LINKED {value}\n")
            (self.root / "link.h").unlink(missing_ok=True)
            (self.root / "link.h").symlink_to(f"{value}.h")
            self.expect(value, ["b.c"])

    def test_new_headers_that_shadow_old_ones(self):
        self.write("early/size.h", "#define SIZE 22\n")
        self.expect(22, ["a.c"])
        self.write("size.h", "#define SIZE 33\n")
        self.expect(33, ["a.c"])
        self.write("early/stdio.h", "int shadow = 44;\n")
        self.expect(44, ["b.c"])

    def test_a_header_that_is_only_tested_for(self):
        self.write("b.c", '#if __has_include("extra.h")\nint b = 66;\n#else\nint b = 77;\n#endif\n')
        self.expect(77, ["b.c"])
        self.write("late/extra.h", "")
        self.expect(66, ["b.c"])
        (self.root / "late/extra.h").unlink()
        self.expect(77, [])

    def test_other_flags(self):
        self.write("b.c", "int b = GIVEN;\n")
        self.expect(5, ["a.c", "b.c"], "-DGIVEN=5")
        self.expect(6, ["a.c", "b.c"], "-DGIVEN=6")

    def test_a_header_as_it_is_and_as_it_would_be(self):
        self.expect(22, ["a.c"], "--put=late/size.h=#define SIZE 22")
        self.expect(11, [])
        self.expect(22, [], "--put=late/size.h=#define SIZE 22")
        self.expect(33, ["a.c"], "--put=size.h=#define SIZE 33")

    def test_damage(self):
        self.write("c.cpp", "#include <vector>\nint size(std::vector<int> &v) { return v.size(); }\n")
        expected = self.dump("c.cpp", *FILES)
        self.assertEqual(len(list(self.cache.glob("*.pch"))), 1)
        for damage in (lambda data: data[:len(data) // 2], lambda data: data[:-40] + bytes(b ^ 1 for b in data[-40:])):
            for path in self.cache.iterdir():
                if path.suffix != ".prelude":
                    path.write_bytes(damage(path.read_bytes()))
            self.assertEqual(self.dump("c.cpp", *FILES), expected)
            self.assertEqual(self.parsed, ["c.cpp", "a.c", "b.c"])

    def test_runs_at_once(self):
        self.write("c.cpp", "#include <string>\nstd::string name;\n")
        runs = [self.start(DUMP_TREE, "c.cpp", *FILES, "-DFRESH") for _ in range(3)]
        trees = {self.finish(run) for run in runs}
        self.assertEqual(trees, {self.dump("c.cpp", *FILES, "-DFRESH")})
        self.assertEqual(self.parsed, [])
        self.assertIn("variable name", trees.pop())

    def test_turned_off(self):
        self.write("c.cpp", "#include <string>\nstd::string name;\n")
        before = sorted(self.cache.iterdir())
        (self.scratch / "tmp").mkdir()
        self.dump("c.cpp", *FILES, "--no-cache", "--twice", TMPDIR=str(self.scratch / "tmp"))
        self.assertEqual(self.parsed, ["c.cpp", "a.c", "b.c"])
        self.assertEqual(sorted(self.cache.iterdir()), before)
        self.assertEqual(list((self.scratch / "tmp").iterdir()), [])

    def test_a_folder_that_cannot_be_made(self):
        self.assertEqual(self.dump(*FILES, XDG_CACHE_HOME=str(self.root / "a.c")), self.first)

    def test_the_least_recently_used_are_trimmed(self):
        for age in range(6):
            with (self.cache / f"{age}-0.unit").open("wb") as sparse:
                sparse.truncate(100 << 20)
            os.utime(self.cache / f"{age}-0.unit", (1000 - age, 1000 - age))
        self.write("b.c", "int b = 33;\n")
        self.expect(33, ["b.c"])
        self.assertEqual(sorted(path.name for path in self.cache.glob("?-0.unit")), ["0-0.unit", "1-0.unit", "2-0.unit"])
        self.expect(33, [])


if __name__ == "__main__":
    unittest.main()
