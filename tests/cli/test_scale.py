"""Large inputs, full disks and interruptions cost only time, or end with a message. Nothing here is timed."""
import os
import resource
import subprocess
import time
import unittest

from fixture import BUILD, HOST, KERNEL, PROGRAM, TOOL, TreeTest

UNUSED = "".join(f"static inline int unused_{n}(int x) {{ return (x + {n}) * (x - {n}); }}\n" for n in range(300))


class Scale(TreeTest):
    def tree_of(self, *files):
        return self.run_command(BUILD / "bin/dump-tree", *files).stdout

    def test_a_table_of_numbers_gets_no_nodes(self):
        table = "const unsigned char weights[] = {\n" + "0x78, 0x79, 0x7a, 0x7b,\n" * 25000 + "};\n"
        self.write({"weights.h": table, "host.c": '#include "weights.h"\n' + HOST, "scale.cl": KERNEL})
        self.assertLess(self.tree_of("host.c").count("\n"), 1000)
        self.assert_sites(migrated=1)

    def test_one_unit_holds_a_header_s_unused_functions(self):
        header = UNUSED + "static inline int used(void) { return unused_77(1); }\n"
        self.write({"large.h": header, **{name: '#include "large.h"\nint f(void) { return used(); }\n' for name in ("a.c", "b.c")}})
        self.write({"own.h": "static inline int idle(void) { return unused_99(1); }\n", "b.c": self.read("b.c") + '#include "own.h"\n'})
        both = self.tree_of("a.c", "b.c")
        self.assertEqual(both.count("function unused_77"), 2)
        self.assertEqual(both.count("function unused_88"), 1)
        self.assertEqual((both.count("function idle"), both.count("function unused_99")), (1, 2))

    def test_a_site_in_such_a_function_is_still_counted(self):
        header = HOST[:HOST.index("int main")].replace("static void", "static inline void") + UNUSED
        self.write({"large.h": header, "a.c": '#include "large.h"\n', "b.c": '#include "large.h"\n'})
        self.assertEqual([site["file"] for group in self.report()["groups"] for site in group["sites"]], ["large.h"])

    def test_no_room_for_a_precompiled_header(self):
        self.write({"host.cpp": "#include <vector>\n" + HOST, "scale.cl": KERNEL})
        self.clmigrate(".", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)))
        self.assert_migrated("host.cpp")

    def test_a_run_that_is_stopped_keeps_its_parses(self):
        self.write({**PROGRAM, "waits.c": '#include <CL/cl.h>\n#include "pipe"\n'})
        os.mkfifo(self.tree / "pipe")
        with subprocess.Popen([TOOL, "-j1", "--check", "."], cwd=self.tree, env=self.environment, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None and not list((self.home / "cache").rglob("*.unit")):
                time.sleep(0.02)
            self.assertIsNone(run.poll())
            run.kill()
        (self.tree / "waits.c").unlink()
        self.assertNotIn("parsed host.c", self.clmigrate("-v", "--check", "--ignore=sub-buffer", ".").stderr)

    def test_an_inquiry_stops_when_its_walks_together_are_too_long(self):
        helpers = ("static void upload(cl_command_queue queue, cl_mem data)\n{\n"
                   "    void *cells = clEnqueueMapBuffer(queue, data, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);\n"
                   "    clEnqueueUnmapMemObject(queue, data, cells, 0, NULL, NULL);\n}\n"
                   "static void rest(cl_command_queue queue)\n{\n" + "    clFlush(queue);\n" * 400 + "    clFinish(queue);\n}\n")
        for uploads, budget, stops in (4, 2, False), (40, 2, True), (40, 100, False):
            steps = "    upload(queue, whole);\n    rest(queue);\n" * uploads
            host = HOST.replace("int main", helpers + "int main").replace("    scale_tile(queue, k", steps + "    scale_tile(queue, k")
            self.new_tree({"host.c": host, "scale.cl": KERNEL})
            said = self.clmigrate("--check", "-v", f"--budget={budget}", ".", status=1).stdout
            self.assertEqual("there are too many uses to follow" in said, stops, said)

    def test_past_the_limit_of_memory_there_is_a_message(self):
        self.write({**PROGRAM, **{f"large_{n}.h": "#include <CL/cl.h>\n" + ";" * (30 << 20) for n in range(3)}})
        said = self.clmigrate("--budget=1", ".", status=2).stderr
        self.assertIn("no answer within the limit of 1024 MiB of memory, and no file was changed", said)
        self.assertEqual(self.read("host.c"), HOST)


if __name__ == "__main__":
    unittest.main()
