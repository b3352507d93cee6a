"""Actions, exit statuses, messages, and mistakes on the command line."""
import json
import os
import pty
import subprocess
import unittest

from fixture import HOST, KEPT_PROGRAM, KERNEL, PROGRAM, SITE_LINE, TOOL, TreeTest, second_program


class Actions(TreeTest):
    def test_check_and_diff_write_nothing(self):
        self.write(PROGRAM)
        before = self.snapshot()
        checked = self.clmigrate("--check", ".", status=1).stdout
        self.assertRegex(checked, rf"host\.c:{SITE_LINE}:19: \w+: .* \[sub-buffer-direct\]\n"
                                  rf" +{SITE_LINE} \|     cl_mem tile = clCreateSubBuffer.*\n +\| {{19}}\^~{{16}}\n")
        self.assertTrue(checked.endswith("1 site to migrate, 0 kept, 0 suppressed; 2 files to change; 0 findings left\n"))
        self.assertTrue(self.clmigrate("--diff", ".", status=1).stdout.startswith("diff --git a/host.c b/host.c\n"))
        self.assertEqual(self.snapshot(), before)

    def test_writing_leaves_nothing_to_do(self):
        self.write(PROGRAM)
        self.assertIn("rewrote host.c\nrewrote scale.cl\n1 site migrated", self.clmigrate(".").stdout)
        self.assert_migrated()
        self.assertEqual(self.snapshot().keys(), PROGRAM.keys())
        self.assertEqual(self.clmigrate("--diff", ".").stdout, "")
        self.assertEqual(self.clmigrate("--check", "--quiet", ".").stdout, "")

    def test_kept_site_is_a_finding(self):
        self.write(KEPT_PROGRAM)
        self.assertRegex(self.clmigrate("-q", ".", status=1).stdout, rf"\Ahost\.c:{SITE_LINE}:19: warning: .*\[kept-[a-z-]+\]\n\Z")

    def test_findings_point_at_the_lines_as_they_are_now(self):
        self.write({"host.c": HOST + "// clmigrate: ignore[no-such-rule]\n", "scale.cl": KERNEL})
        said = self.clmigrate("-q", ".", status=1).stdout
        line = self.read("host.c").count("\n")
        self.assertNotEqual(line, HOST.count("\n") + 1)
        self.assertEqual(said, f"host.c:{line}:1: warning: this comment names `no-such-rule`, which is no rule [input-comment]\n")

    def test_one_group_at_a_time(self):
        self.write({**PROGRAM, **second_program("other")})
        self.clmigrate("--only", f"other/host.c:{SITE_LINE}:19:", ".")
        self.assert_migrated("other/host.c", "other/grow.cl")
        self.assertEqual(self.read("host.c"), HOST)
        self.assertIn("has no sub-buffer site", self.clmigrate("--only", "host.c:1", ".", status=2).stderr)

    def test_abi(self):
        self.write({**PROGRAM, ".clmigrate.yaml": "alignments: {kernel: scale, bytes: 16}"})
        self.assertEqual(json.loads(self.clmigrate("abi", ".").stdout)["kernels"][0]["offsets"], [])
        self.clmigrate(".")
        self.assertEqual(json.loads(self.clmigrate("abi", ".").stdout), {"version": 1, "kernels": [
            {"name": "scale", "file": "scale.cl", "line": 2, "arguments": 2,
             "offsets": [{"parameter": "data", "index": 0, "slot": 1, "alignment": 16, "declared_alignment": 16}]}]})

    def test_verbose_names_the_flags(self):
        self.write(PROGRAM)
        self.assertRegex(self.clmigrate("-v", "-DFAST=1", "--check", ".", status=1).stderr, r"host\.c: parsed as C, .* -DFAST=1")

    def test_output_that_cannot_be_written_is_a_failure(self):
        self.write(PROGRAM)
        self.assertIn("cannot write the output", self.run_command("sh", "-c", '"$0" --diff . >/dev/full', TOOL, status=2).stderr)


class Colour(TreeTest):
    def on_terminal(self, **environment):
        ours, theirs = pty.openpty()
        subprocess.run([TOOL, "--check", "."], cwd=self.tree, stdout=theirs, check=True,
                       env={**self.environment, "TERM": "xterm", **environment})
        said = os.read(ours, 4096)
        os.close(ours)
        os.close(theirs)
        return said

    def test_only_on_a_terminal_that_wants_it(self):
        self.assertIn(b"\033[", self.on_terminal())
        self.assertNotIn(b"\033", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\033", self.clmigrate("--check", ".").stdout)
        self.assertIn("\033[", self.clmigrate("--check", "--color=always", ".").stdout)

    def test_source_cannot_steer_the_terminal(self):
        self.write({**KEPT_PROGRAM, "host.c": HOST.replace("&region, &status);", "&region, &status); /* \033[2J */")})
        self.assertIn("/* ?[2J */", self.clmigrate(".", status=1).stdout)


class Mistakes(TreeTest):
    def test_each_is_named(self):
        for arguments, said in [
            ([], "give a file or folder"),
            (["absent"], "cannot read absent: No such file"),
            (["--chek", "."], "did you mean `--check`?"),
            (["--format=jsno", "."], "did you mean `json`?"),
            (["--form", "x", "."], "the choices are auto, direct, view"),
            (["--select=sub-bufer", "."], "did you mean `sub-buffer`?"),
            (["--diff", "--check", "."], "give only one of"),
            (["-j0", "."], "expected a number from 1"),
            ([".", "-I"], "expected DIR after it"),
            (["-p", ".", "."], "there is no compile_commands.json"),
            (["--only=host.c", "."], "expected FILE:LINE"),
            (["--config=absent.yaml", "."], "cannot read absent.yaml"),
            (["explain", "input-conflit"], "did you mean `input-conflict`?"),
        ]:
            with self.subTest(arguments):
                self.assertIn(said, self.clmigrate(*arguments, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
