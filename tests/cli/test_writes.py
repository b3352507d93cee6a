"""Whatever goes wrong while files are written, each stays whole and the tree is never half migrated in silence."""
import itertools
import os
import shutil
import subprocess
import unittest

from fixture import BUILD, HOST, KERNEL, TOOL, TreeTest

FILES = {"src/host.c": HOST, "kernels/scale.cl": KERNEL}


class Writes(TreeTest):
    def setUp(self):
        super().setUp()
        self.write(FILES)
        self.before = self.snapshot()
        self.clmigrate("--form=view", ".")
        self.after = self.snapshot()
        self.new_tree(FILES)

    def migrate(self, **options):
        return self.clmigrate("--form=view", ".", **options)

    def with_fault_at_each_step(self, fault):
        for step in itertools.count():
            # The same path each time, so that the cache spares the parsing.
            shutil.rmtree(self.tree)
            self.write(FILES)
            mark = self.home / f"reached-{step}"
            sanitizer = self.environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
            done = self.migrate(status=None, env={"LD_PRELOAD": str(BUILD / "tests/cli/libwrite-faults.so"), "ASAN_OPTIONS": sanitizer,
                                                  "FAULT": fault, "FAULT_STEP": str(step), "FAULT_MARK": str(mark)})
            if not mark.exists():
                self.assertGreater(step, 10)
                return
            yield done

    def sources(self):
        return {name: text for name, text in self.snapshot().items() if ".clmigrate-" not in name}

    def is_half_written(self):
        return self.sources() not in (self.before, self.after)

    def test_killed_at_any_step(self):
        halves = 0
        for _ in self.with_fault_at_each_step("kill"):
            for name, text in self.sources().items():
                self.assertIn(text, (self.before.get(name), self.after[name]))
            if self.is_half_written():
                halves += 1
                self.assertIn("half written", self.clmigrate("--check", ".", status=2).stderr)
            self.migrate()
            self.assertEqual(self.snapshot(), self.after)
        self.assertGreater(halves, 0)

    def test_moved_after_a_kill(self):
        next(done for done in self.with_fault_at_each_step("kill") if self.is_half_written())
        self.tree = self.tree.rename(self.home / "moved")
        self.migrate()
        self.assertEqual(self.snapshot(), self.after)

    def test_edited_after_a_kill(self):
        next(done for done in self.with_fault_at_each_step("kill") if self.is_half_written())
        self.write({"src/host.c": HOST + "/* later */\n"})
        self.assertIn("src/host.c has been edited since", self.migrate(status=2).stderr)
        self.assertEqual(self.read("src/host.c"), HOST + "/* later */\n")

    def interrupt_after_the_kernel(self):
        next(done for done in self.with_fault_at_each_step("kill") if self.read("kernels/scale.cl") != KERNEL)

    def test_restored_after_a_kill(self):
        self.interrupt_after_the_kernel()
        self.write(FILES)
        self.clmigrate("--check", ".", status=1)
        self.migrate()
        self.assertEqual(self.snapshot(), self.after)

    def test_replaced_after_a_kill(self):
        self.interrupt_after_the_kernel()
        self.write({"kernels/scale.cl": "/* of another branch */\n" + KERNEL})
        self.assertIn("kernels/scale.cl has changed since", self.migrate(status=2).stderr)
        self.assertEqual(self.read("src/host.c"), HOST)

    def test_a_hard_link_is_not_split(self):
        os.link(self.tree / "kernels/scale.cl", self.home / "elsewhere.cl")
        self.assertRegex(self.migrate(status=2).stderr, "scale.cl: it has other hard links.*no file was changed")
        self.assertEqual(self.snapshot(), self.before)

    def test_extended_attributes_survive(self):
        try:
            os.setxattr(self.tree / "src/host.c", "user.origin", b"here")
        except OSError:
            self.skipTest("this file system has no extended attributes")
        self.migrate()
        self.assertEqual(os.getxattr(self.tree / "src/host.c", "user.origin"), b"here")

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_another_user_s_file_in_a_sticky_folder(self):
        for path in (self.home, self.tree, *self.tree.rglob("*")):
            path.chmod(0o777)
        (self.tree / "src").chmod(0o1777)
        for part in ("bin", "lib"):
            shutil.copytree(BUILD / part, self.home / part)
        done = self.run_command(self.home / "bin/clmigrate", "--no-cache", ".", user=65534, status=2)
        self.assertRegex(done.stderr, "host.c: .*sticky bit; no file was changed")
        self.assertEqual(self.snapshot(), self.before)

    def test_full_disk_at_any_step(self):
        for done in self.with_fault_at_each_step("full"):
            self.assertEqual(done.returncode, 2)
            self.assertIn("No space left", done.stderr)
            if "no file was changed" in done.stderr:
                self.assertEqual(self.snapshot(), self.before)
            else:
                self.migrate()
                self.assertEqual(self.snapshot(), self.after)

    def test_edited_during_the_run(self):
        done = next(self.with_fault_at_each_step("src/host.c"))
        self.assertEqual(done.returncode, 2)
        self.assertIn("src/host.c: it was changed while clmigrate ran", done.stderr)
        self.assertEqual(self.snapshot(), {**self.before, "src/host.c": HOST.encode() + b"/* edited meanwhile */\n"})

    def test_read_only_file(self):
        (self.tree / "src/host.c").chmod(0o444)
        self.assertIn("src/host.c: it is read-only; no file was changed", self.migrate(status=2).stderr)
        self.assertEqual(self.snapshot(), self.before)

    def test_modes_and_links_survive(self):
        (self.tree / "src/host.c").chmod(0o750)
        (self.tree / "src/scale.cl").symlink_to("../kernels/scale.cl")
        self.migrate()
        self.assertEqual((self.tree / "src/host.c").stat().st_mode & 0o777, 0o750)
        self.assertTrue((self.tree / "src/scale.cl").is_symlink())
        self.assertEqual(self.snapshot()["src/scale.cl"], self.after["kernels/scale.cl"])

    def test_nothing_is_written_through_a_link_that_leads_outside(self):
        for link, target in [("src/scale.cl", "../kernels/scale.cl"), ("src/kernels", "../kernels")]:
            self.new_tree(FILES)
            (self.tree / link).symlink_to(target)
            before = self.snapshot()
            self.assertIn("1 kept", self.clmigrate("src", status=1).stdout)
            self.assertEqual(self.snapshot(), before)

    def test_no_header_is_created_through_such_a_link(self):
        outside = self.home / "outside"
        outside.mkdir()
        (self.tree / "generated").symlink_to(outside)
        self.write({".clmigrate.yaml": "support-folder: generated"})
        self.assertIn("1 kept", self.migrate(status=1).stdout)
        self.assertEqual(list(outside.iterdir()), [])

    def test_two_runs_at_once(self):
        runs = [subprocess.Popen([TOOL, "--form=view", "."], cwd=self.tree, env=self.environment,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(2)]
        self.assertIn(0, [run.wait() for run in runs])
        self.assertEqual(self.snapshot(), self.after)


if __name__ == "__main__":
    unittest.main()
