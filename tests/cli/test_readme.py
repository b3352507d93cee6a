"""The README's commands work, and its diff is one that the tool really makes."""
import re
import shlex
import shutil
import unittest

from fixture import REPOSITORY, TOOL, TreeTest

EXAMPLE = REPOSITORY / "examples/tiled-blur"

# The first would run this test again, and the others change the machine or need the network.
NOT_RUN = ("scripts/test", "sudo ", "git clone", "cd ")


def blocks(language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", (REPOSITORY / "README.md").read_text(), re.S | re.M)


class Readme(TreeTest):
    def test_commands(self):
        """They run in order, beside a copy of the example in src/. Only those that look for findings may exit with 1."""
        shutil.copytree(EXAMPLE, self.tree / "src")
        self.environment["PATH"] = f"{TOOL.parent}:{self.environment['PATH']}"
        lines = [line.removeprefix("$ ") for block in blocks("sh|console") for line in block.splitlines()]
        commands = [line for line in lines if line and not line.startswith(("#", *NOT_RUN))]
        self.assertIn("scripts/quickstart", [command.split()[0] for command in commands])
        for command in commands:
            placed = command.replace("build/clmigrate", "clmigrate").replace("scripts/", shlex.quote(f"{REPOSITORY}/scripts/"))
            done = self.run_command("bash", "-c", placed, status=None)
            allowed = (0, 1) if re.search("--diff|--check", command) else (0,)
            self.assertIn(done.returncode, allowed, f"{command}\n{done.stdout}{done.stderr}")

    def test_in_a_clone_the_project_is_the_example(self):
        self.assertEqual([change["file"] for change in self.report(".", cwd=REPOSITORY)["changes"]],
                         ["examples/tiled-blur/blur.cl", "examples/tiled-blur/main.c"])

    def test_diff(self):
        made = {"".join(line.split()) for line in (REPOSITORY / "tests/golden/direct-tiles/expected.diff").read_text().splitlines()}
        shown = [line for block in blocks("diff") for line in block.splitlines() if line.startswith(("+", "-"))]
        self.assertTrue(shown)
        self.assertEqual([line for line in shown if "".join(line.split()) not in made], [])


if __name__ == "__main__":
    unittest.main()
