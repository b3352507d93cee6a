"""The manual, the man page and the completions say what the program does."""
import re
import shutil
import unittest

from fixture import REPOSITORY, TOOL, TreeTest

COMPLETIONS = REPOSITORY / "packaging/completions"


class Manual(TreeTest):
    def test_page_of_rules_is_current(self):
        self.run_command(REPOSITORY / "scripts/update-docs", TOOL, "rules.md")
        self.assertEqual((REPOSITORY / "docs/rules.md").read_text(), self.read("rules.md"), "run scripts/update-docs")
        self.assertEqual(re.findall(r"^\| `(.*?)`", self.read("rules.md"), re.M),
                         re.findall(r"^## (.*)", self.clmigrate("explain", "--all").stdout, re.M))

    def test_every_rule_is_explained(self):
        names = [line.split()[0] for line in self.clmigrate("explain").stdout.split("\n\n")[0].splitlines()]
        self.assertIn("sub-buffer", names)
        for name in names:
            heading, _, explanation = self.clmigrate("explain", name).stdout.split("\n\n", 2)
            self.assertEqual(heading, f"## {name}")
            self.assertGreater(len(explanation), 40, name)

    def test_runtime_checks_are_explained_too(self):
        self.assertIn("\nnever-unmapped ", self.clmigrate("explain").stdout)
        self.assertIn("its own unmap", self.clmigrate("explain", "never-unmapped").stdout)

    def test_every_option_is_everywhere(self):
        options = re.findall(r"^  (?:-\w,|   ) --([a-z-]+)", self.clmigrate("--help").stdout, re.M)
        self.assertIn("check", options)
        for page in ["docs/command-line.md", "packaging/clmigrate.1.in", COMPLETIONS / "clmigrate.zsh", COMPLETIONS / "clmigrate.fish"]:
            text = (REPOSITORY / page).read_text().replace("\\-", "-")
            self.assertEqual([option for option in options if not re.search(rf"(--|-l ){option}(?![a-z-])", text)], [], page)

    def test_bash_completes(self):
        def completions(*words):
            script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clmigrate "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
            return self.run_command("bash", "-c", script, COMPLETIONS / "clmigrate.bash", TOOL, *words).stdout.split()
        self.assertEqual(completions("--fo"), ["--format", "--form"])
        self.assertEqual(completions("--form", "=", "v"), ["view"])
        self.assertEqual(completions("explain", "input-conf"), ["input-conflict"])

    @unittest.skipUnless(shutil.which("fish"), "fish is not installed")
    def test_fish_completes(self):
        script = 'source $argv[1]; set PATH $argv[2] $PATH; complete -C "clmigrate explain input-conf"; complete -C "clmigrate --barriers=ne"'
        said = self.run_command("fish", "--no-config", "-c", script, COMPLETIONS / "clmigrate.fish", TOOL.parent, env={"HOME": str(self.home)})
        self.assertEqual([line.split("\t")[0] for line in said.stdout.splitlines()], ["input-conflict", "--barriers=needed", "--barriers=never"])

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_completion_parses(self):
        self.run_command("zsh", "-n", COMPLETIONS / "clmigrate.zsh")


if __name__ == "__main__":
    unittest.main()
