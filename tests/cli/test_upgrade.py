"""What release 0.1.0 wrote keeps working. Each tree is that release's own output."""
import shutil
import unittest

from fixture import REPOSITORY, TreeTest

TESTS = REPOSITORY / "tests"


class Release(TreeTest):
    def copy(self, tree):
        self.new_tree()
        shutil.copytree(TESTS / tree, self.tree, dirs_exist_ok=True)
        shutil.copy(TESTS / "golden/common/setup.h", self.tree)

    def assert_runs_under_the_shim(self):
        source, = self.tree.glob("main.*")
        self.run_command("cc" if source.suffix == ".c" else "c++", "-Wall", "-Wextra", "-Werror", source, "-o", self.home / "program", "-lOpenCL")
        self.assertIn("PASS", self.clmigrate("run", "--", self.home / "program", 3).stdout)

    def test_a_configuration_a_baseline_and_the_direct_form(self):
        self.copy("cli/trees/release-0.1.0")
        self.assert_runs_under_the_shim()
        before = self.snapshot()
        self.assertIn("0 sites migrated, 0 kept, 1 suppressed", self.clmigrate(".").stdout)
        self.clmigrate("--write-baseline", ".")
        self.assertEqual(self.snapshot(), before)
        self.assertIn("1 site migrated", self.clmigrate("--no-baseline", ".").stdout)
        self.assertIn("clEnqueueBarrierWithWaitList", self.read("main.c"))
        self.assert_runs_under_the_shim()

    def test_views(self):
        for tree in ("format-1-c", "format-1-bindings"):
            with self.subTest(tree):
                self.copy(f"view/trees/{tree}")
                self.assert_runs_under_the_shim()
                self.clmigrate(".")
                self.clmigrate("--check", ".")
                self.assert_runs_under_the_shim()


if __name__ == "__main__":
    unittest.main()
