"""A file past a limit is refused by name, and the files after it are still served."""
import os
import shutil
import signal
import unittest
from pathlib import Path

from fixture import DUMP_TREE, ProjectTest

BOMB = "#define M0 x +\n" + "".join(f"#define M{n} M{n - 1} M{n - 1}\n" for n in range(1, 41)) + "int f(int x) { return M40 1; }\n"


class Limits(ProjectTest):
    prefix = ()

    def setUp(self):
        super().setUp()
        self.write("good.c", "int good = 1;\n")

    def refused(self, name, text, cause):
        self.write(name, text)
        self.expect(self.finish(self.start(*self.prefix, DUMP_TREE, name, "good.c")), name, cause)

    def expect(self, tree, name, cause):
        self.assertRegex(tree, f"failure: {name}: .*{cause}")
        self.assertIn("variable good", tree)

    def test_macro_bomb(self):
        self.refused("bomb.cl", BOMB, "limit of")

    def test_macro_bomb_in_a_header(self):
        self.write("bomb.h", BOMB)
        self.refused("bomb.cpp", '#include "bomb.h"\n', "limit of")

    def test_long_chain_of_operators(self):
        self.refused("chain.c", "int f(int x) { return x" + " + x" * 100_000 + "; }", "nested more than")

    def test_nested_operators(self):
        self.refused("nested.cl", "int f(int x) { return " + "- " * 100_000 + "x; }", "nested more than")

    def test_chained_conditions(self):
        self.refused("chain.c", "int f(int x) { " + "if (x) return 1; else " * 10_000 + "return 0; }", "nested more than")

    def test_nesting_within_the_limit(self):
        self.write("deep.c", "int f(int x) { return x" + " + x" * 2_400 + "; }")
        self.write("deep.cl", "int f(int x) { " + "if (x) return 1; else " * 1_000 + "return " + "- " * 1_400 + "x; }")
        tree = self.finish(self.start(*self.prefix, DUMP_TREE, "deep.c", "deep.cl"))
        self.assertEqual((tree.count("binary +"), tree.count("unary -")), (2_400, 1_400))

    def test_include_cycle(self):
        self.write("a.h", '#include "b.h"\n#include "b.h"\n')
        self.write("b.h", '#include "a.h"\n#include "a.h"\n')
        self.refused("cycle.c", '#include "a.h"\n', "form a cycle")

    def test_large_header(self):
        self.write("large.h", "/*" + " " * (33 << 20) + "*/\n")
        self.refused("large.c", '#include "large.h"\n', "larger than the limit of 32 MiB")


class LimitedAddressSpace(Limits):
    prefix = ("bash", "-c", 'ulimit -v 8000000 && exec "$@"', "bash")
    test_macro_bomb = test_chained_conditions = None  # slow, and the others take the same paths


class Workers(ProjectTest):
    def test_a_crash_is_a_message(self):
        self.write("good.c", "int good = 1;\n")
        self.write("waits.c", '#include "pipe.h"\n')
        os.mkfifo(self.root / "pipe.h")
        run = self.start(DUMP_TREE, "waits.c", "good.c")
        with (self.root / "pipe.h").open("w"):  # returns once the worker is reading it
            worker = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text()
            os.kill(int(worker), signal.SIGKILL)
        tree = self.finish(run)
        self.assertIn("failure: waits.c: the parser crashed on it (Killed)", tree)
        self.assertIn("variable good", tree)

    def test_a_fault_gets_a_second_try(self):
        self.write("waits.c", '#include "pipe.h"\nint good = 1;\n')
        os.mkfifo(self.root / "pipe.h")
        run = self.start(DUMP_TREE, "waits.c")
        with (self.root / "pipe.h").open("w"):
            worker = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text()
            os.unlink(self.root / "pipe.h")
            self.write("pipe.h", "\n")
            os.kill(int(worker), signal.SIGILL)
        tree = self.finish(run)
        self.assertNotIn("failure", tree)
        self.assertIn("variable good", tree)

    def test_a_header_that_never_comes(self):
        self.write("waits.c", '#include "pipe.h"\n')
        os.mkfifo(self.root / "pipe.h")
        self.assertIn("failure: waits.c: the parser waited", self.dump("waits.c"))

    def test_no_worker(self):
        self.write("good.c", "int good = 1;\n")
        alone = shutil.copy(DUMP_TREE, self.root)
        self.assertIn("the parser could not be started", self.finish(self.start(alone, "good.c")))


if __name__ == "__main__":
    unittest.main()
