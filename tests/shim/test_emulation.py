"""Sub-buffers at misaligned origins: under `clmigrate run --emulate`, and with the library that only emulates."""
import shutil
import unittest

from harness import BUILD, PRETEND, SCENARIOS, device, execute, loadings, marked_place, place_of, run_scenario

LIBRARY = str(BUILD / "lib/clmigrate/libclmigrate-emulate.so")
SEQUENCES = BUILD / "tests/shim/shim-sequences"
VARIABLES = {"layer": "OPENCL_LAYERS", "preload": "LD_PRELOAD"}
EVERYWHERE = ["slice_queries", "slice_errors", "slice_lifetime", "chain_and_tile", "kernel_from_binary", "two_slices",
              "arguments_persist", "handle_as_number", "profiled_launch", "threads_on_slices", "image_of_slice",
              "slice_of_slice", "slices_through_images", "launch_from_callback", "merges_keep_their_bounds"]
ON_POCL = ["nothing_is_left", "native_kernel", "command_buffer", "cancelled_launch", "host_sees_writes",
           "copies_are_bounded", "empty_transfers", "other_queue_is_not_held_up", "parent_outlasts_launch"]


def on_pocl():
    return "Portable" in device()["platform"]


def alone(way, *command, **env):
    return execute(*command, env={VARIABLES[way]: LIBRARY, "ASAN_OPTIONS": "verify_asan_link_order=0:quarantine_size_mb=16", **env})


class Scenarios(unittest.TestCase):
    def test_with_the_library_alone_which_prints_nothing(self):
        for way in loadings():
            for name in EVERYWHERE + (ON_POCL if on_pocl() else []):
                with self.subTest(way=way, scenario=name):
                    done = alone(way, SCENARIOS, name, "fixed" if on_pocl() else "all")
                    self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_under_the_checks_which_find_no_error(self):
        for name in EVERYWHERE:
            with self.subTest(name):
                done = run_scenario(name, "fixed", "--emulate")
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                self.assertGreater(done.report["emulated_sub_buffers"], 0)

    @unittest.skipUnless(shutil.which("oclgrind"), "Oclgrind is not installed")
    def test_oclgrind_finds_no_fault_in_the_copies_and_merges(self):
        for name, variant in (("two_slices", "faulty"), ("chain_and_tile", "fixed"),
                              ("merges_keep_their_bounds", "fixed"), ("merges_keep_their_bounds", "write-only")):
            done = execute("oclgrind", "--data-races", "sh", "-c", f'LD_PRELOAD="{LIBRARY}:$LD_PRELOAD" exec "$@"', "sh",
                           SCENARIOS, name, variant, env={"ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"})
            self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_write_through_a_const_parameter_is_kept(self):
        for text in ("#define WRITABLE(p) ((global int *)p)",
                     "#define WRITABLE(p) (union { global const int *in; global int *out; }){p}.out",
                     "#define local global\n#define WRITABLE(p) ((local int *)p)",
                     "global int *WRITABLE(global const int *p) { return p; }"):
            with self.subTest(text):
                self.assertEqual(run_scenario("const_cast_away", text, "--emulate").returncode, 0)

    def test_overlapping_inputs_are_no_finding_and_read_only_ones_are_only_copied_in(self):
        for variant in ("fixed", "read-only"):
            report = run_scenario("overlapping_inputs", variant, "--emulate", "--ignore=sub-buffer-emulated").report
            self.assertEqual(report["findings"], [])
        self.assertEqual(report["bytes_copied"], 2 * 512)

    def test_a_chain_is_copied_in_and_out_once_and_a_constant_argument_is_not_copied_back(self):
        report = run_scenario("chain_and_tile", "fixed", "--emulate").report
        self.assertEqual([(place_of(finding), finding["count"], finding["bytes_copied"]) for finding in report["findings"]],
                         [(marked_place("chain"), 10, 2 * 1024), (marked_place("tile"), 1, 512)])
        self.assertEqual((report["emulated_sub_buffers"], report["bytes_copied"]), (11, 2560))

    def test_aligned_sub_buffers_pass_through(self):
        report = run_scenario("tiles", "original", "--emulate").report
        self.assertEqual((report["sub_buffers"], report["emulated_sub_buffers"], report["bytes_copied"]), (3, 0, 0))

    def test_a_slice_in_a_command_buffer_is_refused_and_said_to_be(self):
        if not on_pocl():
            self.skipTest("it needs PoCL's command buffers")
        done = run_scenario("command_buffer", "faulty", "--emulate", "--ignore=sub-buffer-emulated")
        self.assertEqual([(finding["rule"], finding["level"]) for finding in done.report["findings"]],
                         [("emulation-limit", "error")])
        self.assertIn("command buffer", alone("preload", SCENARIOS, "command_buffer", "faulty").stderr)

    def test_what_other_drivers_have_is_served_or_refused(self):
        if not on_pocl():
            self.skipTest("it needs PoCL, to have two devices")
        for name, variant, said in (("two_devices_behind_gate", "fixed", "^$"),
                                    ("two_devices_behind_gate", "faulty", "another device may write"),
                                    ("argument_set_by_extension", "fixed", "^$"),
                                    ("slice_as_content_size", "fixed", "^$"),
                                    ("slice_as_content_size", "faulty", "content size")):
            with self.subTest(name, variant=variant):
                done = alone("preload", SCENARIOS, name, variant, LD_PRELOAD=f"{LIBRARY}:{PRETEND}",
                             POCL_DEVICES="pthread pthread")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertRegex(done.stderr, said)


class Sequences(unittest.TestCase):
    def assert_agree(self, way, first, count, **env):
        done = alone(way, SEQUENCES, first, count, *([] if on_pocl() else ["cautious"]), **env)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_on_one_device(self):
        for number, way in enumerate(loadings()):
            self.assertIn("500 sequences agree", self.assert_agree(way, 1 + 500 * number, 500))

    def test_on_two_devices(self):
        if not on_pocl():
            self.skipTest("it needs PoCL, to have two devices")
        self.assertIn("on 2 of", self.assert_agree("preload", 2000, 200, POCL_DEVICES="pthread pthread"))


if __name__ == "__main__":
    unittest.main()
