"""The patch and the reports that machines and reviewers read."""
import json
import re
import shutil
import unittest

from fixture import HOST, KEPT_PROGRAM, KERNEL, PROGRAM, REPOSITORY, SITE, SITE_LINE, TOOL, TreeTest, second_program

MIXED = {**second_program("a"), **{f"z/{name}": text for name, text in KEPT_PROGRAM.items()}}


class Patch(TreeTest):
    def assert_patch_is_the_migration(self, files, *options, cwd="."):
        self.new_tree(files)
        self.git("init", "-q")
        patch = self.clmigrate("--diff", *options, ".", cwd=cwd, status=1).bytes
        self.git("apply", cwd=cwd, input=patch)
        patched = self.snapshot()
        self.new_tree(files)
        self.clmigrate(*options, ".", cwd=cwd)
        self.assertEqual(patched, self.snapshot())

    def test_line_ends(self):
        self.assert_patch_is_the_migration({name: text.replace("\n", "\r\n") for name, text in PROGRAM.items()})
        self.assert_patch_is_the_migration({"host.c": HOST, "scale.cl": " ".join(KERNEL.split())})

    def test_new_files_and_odd_paths(self):
        for folder in ["two words", 'caf\u00e9 "x"\t\\']:
            self.assert_patch_is_the_migration(second_program(folder), "--form=view")

    def test_from_a_folder_below_the_top(self):
        self.assert_patch_is_the_migration(second_program("src/app"), cwd="src")


class Reports(TreeTest):
    def test_same_bytes_whatever_the_jobs_locale_or_folder(self):
        def outputs(jobs, locale):
            self.new_tree(MIXED)
            actions = [["--diff"]] + [["--check", f"--format={name}"] for name in ["text", "json", "sarif", "github", "markdown"]]
            return [self.clmigrate(*action, jobs, ".", env={"LC_ALL": locale}, status=1).bytes for action in actions]
        self.assertEqual(outputs("-j1", "C"), outputs("-j4", "C.UTF-8"))

    def test_json(self):
        self.write(MIXED)
        report = self.report()
        self.assertEqual((report["version"], report["written"]), (1, False))
        self.assertEqual([group["form"] for group in report["groups"]], ["direct", "kept"])
        self.assertEqual(report["groups"][0]["parameters"], [{"kernel": "grow", "parameter": "data"}])
        self.assertEqual(report["changes"], [{"file": "a/grow.cl", "new": False}, {"file": "a/host.c", "new": False}])
        kept, = [finding for finding in report["findings"] if not finding["fixed"]]
        self.assertEqual([kept[key] for key in ["file", "line", "column", "end_column"]], ["z/host.c", SITE_LINE, 19, 36])
        manual = (REPOSITORY / "docs/command-line.md").read_text()
        for key in set(re.findall(r'"(\w+)":', json.dumps(report))):
            self.assertIn(f"`{key}`", manual)

    def test_sarif(self):
        self.write({"a b/host.c": HOST.replace(SITE, "/*\u00e9*/" + SITE), "a b/scale.cl": KEPT_PROGRAM["scale.cl"]})
        log = json.loads(self.clmigrate("--check", "--format=sarif", ".", status=1).stdout)
        run, = log["runs"]
        result, = run["results"]
        self.assertEqual((log["version"], run["columnKind"], result["level"]), ("2.1.0", "unicodeCodePoints", "warning"))
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        self.assertIn("fullDescription", run["tool"]["driver"]["rules"][0])
        self.assertRegex(result["partialFingerprints"]["primaryLocationLineHash"], r"^\w{16}:1$")
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "a%20b/host.c")
        self.assertEqual(place["region"], {"startLine": SITE_LINE, "startColumn": 24, "endLine": SITE_LINE, "endColumn": 41})

    def test_github_puts_kept_sites_first_and_escapes(self):
        self.write({name.replace("z/", "z,:%\n::error::/"): text for name, text in MIXED.items()})
        *annotations, _ = self.clmigrate("--check", "--format=github", ".", status=1).stdout.splitlines()
        self.assertRegex(annotations[0], rf"^::warning file=z%2C%3A%25%0A%3A%3Aerror%3A%3A/host.c,line={SITE_LINE},col=19,.*kept-")
        for annotation in annotations:
            self.assertRegex(annotation, r"^::(warning|notice) file=")

    def test_markdown(self):
        self.write({**MIXED, "a/grow.cl": MIXED["a/grow.cl"].replace("Doubles", "\n```\n<img src=x>")})
        review = self.clmigrate("--check", "--format=markdown", ".", status=1).stdout
        self.assertEqual(re.findall(r"^### ([\w ]+)", review, re.M), ["Sites", "Kept sites", "Direct form", "Kernel signatures", "Other changes"])
        self.assertIn(f"- **kept**, and the origin may be refused: `z/host.c:{SITE_LINE}`\n", review)
        self.assertIn("-grow(__global int *data)\n+grow(__global int *data_raw, const ulong data_offset)\n", review)
        self.assertRegex(review, r"(?s)\n-    cl_mem tile = clCreateSubBuffer.*\n````diff\n.*<img src=x>.*\n````\n")

    def test_markdown_fits_with_a_thousand_kernels(self):
        parameters = ", ".join(f"__global float *a_rather_long_name_{number}" for number in range(8))
        self.write({**PROGRAM, ".clmigrate.yaml": "offsets:\n  - kernel: step.*\n",
                    "steps.cl": "".join(f"__kernel void step{number}({parameters}) {{}}\n" for number in range(1000))})
        review = self.clmigrate("--check", "--format=markdown", ".", status=1).bytes
        self.assertLess(len(review), 1 << 20)
        self.assertIn(b"`step999(a_rather_long_name_0, ", review)

    def test_text_is_by_cause(self):
        self.write({**second_program("a"), **{f"{folder}/{name}": text for folder in "yz" for name, text in KEPT_PROGRAM.items()}})
        folded, listed = (self.clmigrate("--check", "--statistics", *more, ".", status=1).stdout for more in ([], ["--verbose"]))
        self.assertEqual([text.count(": warning: ") for text in (folded, listed)], [2, 4])
        self.assertIn("  with: 1 kernel-offset;", folded)
        self.assertIn(f"  likewise: z/host.c:{SITE_LINE}\n  origin: may be refused\n", folded)
        self.assertIn("\n2 kept-constant\n1 kernel-offset\n1 sub-buffer-direct\n", folded)

    def test_twins_that_a_direct_site_needs_are_part_of_its_entry(self):
        again = "#define AGAIN clSetKernelArg(kernel, 0, sizeof whole, &whole); clEnqueueTask(queue, kernel, 0, 0, 0)\n"
        self.write({"host.c": HOST.replace("int main", again + "int main").replace("    return 0;", "    AGAIN;\n    return 0;"), "scale.cl": KERNEL})
        self.assertIn({"file": "clmigrate_view.h", "new": True}, self.report()["changes"])
        self.assertEqual(re.findall(r"\[([a-z-]+)]$", self.clmigrate("--check", ".", status=1).stdout, re.M), ["sub-buffer-direct"])

    def test_a_guarded_site_is_quoted_once(self):
        self.write({**PROGRAM, "host.c": HOST.replace("    check(clFinish", "#ifdef _WIN32\n    last = tile;\n#endif\n    check(clFinish")})
        said = self.clmigrate("--check", ".", status=1).stdout
        self.assertEqual([said.count(text) for text in ("[guarded-site]", "[sub-buffer-view]", SITE, "origin: ")], [1, 1, 1, 1])

    def test_a_kept_site_that_cannot_fail_is_a_note(self):
        host, count = re.subn(r"(cl_buffer_region \w+ = \{)[^,]*", r"\g<1>0", KEPT_PROGRAM["host.c"])
        self.write({**KEPT_PROGRAM, "host.c": host})
        self.assertEqual(count, 1)
        self.assertRegex(self.clmigrate("--check", ".").stdout, r"(?s)note: this sub-buffer is kept.*origin: is 0\n")


