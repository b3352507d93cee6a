"""`clmigrate verify` on pairs of programs, with and without a planted fault. A tile is 512 bytes."""
import shlex
import shutil
import unittest

from harness import SCENARIOS, clmigrate, device, with_report


def verify(name, before, after, *options):
    before, after = (shlex.join([str(SCENARIOS), name, variant]) for variant in (before, after))
    return clmigrate("verify", "--before", before, "--after", after, *options)


def verify_json(*arguments):
    return with_report(verify(*arguments, "--format=json"))


class Verify(unittest.TestCase):
    def assert_same(self, done):
        self.assertEqual((done.report["verdict"], done.returncode), ("same", 0), done.stdout)

    def assert_differs(self, done, **expected):
        self.assertEqual((done.report["verdict"], done.returncode), ("different", 1), done.stdout)
        self.assertEqual({key: done.report["difference"][key] for key in expected}, expected)

    def test_a_right_migration(self):
        done = verify_json("tiles", "original", "migrated")
        self.assert_same(done)
        before, after = done.report["before"], done.report["after"]
        self.assertEqual((done.report["compared_launches"], before["sub_buffers"], after["sub_buffers"]), (3, 3, 0))
        self.assertGreater(min(before["kernel_nanoseconds"], after["kernel_nanoseconds"]), 0)

    def test_a_wrong_offset(self):
        self.assert_differs(verify_json("tiles", "original", "shifted"), kind="output", launch=2, kernel="bump",
                            argument=0, first_byte=512, last_byte=1028, slice_start=512, migrated_slice_start=520)

    def test_a_write_outside_the_slice(self):
        self.assert_differs(verify_json("tiles", "original", "overrun"), launch=3, first_byte=1536, last_byte=1536,
                            bytes=1, bytes_outside_slice=1)
        text = verify("tiles", "original", "overrun").stdout
        self.assertRegex(text, r"pairs\.c:\d+: error: launch 3, kernel bump, argument 0 \(values\): bytes 1536 to 1536")
        self.assertIn("1 of the 1 that differ lie outside the slice, which is bytes 1024 to 1535", text)

    def test_a_wrong_transfer(self):
        self.assert_differs(verify_json("tiles", "original", "upload"), kind="input", launch=1, first_byte=0)

    def test_a_missing_and_an_extra_launch(self):
        self.assert_differs(verify_json("tiles", "original", "short"), kind="missing-launch", launch=3)
        self.assert_differs(verify_json("tiles", "original short", "migrated"), kind="extra-launch", launch=3)

    def test_a_migrated_program_that_fails(self):
        done = verify("tiles", "original", "fails")
        self.assertEqual(done.returncode, 1)
        self.assertIn("the migrated program exited with status 3", done.stdout)

    def test_memory_that_was_never_written(self):
        self.assert_same(verify_json("tiles", "original litter", "litter"))
        self.assert_differs(verify_json("zeros", "fixed", "faulty"), first_byte=512, last_byte=515)

    def test_an_original_that_needs_zeroed_memory(self):
        done = verify_json("zeros", "assumed", "assumed")
        self.assert_same(done)
        self.assertTrue(done.report["needs_zeroed_memory"])

    def test_nondeterminism_is_no_fault_and_hides_none(self):
        done = verify_json("noisy", "fixed", "fixed")
        self.assert_same(done)
        self.assertEqual(done.report["nondeterministic_launches"], 1)
        self.assert_differs(verify_json("noisy", "fixed", "faulty"), launch=2, kernel="store")

    def test_tolerance_is_for_reals_only(self):
        self.assert_differs(verify_json("reals", "1", "1.000001"), kernel="scale")
        self.assert_same(verify_json("reals", "1", "1.000001", "--tolerance=1e-5"))
        self.assert_differs(verify_json("reals", "1", "1.001", "--tolerance=1e-5"), kernel="scale")
        self.assert_differs(verify_json("tiles", "original", "overrun", "--tolerance=0.5"), launch=3)

    def test_comparing_nothing_is_not_a_pass(self):
        self.assertIn("nothing was compared", verify("sub_buffer_left", "faulty", "fixed").stderr)
        done = clmigrate("verify", "--before", "true", "--after", "true")
        self.assertEqual(done.returncode, 2)
        self.assertIn("never loaded", done.stderr)

    def test_an_original_that_a_strict_driver_refuses(self):
        if device()["misaligned_origins"] != "refused":
            self.skipTest("the device accepts any origin")
        done = verify_json("tiles", "original odd", "odd")
        self.assert_same(done)
        self.assertTrue(done.report["emulated"])
        self.assert_differs(verify_json("tiles", "original odd", "odd overrun"), launch=3, first_byte=1540)
        done = verify("tiles", "original odd fails", "odd")
        self.assertEqual(done.returncode, 2)
        self.assertIn("also with its misaligned sub-buffers emulated", done.stderr)

    def test_images(self):
        self.assert_same(verify_json("painted", "1", "1"))
        self.assert_differs(verify_json("painted", "1", "1.000001"), kernel="paint", kind="output", first_byte=2048)
        self.assert_same(verify_json("painted", "1", "1.000001", "--tolerance=1e-5"))

    def test_a_transfer_between_two_launches(self):
        self.assert_differs(verify_json("written_between", "fixed", "faulty"), kind="input", launch=2)

    def test_launches_past_the_budget_of_a_trace(self):
        done = verify_json("large", "fixed", "fixed")
        self.assert_same(done)
        self.assertEqual(done.report["compared_launches"], 10)
        self.assert_differs(verify_json("large", "fixed", "short"), launch=9, first_byte=(16 << 20) - 512, bytes=128)
        self.assert_same(verify_json("large", "noisy", "noisy"))

    def test_it_gives_up_where_it_would_hang(self):
        done = verify("stalls", "faulty", "faulty", "--timeout=1")
        self.assertEqual(done.returncode, 2)
        self.assertIn("[command-stalled]", done.stderr)
        done = verify_json("stalls", "fixed", "faulty", "--timeout=2")
        self.assertEqual(([finding["rule"] for finding in done.report["findings"]], done.returncode), (["command-stalled"], 1))

    @unittest.skipUnless(shutil.which("oclgrind"), "Oclgrind is not installed")
    def test_oclgrind_as_the_reference(self):
        self.assert_same(verify_json("tiles", "original odd", "odd", "--reference=oclgrind"))
        self.assert_differs(verify_json("tiles", "original odd", "odd overrun", "--reference=oclgrind"), first_byte=1540)


if __name__ == "__main__":
    unittest.main()
