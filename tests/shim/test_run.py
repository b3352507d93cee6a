"""`clmigrate run` and `clmigrate devices`: loading, exit status, reports and bad input."""
import json
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from harness import (BUILD, CLMIGRATE, HERE, SCENARIOS, clmigrate, device, execute, loadings, marked_place, place_of,
                     run_scenario, with_report)


class Loading(unittest.TestCase):
    def test_each_way_finds_the_callers_line(self):
        self.assertIn("preload", loadings())
        for way in loadings():
            for name in ("offset_never_set", "events_kept", "map_left_open"):
                with self.subTest(way=way, scenario=name):
                    report = run_scenario(name, "faulty", "--load", way).report
                    self.assertEqual(report["loaded"], way)
                    self.assertEqual([place_of(finding) for finding in report["findings"]], [marked_place(name)])

    def test_child_processes_are_checked_and_folded(self):
        script = '"$0" offset_never_set faulty && "$0" offset_never_set faulty'
        report = with_report(clmigrate("run", "--format=json", "--", "sh", "-c", script, SCENARIOS)).report
        self.assertEqual(report["processes"], 2)
        self.assertEqual([(finding["rule"], finding["count"]) for finding in report["findings"]], [("offset-unset", 2)])

    def test_a_forked_child_does_not_leak_its_parents_objects(self):
        self.assertEqual(run_scenario("child_exits", "fixed").report["findings"], [])

    def test_a_program_that_opens_the_loader_itself(self):
        script = "import ctypes; ctypes.CDLL('libOpenCL.so.1').clGetPlatformIDs(0, None, (ctypes.c_uint * 1)())"
        done = clmigrate("run", "--", sys.executable, "-c", script, env={"ASAN_OPTIONS": "detect_leaks=0"})
        self.assertEqual(done.returncode, 0 if device()["layer"] else 2, done.stderr)

    def test_a_loader_that_is_closed_and_opened_again(self):
        script = ("import ctypes, _ctypes\n"
                  "for _ in range(2):\n"
                  "    loader = ctypes.CDLL('libOpenCL.so.1')\n"
                  "    platform = ctypes.c_void_p()\n"
                  "    loader.clGetPlatformIDs(1, ctypes.byref(platform), None)\n"
                  "    loader.clGetDeviceIDs(platform, ctypes.c_ulong(0), 0, None, None)\n"
                  "    _ctypes.dlclose(loader._handle)\n"
                  "exit(1)")
        if not device()["layer"]:
            self.skipTest("the loader takes no layers")
        done = clmigrate("run", "--", sys.executable, "-c", script, env={"ASAN_OPTIONS": "detect_leaks=0"})
        self.assertRegex(done.stderr, r"clGetDeviceIDs returned .*\(2 times\)")

    @unittest.skipUnless(shutil.which("oclgrind"), "Oclgrind is not installed")
    def test_under_oclgrind_its_own_calls_are_not_the_programs(self):
        for name, rule in (("barrier_on_wrong_queue", "unmap-unordered"), ("fine_grain_unasked", "svm-capability")):
            done = with_report(execute("oclgrind", CLMIGRATE, "run", "--format=json", "--", SCENARIOS, name, "faulty",
                                       env={"ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}))
            self.assertEqual([finding["rule"] for finding in done.report["findings"]], [rule])

    def test_never_loading_is_not_a_pass(self):
        for command in (["true"], ["env", "-u", "LD_PRELOAD", "-u", "OPENCL_LAYERS", SCENARIOS, "zeros", "fixed"]):
            done = clmigrate("run", "--", *command)
            self.assertEqual(done.returncode, 2)
            self.assertIn("never loaded", done.stderr)

    def test_it_works_from_a_folder_with_spaces_and_leaves_nothing(self):
        with tempfile.TemporaryDirectory() as folder:
            parts = shutil.copytree(BUILD / "lib/clmigrate", Path(folder, "a b:é"),
                                    ignore=lambda _, names: [n for n in names if "shim" not in n and "runtime" not in n])
            done = execute(parts / "clmigrate-runtime", "run", "--load=preload", SCENARIOS, "zeros", "fixed",
                           env={"TMPDIR": folder})
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(list(Path(folder).iterdir()), [parts])


class Reports(unittest.TestCase):
    def test_text(self):
        done = clmigrate("run", "--", SCENARIOS, "barrier_on_wrong_queue", "faulty", cwd=HERE / "programs")
        file, line = marked_place("barrier_on_wrong_queue")
        error, note, summary = done.stderr.splitlines()
        self.assertTrue(error.endswith(f"{file}:{line}: error: kernel plain, argument 0 (values): nothing orders "
                                       "clEnqueueNDRangeKernel after the unmap of its memory [unmap-unordered]"), error)
        self.assertRegex(note, r"maps\.c:\d+: note: its clEnqueueUnmapMemObject is here$")
        self.assertIn("1 error, 0 warnings; 1 launch and 0 sub-buffers in 1 process", summary)

    def test_a_crash_keeps_the_findings_so_far(self):
        done = run_scenario("crash_after_fault", "faulty")
        self.assertEqual([(finding["rule"], finding["count"]) for finding in done.report["findings"]],
                         [("offset-unset", 3), ("program-failed", 1)])
        self.assertEqual((done.report["signal"], done.returncode), (6, 1))

    def test_warnings_fail_only_when_asked(self):
        self.assertEqual(run_scenario("sub_buffer_left", "faulty").returncode, 0)
        self.assertEqual(run_scenario("sub_buffer_left", "faulty", "--fail-on=warning").returncode, 1)

    def test_without_debug_information_the_name_of_the_program_stays_text(self):
        with tempfile.TemporaryDirectory() as folder:
            program, output = Path(folder, 'a "b"\\\n\udce9'), Path(folder, "report.json")
            self.assertEqual(execute("strip", "-o", program, SCENARIOS).returncode, 0)
            clmigrate("run", "--format=json", "--output", output, "--", program, "offset_never_set", "faulty")
            [finding] = json.loads(output.read_text())["findings"]
        self.assertTrue(finding["file"].startswith('a "b"\\\n\ufffd+0x'), finding)
        self.assertIsNone(finding["line"])

    def test_a_call_in_a_header_and_one_that_is_inlined_from_a_wrapper(self):
        sources = {"make.h": "static inline void make(void)\n{\n    clCreateBuffer(0, 0, 0, 0, 0);\n}\n",
                   "clmigrate_view.h": "static inline void wrap(void)\n{\n    clRetainEvent(0);\n}\n",
                   "main.c": '#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n#include "make.h"\n'
                             '#include "clmigrate_view.h"\nint main(void)\n{\n    make();\n    wrap();\n    return 0;\n}\n'}
        with tempfile.TemporaryDirectory() as folder:
            for name, text in sources.items():
                Path(folder, name).write_text(text)
            for level in ("-O0", "-O2"):
                self.assertEqual(execute("cc", "-g", level, "main.c", "-lOpenCL", cwd=folder).returncode, 0)
                report = with_report(clmigrate("run", "--format=json", "--load=preload", "./a.out", cwd=folder,
                                               env={"ASAN_OPTIONS": "detect_leaks=0"})).report
                self.assertEqual([(finding["file"], finding["line"]) for finding in report["findings"]],
                                 [("main.c", 8), ("make.h", 3)])

    def test_no_room_for_the_journal(self):
        done = execute("sh", "-c", 'trap "" XFSZ; ulimit -f 64; exec "$@"', "sh", CLMIGRATE, "run", SCENARIOS, "zeros", "fixed")
        self.assertEqual(done.returncode, 2)
        self.assertIn("set TMPDIR", done.stderr)

    def test_launches_that_guard_cannot_watch_are_counted(self):
        self.assertEqual(run_scenario("observations", "fixed", "--guard").report["unguarded_launches"], 1)


class BadInput(unittest.TestCase):
    def assert_refused(self, words, *arguments):
        done = clmigrate(*arguments)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(words, done.stderr)

    def test_options(self):
        self.assert_refused("no command", "run")
        self.assert_refused("cannot run", "run", "--", HERE / "missing")
        self.assert_refused("unknown option --gaurd", "run", "--gaurd", "true")
        self.assert_refused("power of two", "run", "--align=100", "true")
        self.assert_refused("error or warning", "run", "--fail-on=note", "true")
        self.assert_refused("no check is named 'offset'", "run", "--ignore=offset-stale,offset", "true")
        self.assert_refused("cannot write", "run", "--output", HERE / "missing/report", "true")
        self.assert_refused("whole number of seconds", "run", "--timeout=0", "true")
        self.assert_refused("--after", "verify", "--before", "true")

    def test_abi_files(self):
        good = (HERE / "abi.json").read_bytes()
        bad = [b"", good[:-20], good + b"x", good.replace(b'"slot": 1', b'"slot": 2'), good.replace(b"16", b"12"),
               good.replace(b'"version": 1', b'"version": 2'), b'{"a": ' + b"[" * 100000, good.decode().encode("utf-16")]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "abi.json")
            for text in bad:
                path.write_bytes(text)
                self.assert_refused("cannot use", "run", "--abi", path, "true")
            path.write_bytes(b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n"))
            [finding] = run_scenario("offset_below_declared", "faulty", "--abi", path).report["findings"]
            self.assertEqual(finding["rule"], "offset-alignment")


class Devices(unittest.TestCase):
    def test_the_facts_match_what_the_device_does(self):
        facts = device()
        self.assertEqual((facts["map_round_trip"], facts["svm_round_trip"]), ("ok", "ok"))
        report = run_scenario("origin_for_this_device", "faulty").report
        self.assertIn(f"alignment, {facts['base_alignment']} bytes", report["findings"][0]["message"])
        self.assertEqual(facts["misaligned_origins"], "accepted" if report["sub_buffers"] else "refused")
        self.assertIn(f"base alignment       {facts['base_alignment']} bytes", clmigrate("devices").stdout)

    def test_with_no_device_it_says_what_to_install(self):
        with tempfile.TemporaryDirectory() as empty:
            done = clmigrate("devices", env={"OCL_ICD_VENDORS": empty, "OCL_ICD_FILENAMES": ""})
        self.assertEqual(done.returncode, 2)
        self.assertIn("pocl-opencl-icd", done.stderr)


if __name__ == "__main__":
    unittest.main()
