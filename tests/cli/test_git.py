"""Which files git gives the tool, and which of them it may write."""
import os
import unittest

from fixture import HOST, KERNEL, PROGRAM, TreeTest, second_program

UNPARSED_SITE = "void f(void) { clCreateSubBuffer(); }\n"


class Git(TreeTest):
    def files_with_sites(self, *arguments, **options):
        return sorted(site["file"] for group in self.report(*arguments, **options)["groups"] for site in group["sites"])

    def commit(self, cwd="."):
        self.git("init", "-q", cwd=cwd)
        self.git("add", ".", cwd=cwd)
        self.git("commit", "-qm", "Start", cwd=cwd)

    def test_any_format_of_the_index(self):
        for start, change in (([], "--index-version=4"), ([], "--split-index"), (["--object-format=sha256"], "--refresh")):
            self.new_tree({".gitignore": "vendor/\n", "vendor/a.c": UNPARSED_SITE, "vendor/b.c": UNPARSED_SITE})
            self.git("init", "-q", *start)
            self.git("add", "-f", "vendor/a.c")
            self.git("update-index", change)
            self.assertEqual(self.files_with_sites(), ["vendor/a.c"])

    def test_the_user_s_own_ignore_file_and_a_second_work_tree(self):
        self.write({"a.c": UNPARSED_SITE})
        self.commit()
        self.write({".git/info/exclude": "b.c\n", ".git/mine": "c.c\n"})
        self.git("config", "core.excludesFile", self.tree / ".git/mine")
        self.git("worktree", "add", "-q", "second")
        self.write({"second/b.c": UNPARSED_SITE, "second/c.c": UNPARSED_SITE})
        self.assertEqual(self.files_with_sites(cwd="second"), ["a.c"])
        self.assertEqual(self.files_with_sites(), ["a.c"])

    def test_a_gitignore_holds_without_git(self):
        self.write({".gitignore": "*.gen.c\n", "a.c": UNPARSED_SITE, "src/b.gen.c": UNPARSED_SITE})
        self.assertEqual(self.files_with_sites(), ["a.c"])

    def test_a_failure_of_git_is_passed_on(self):
        self.write(PROGRAM)
        self.commit()
        self.write({".git/index": "damaged"})
        self.assertRegex(self.clmigrate(".", status=2).stderr, "git cannot list the files.*index")
        self.assertEqual(self.read("host.c"), HOST)

    def test_other_projects_are_written_only_when_named(self):
        for mark in ("repository", "configuration"):
            self.new_tree({**second_program("own"), "inner/host.c": HOST, "inner/scale.cl": KERNEL})
            if mark == "repository":
                self.commit("inner")
            else:
                self.write({"inner/.clmigrate.yaml": ""})
            self.commit()
            self.clmigrate(".")
            self.assert_migrated("own/host.c", "own/grow.cl")
            self.assertEqual(self.read("inner/host.c"), HOST)
            self.clmigrate(".", "inner")
            self.assert_migrated("inner/host.c", "inner/scale.cl")

    def test_a_kernel_in_a_submodule_is_the_reason_given(self):
        self.write({"host.c": HOST, "inner/scale.cl": KERNEL})
        self.commit("inner")
        self.commit()
        self.assertIn("inner/scale.cl, which is in a submodule", self.clmigrate(".", status=1).stdout)

    def test_a_hook_keeps_to_tracked_files(self):
        self.write(PROGRAM)
        self.commit()
        self.write(second_program("draft"))
        self.assertEqual(self.files_with_sites(), ["draft/host.c", "host.c"])
        self.assertEqual(self.files_with_sites("--tracked", "."), ["host.c"])
        self.assertEqual(self.files_with_sites(env={"GIT_INDEX_FILE": ".git/index"}), ["host.c"])
        self.clmigrate(".", env={"PRE_COMMIT": "1"})
        self.assert_migrated()
        self.assertIn("clCreateSubBuffer", self.read("draft/host.c"))

    def test_a_draft_holds_back_a_migration_that_would_break_it_and_fails_no_later_commit(self):
        self.write(PROGRAM)
        self.commit()
        self.write({"draft.c": HOST})
        self.assertIn("help: `git add` it", self.clmigrate("--tracked", ".", status=1).stdout)
        self.clmigrate(".")
        self.write({"draft.c": HOST})
        self.clmigrate("--tracked", "--check", ".")

    def test_a_deleted_file_and_a_linked_folder_are_no_fault(self):
        self.write({**PROGRAM, "gone.c": UNPARSED_SITE})
        os.symlink(self.home, self.tree / "up")
        self.commit()
        (self.tree / "gone.c").unlink()
        self.clmigrate(".")
        self.assert_migrated()


if __name__ == "__main__":
    unittest.main()
