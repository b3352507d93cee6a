"""The shape of the source: who may include whom, and names that mean one thing."""
import re
import unittest
from collections import defaultdict
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
LAYERS = ["cli", "driver", "report", "rules", "plan", "proofs", "kernels", "facts", "edit", "scan", "frontend", "model"]
SOURCES = [path for folder in ("rewriter", "rules") for path in sorted((TOP / folder).rglob("*.[ch]"))
           if TOP / "rules/support" not in path.parents]


def layer_of(path):
    parts = path.relative_to(TOP).parts
    return LAYERS.index(parts[1] if parts[0] == "rewriter" else "rules")


def found(pattern, sources=SOURCES):
    return [(path, match) for path in sources for match in re.findall(pattern, path.read_text(), re.M)]


def shown(pairs):
    return [f"{path.relative_to(TOP)}: {what}" for path, what in pairs]


def repeated(pairs):
    homes = defaultdict(set)
    for path, name in pairs:
        homes[name].add(str(path.relative_to(TOP)))
    return [f"{name}: {' '.join(sorted(paths))}" for name, paths in homes.items() if len(paths) > 1]


class Layout(unittest.TestCase):
    maxDiff = None

    def test_a_folder_includes_only_those_below_it(self):
        upward = [(path, name) for path, name in found(r'^#include "(.+)"') for folder in ("rewriter", "rules")
                  if (TOP / folder / name).exists() and layer_of(TOP / folder / name) < layer_of(path)]
        self.assertEqual(shown(upward), [])

    def test_only_the_worker_sees_libclang(self):
        self.assertEqual({path.parent for path, _ in found(r"^#include <clang-c/")}, {TOP / "rewriter/frontend/worker"})

    def test_no_analysis_asks_the_system(self):
        # A stored conclusion must know all that it depends on, so analyses read through the overlay and the scan.
        calls = r"\b(?:search_read|g_file_\w+|g_dir_open|f?open(?:dir)?|l?stat|(?:g_)?getenv)\(|\baccess\(\w+, \w_OK"
        askers = {path for path, _ in found(calls) if LAYERS[layer_of(path)] not in ("cli", "scan", "frontend")}
        self.assertEqual({path.name for path in askers}, {"overlay.c", "settings.c", "ignore.c", "write.c"})

    def test_only_the_driver_revises_the_plan(self):
        users = {LAYERS[layer_of(path)] for path, _ in found(r"\bplan_(?:refuse|keep|revise)\w*\(")}
        self.assertEqual(users, {"driver", "plan"})

    def test_a_file_name_means_one_thing(self):
        own = [path for path in SOURCES if path.parent.name != "worker" or path.name != "main.c"]
        self.assertEqual(repeated((path, path.name) for path in own), [])

    def test_a_struct_tag_means_one_thing(self):
        self.assertEqual(repeated(found(r"^\s*(?:static |const )*(?:struct|enum) (\w+) \{")), [])

    def test_a_function_is_defined_once(self):
        # The linker would take either from the archive, and say nothing.
        own = [path for path in SOURCES if path.suffix == ".c" and path.parent.name != "worker"]
        self.assertEqual(repeated(found(r"^(?!static )[A-Za-z][\w *]*?\b(\w+)\([^;{]*\)\n\{", own)), [])

    def test_no_state_is_process_wide(self):
        # A signal handler can be given nothing, and must say why it needs a variable.
        variables = found(r"^ *static (?!const |inline )(?![^=;\n]*(?:\(|\*const ))(?![^\n]*signal handler)[^\n]*[;=]")
        self.assertEqual(shown(variables), [])


if __name__ == "__main__":
    unittest.main()