class Action(TreeTest):
    def review(self, status=0, **inputs):
        files = {name: self.home / name for name in ["GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"]}
        for path in files.values():
            path.write_text("")
        done = self.run_command(REPOSITORY / "hooks/github-review", status=status, env={
            "CLMIGRATE": str(TOOL), "RUNNER_TEMP": str(self.home), **{name: str(path) for name, path in files.items()}, **inputs})
        outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return done.stdout, files["GITHUB_STEP_SUMMARY"].read_text(), outputs

    def test_annotates_summarises_and_saves_the_patch(self):
        self.write(second_program("my app"))
        self.git("init", "-q")
        annotations, summary, outputs = self.review(CLMIGRATE_PATHS="my app\n", CLMIGRATE_OPTIONS="--form=view\n-j 1")
        self.assertIn("file=my app/host.c,", annotations)
        self.assertIn("### View form", summary)
        self.assertEqual(outputs["status"], "1")
        self.git("apply", outputs["patch"])
        self.assertEqual(self.review()[2], {"status": "0", "patch": ""})

    def test_fails_when_the_tool_does(self):
        self.assertEqual(self.review(status=2, CLMIGRATE_PATHS="absent")[2], {})

    @unittest.skipUnless(shutil.which("actionlint"), "actionlint is not installed")
    def test_workflow_and_action_are_well_formed(self):
        self.run_command("actionlint", cwd=REPOSITORY)

    def test_changed_goldens_are_shown(self):
        self.write({f"tests/golden/{case}/input/{name}": text for case in ["old", "new"] for name, text in PROGRAM.items()})
        self.git("init", "-q")
        self.git("add", "tests/golden/old")
        self.git("commit", "-qm", "Add one")
        self.git("add", ".")
        self.git("commit", "-qm", "Add another")
        shown = self.run_command(REPOSITORY / "scripts/review-goldens", TOOL, "HEAD~").stdout
        self.assertEqual(re.findall(r"^## (.*)", shown, re.M), ["Golden `new`"])
        self.assertIn("### Direct form", shown)


if __name__ == "__main__":
    unittest.main()
