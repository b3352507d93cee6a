"""A scratch project with a cache of its own, and dump-tree to run on it."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("CLMIGRATE_BUILD", Path(__file__).resolve().parents[2] / "build"))
DUMP_TREE = BUILD / "bin/dump-tree"


class ProjectTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.root = self.scratch / "project"
        self.cache = self.scratch / "cache/clmigrate"
        self.root.mkdir()

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def start(self, *command, **environment):
        return subprocess.Popen(command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                                errors="replace",
                                env={**os.environ, "XDG_CACHE_HOME": str(self.cache.parent), **environment})

    def finish(self, process):
        """Returns the tree, and leaves in self.parsed the files that did not come from the cache."""
        tree, log = process.communicate(timeout=600)
        self.assertEqual(process.returncode, 0, log)
        self.parsed = [line.split(" parsed ")[1] for line in log.splitlines() if line.startswith("clmigrate: parsed ")]
        return tree.replace(str(self.root), "")

    def dump(self, *arguments, **environment):
        return self.finish(self.start(DUMP_TREE, *arguments, **environment))
