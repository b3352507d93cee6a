"""Each check flags a faulty scenario, at its line and with nothing else, and passes its corrected twin."""
import json
import tempfile
import unittest

from harness import BUILD, HERE, ON_STUB, PRETEND, clmigrate, device, execute, marked_place, place_of, run_scenario

ABI = ["--abi", HERE / "abi.json"]
SUB_BUFFERS = ["--ignore=sub-buffer-created"]
ATTEMPTS = ["--ignore=call-refused"]  # these launches are made so that the driver refuses them
TESTED_ELSEWHERE = {"sub-buffer-emulated", "sub-buffer-invalid", "slice-alignment-bits", "program-failed", "too-many-findings"}

# scenario: rule, what else the finding must hold, options
CASES = {
    "offset_never_set": ("offset-unset", {"kernel": "tile", "argument": 0, "parameter": "values_raw"}, []),
    "whole_buffer_after_tile": ("offset-stale", {"kernel": "tile", "count": 1}, []),
    "buffer_replaced_in_clone": ("offset-stale", {"kernel": "tile"}, []),
    "offset_past_end": ("offset-range", {"message": "offset 4096 is past the end of a buffer of 4096 bytes"}, ATTEMPTS),
    "offset_of_null_buffer": ("offset-range", {"argument": 0}, ATTEMPTS),
    "offset_splits_element": ("offset-alignment", {"message": "offset 6 is not a multiple of 4 bytes"}, ATTEMPTS),
    "offset_below_declared": ("offset-alignment", {"message": "offset 8 is not a multiple of 16 bytes"}, ABI),
    "offset_for_old_kernel": ("stale-binary", {"kernel": "plain", "argument": 1}, []),
    "old_binary": ("stale-binary", {"kernel": "look"}, ABI),
    "view_as_argument": ("view-in-driver", {"kernel": "plain", "argument": 0}, []),
    "view_in_transfer": ("view-in-driver", {"call": "clEnqueueReadBuffer"}, []),
    "parent_released_early": ("buffer-released", {"level": "warning"}, ATTEMPTS),
    "write_past_sub_buffer": ("outside-slice", {"kernel": "plain", "argument": 0}, ["--guard", *SUB_BUFFERS]),
    "write_past_view": ("outside-slice", {"message": "the launch changed bytes 524 to 524 of the parent, "
                                                     "outside its slice (bytes 12 to 523)"}, ["--guard"]),
    "sub_buffer_left": ("sub-buffer-created", {"level": "warning", "count": 5}, []),
    "origin_for_this_device": ("sub-buffer-origin", {}, SUB_BUFFERS),
    "origin_for_stricter_device": ("sub-buffer-origin", {}, ["--align=2048", *SUB_BUFFERS]),
    "launch_while_mapped": ("used-while-mapped", {"kernel": "tile", "argument": 0}, []),
    "parent_while_child_mapped": ("used-while-mapped", {"kernel": "plain"}, SUB_BUFFERS),
    "write_under_read_map": ("used-while-mapped", {"call": "clEnqueueFillBuffer"}, []),
    "map_left_open": ("never-unmapped", {"call": "clEnqueueMapBuffer"}, []),
    "second_unmap": ("unmapped-twice", {}, []),
    "write_through_read_map": ("read-map-written", {}, []),
    "write_through_late_map": ("read-map-written", {}, []),
    "barrier_on_wrong_queue": ("unmap-unordered", {"kernel": "plain", "argument": 0}, []),
    "marker_is_no_barrier": ("unmap-unordered", {}, []),
    "chain_through_crowd": ("unmap-unordered", {}, []),
    "wait_on_wrong_queue": ("unmap-unordered", {}, ["--wait"]),
    "gate_opened_early": ("unmap-unordered", {"kernel": "plain"}, ["--guard"]),
    "callback_too_early": ("unmap-unordered", {}, []),
    "write_maps_overlap": ("maps-overlap", {}, []),
    "host_memory_written": ("host-memory", {"level": "warning", "kernel": "plain"}, []),
    "host_memory_never_fetched": ("host-memory", {"level": "warning"}, []),
    "svm_freed_under_buffer": ("svm-freed-in-flight", {}, []),
    "svm_read_under_buffer": ("host-memory", {"level": "warning", "call": "clEnqueueSVMMemcpy"}, []),
    "svm_as_buffer": ("svm-wrong-setter", {"call": "clSetKernelArg"}, []),
    "buffer_as_svm": ("svm-wrong-setter", {"call": "clSetKernelArgSVMPointer"}, []),
    "svm_written_after_unmap": ("svm-unmapped-write", {"kernel": "plain"}, []),
    "svm_written_between_launches": ("svm-unmapped-write", {"kernel": "plain"}, []),
    "svm_launch_while_mapped": ("used-while-mapped", {}, []),
    "svm_freed_under_launch": ("svm-freed-in-flight", {}, []),
    "svm_freed_under_unmap": ("svm-freed-in-flight", {}, []),
    "host_pointer_as_svm": ("svm-capability", {"argument": 0}, []),
    "gate_fails": ("command-failed", {"kernel": "plain", "message": "this clEnqueueNDRangeKernel failed with "
                                      "status -42; arguments: bytes 0.. of 4096"}, []),
    "flags_beyond_parent": ("call-refused", {"level": "warning", "message": "clCreateSubBuffer returned CL_INVALID_VALUE "
                            "(-30): its flags ask for more than the parent's CL_MEM_READ_ONLY allows"}, SUB_BUFFERS),
    "read_past_end": ("call-refused", {"level": "warning", "message": "clEnqueueReadBuffer returned CL_INVALID_VALUE "
                      "(-30): 8 bytes at offset 4092 end past a buffer of 4096 bytes"}, []),
    "swapped_buffers": ("stale-table", {"kernel": "pair", "argument": 0}, []),
    "stalls": ("command-stalled", {"call": "clEnqueueNativeKernel"}, ["--wait", "--timeout=2"]),
    "two_slices": ("emulation-limit", {"level": "warning"}, ["--emulate", "--ignore=sub-buffer-emulated"]),
    "events_kept": ("object-leaked", {"level": "warning", "count": 3}, []),
    "buffer_kept": ("object-leaked", {"level": "warning", "call": "clCreateBuffer"}, []),
}


