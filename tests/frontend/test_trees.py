"""Each trees/NAME.txt is a source called NAME, then any headers after "--- NAME" lines, then its tree after "--- tree".

With --update, the trees are written afresh; read them before committing."""
import platform
import re
import sys
import unittest
from pathlib import Path

from fixture import ProjectTest

CASES = sorted(Path(__file__).with_name("trees").glob("*.txt"))
UPDATE = "--update" in sys.argv
MARK = "--- tree\n"


def portable(tree):
    """Without what differs between machines: __FILE__, and the wording of clang's messages."""
    tree = re.sub(r'string \d+:"/.*(?= macro`__FILE__)', "string", tree)
    return re.sub(r"(?m)^((error|warning) at line \d+).*", r"\1", tree)


class Trees(ProjectTest):
    def unpack(self, case, newline="\n", prefix=""):
        sources, _, expected = case.read_text().partition(MARK)
        parts = [case.stem, *re.split(r"(?m)^--- (.*)\n", sources)]
        for name, text in zip(parts[::2], parts[1::2]):
            self.write(name, prefix + text.replace("\n", newline))
        return sources, expected

    def test_trees(self):
        self.maxDiff = None
        for case in CASES:
            with self.subTest(case.stem):
                sources, expected = self.unpack(case)
                tree = portable(self.dump(case.stem))
                if UPDATE:
                    case.write_text(sources + MARK + tree)
                else:
                    self.assertEqual(tree, expected)

    def test_crlf_and_a_byte_order_mark_change_nothing(self):
        for case in CASES:
            if not case.stem.endswith(".cpp"):
                with self.subTest(case.stem):
                    self.unpack(case)
                    plain = self.dump(case.stem)
                    self.unpack(case, "\r\n", "\ufeff")
                    self.assertEqual(self.dump(case.stem), plain)

    def test_the_prelude_changes_nothing(self):
        for case in CASES:
            if case.stem.endswith(".cpp") and not UPDATE:
                with self.subTest(case.stem):
                    _, expected = self.unpack(case)
                    nowhere = str(self.scratch / "nowhere")
                    self.assertEqual(portable(self.dump(case.stem, "--no-cache", TMPDIR=nowhere)), expected)

    def test_a_name_that_clashes_with_the_prelude(self):
        self.write("a.cpp", "#include <cstdio>\nusing namespace std;\nstruct mutex { int held; };\nmutex lock;\n")
        tree = self.dump("a.cpp")
        self.assertIn("variable lock <mutex>", tree)
        self.assertNotIn("error", tree)

    @unittest.skipUnless(platform.machine() == "x86_64", "needs SSE")
    def test_intrinsics_that_come_with_opencl(self):
        self.write("a.c", "#include <CL/cl.h>\nfloat zero(void) { return _mm_cvtss_f32(_mm_setzero_ps()); }\n")
        tree = self.dump("a.c", "-DCL_TARGET_OPENCL_VERSION=120")
        self.assertIn("call _mm_cvtss_f32 system <float>", tree)
        self.write("b.c", "#include <CL/cl.h>\nvoid *block(void) { return malloc(4); }\n")
        tree += self.dump("b.c", "-DCL_TARGET_OPENCL_VERSION=120")
        self.assertNotIn("error", tree)

    def test_only_khronos_headers_are_foreign(self):
        self.write("CL/cl.h", "/* Copyright The Khronos Group Inc. */\nstatic int theirs(void) { return 1; }\n")
        self.write("opencl.h", "static int ours(void) { return 2; }\n")
        self.write("a.c", '#include "CL/cl.h"\n#include "opencl.h"\nint sum(void) { return theirs() + ours(); }\n')
        tree = self.dump("a.c")
        self.assertIn("call theirs system", tree)
        self.assertNotIn("function theirs", tree)
        self.assertIn("function ours", tree)

    def test_changed_and_new_files_of_the_overlay(self):
        self.write("src/a.c", '#include "old.h"\n#include "../include/new.h"\nint sum = OLD + NEW;\n')
        self.write("src/old.h", "#define OLD 1\n")
        tree = self.dump("src/a.c", "--put=src/old.h=#define OLD 20", "--put=include/new.h=#define NEW 300")
        self.assertIn("binary + =320", tree)


if __name__ == "__main__":
    unittest.main(argv=[word for word in sys.argv if word != "--update"])