class Checks(unittest.TestCase):
    def assert_flagged(self, done, mark, rule, details):
        # A fault may also crash the driver, or make it stop before it releases its objects.
        findings = [finding for finding in done.report["findings"] if finding["rule"] != "program-failed"]
        self.assertEqual([finding["rule"] for finding in findings], [rule], done.stdout + done.stderr)
        self.assertEqual(place_of(findings[0]), marked_place(mark))
        for key, value in {"level": "error", **details}.items():
            self.assertEqual(findings[0][key], value)
        self.assertEqual(done.returncode, 1)

    def test_faulty_programs_are_flagged(self):
        for name, (rule, details, options) in CASES.items():
            with self.subTest(name):
                self.assert_flagged(run_scenario(name, "faulty", "--fail-on=warning", *options), name, rule, details)

    def test_corrected_twins_pass(self):
        for name, (_, _, options) in CASES.items():
            with self.subTest(name):
                done = run_scenario(name, "fixed", "--fail-on=warning", *options)
                self.assertEqual((done.report["findings"], done.returncode), ([], 0), done.stderr)

    def test_correct_idioms_pass_also_when_commands_are_waited_for(self):
        for name in ("download_into_pinned_buffer", "transfers_through_mapped_svm", "launch_behind_blocked_thread"):
            for options in ([], ["--guard"]):
                with self.subTest(name, options=options):
                    done = run_scenario(name, "fixed", "--fail-on=warning", *options)
                    self.assertEqual((done.report["findings"], done.returncode), ([], 0), done.stderr)

    def test_every_check_has_a_case_and_an_explanation(self):
        rules = [line.split()[0] for line in execute(BUILD / "lib/clmigrate/clmigrate-runtime", "explain").stdout.splitlines()]
        self.assertEqual(set(rules), {rule for rule, _, _ in CASES.values()} | TESTED_ELSEWHERE)
        manual = (HERE.parents[1] / "docs/shim.md").read_text()
        for rule in rules:
            self.assertIn(rule, clmigrate("explain", rule).stdout)
            self.assertIn(f"`{rule}`", manual)

    def test_an_offset_of_the_projects_own_counts_in_its_unit(self):
        abi = json.loads((HERE / "abi.json").read_text())
        for kernel in abi["kernels"]:
            for offset in kernel["offsets"]:
                offset["unit"] = 3
        with tempfile.NamedTemporaryFile("w") as file:
            json.dump(abi, file)
            file.flush()
            [finding] = run_scenario("offset_below_declared", "faulty", "--abi", file.name).report["findings"]
        self.assertEqual(finding["message"], "offset 24 is not a multiple of 16 bytes")

    def test_a_guarded_creation_is_no_finding_and_is_refused_for_a_stricter_device(self):
        self.assertEqual(run_scenario("guarded_creation", "4").report["findings"], [])
        for options, made in (([], 1), (["--align=2048"], 0)):
            report = run_scenario("guarded_creation", "1024", *options).report
            self.assertEqual((report["findings"], report["sub_buffers"]), ([], made))

    def test_a_forbidden_sub_buffer_is_found_whether_the_driver_refuses_it_or_not(self):
        options = ["--fail-on=warning", "--load=preload", *SUB_BUFFERS]
        lenient = {"LD_PRELOAD": PRETEND, "OPENCL_LAYERS": "", "ASAN_OPTIONS": "verify_asan_link_order=0"}
        for name, cause in (("nested_sub_buffer", "itself a sub-buffer"), ("flags_beyond_parent", "CL_MEM_READ_ONLY")):
            with self.subTest(name):
                done = run_scenario(name, "faulty", *options, env=lenient)
                self.assert_flagged(done, name, "sub-buffer-invalid", {"level": "warning"})
                for report in (done.report, run_scenario(name, "faulty", *options).report):
                    self.assertIn(cause, report["findings"][0]["message"])
                self.assertEqual(run_scenario(name, "fixed", *options, env=lenient).report["findings"], [])

    def test_an_alignment_taken_for_bytes_is_a_note_which_fails_nothing(self):
        name = "pool_rounds_to_bits"
        done = run_scenario(name, "faulty", "--fail-on=warning", *SUB_BUFFERS)
        self.assertEqual([(finding["rule"], finding["level"], place_of(finding)) for finding in done.report["findings"]],
                         [("slice-alignment-bits", "note", marked_place(name))])
        self.assertEqual(done.returncode, 0)
        for variant in ("fixed", "unasked"):
            self.assertEqual(run_scenario(name, variant, *SUB_BUFFERS).report["findings"], [])

    def test_error_codes_are_explained(self):
        for word in ("-13", "13", "CL_MISALIGNED_SUB_BUFFER_OFFSET", "misaligned_sub_buffer_offset"):
            done = clmigrate("explain", word)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("CL_MISALIGNED_SUB_BUFFER_OFFSET (-13)", done.stdout)
            self.assertIn("run --emulate", done.stdout)
        self.assertEqual(clmigrate("explain", "-25").returncode, 2)

    def test_a_kernel_without_names_is_said_to_be_unchecked(self):
        done = run_scenario("kernel_from_binary", "fixed", "--emulate")
        self.assertEqual(done.report["unchecked_launches"], 1)
        self.assertRegex(done.stderr, "1 launch were not checked, first of kernel plain.*--abi")
        self.assertEqual(run_scenario("zeros", "fixed").report["unchecked_launches"], 0)

    def test_an_event_of_an_extension_orders_what_follows(self):
        if "Portable" not in device()["platform"]:
            self.skipTest("it needs PoCL's command buffers")
        self.assertEqual(run_scenario("unseen_event", "fixed").report["findings"], [])

    def test_a_dead_queue_names_the_first_suspect_or_with_wait_the_culprit(self):
        on_gpu = "NVIDIA" in device()["platform"]
        variant, env = ("wild", None) if on_gpu else ("faulty", ON_STUB)
        for mark, options in (("first_suspect", []), ("very_culprit", ["--wait"])):
            with self.subTest(mark):
                done = run_scenario("kernel_faults", variant, *options, env=env)
                self.assert_flagged(done, mark, "command-failed", {})

    def test_fine_grained_svm_on_a_device_without_it(self):
        if "fine" in device()["svm"]:
            self.skipTest("the device has fine-grained SVM")
        self.assert_flagged(run_scenario("fine_grain_unasked", "faulty"), "fine_grain_unasked", "svm-capability", {})


if __name__ == "__main__":
    unittest.main()
