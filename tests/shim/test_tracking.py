"""The shim changes nothing that a correct program can see, however hard the program drives it."""
import unittest

from harness import ON_STUB, SCENARIOS, clmigrate, execute, loadings, run_scenario


class Tracking(unittest.TestCase):
    def test_reference_counts_options_and_results_are_unchanged(self):
        alone = execute(SCENARIOS, "observations", "fixed").stdout
        self.assertIn("results 0 2, options -DUNUSED=1", alone)
        for way in loadings():
            self.assertEqual(clmigrate("run", "--load", way, "--", SCENARIOS, "observations", "fixed").stdout, alone)

    def test_threads_and_callbacks(self):
        for options in [["--load", way] for way in loadings()] + [["--guard"]]:
            with self.subTest(options):
                done = run_scenario("threads", "fixed", *options)
                self.assertEqual((done.report["findings"], done.report["launches"]), ([], 400), done.stderr)

    def test_a_queue_that_is_never_waited_for(self):
        done = run_scenario("long_queue", "fixed")
        self.assertEqual((done.report["findings"], done.report["launches"]), ([], 10000), done.stderr)

    def test_memory_is_flat_over_a_million_launches(self):
        # AddressSanitizer would otherwise keep freed blocks.
        done = run_scenario("million_launches", "fixed", env={**ON_STUB, "ASAN_OPTIONS": "quarantine_size_mb=0"})
        self.assertEqual((done.report["findings"], done.report["launches"]), ([], 1000000), done.stderr)
        early, late = map(int, done.stderr.split())
        self.assertLess(late - early, 1024, "kilobytes gained over 900,000 launches")


if __name__ == "__main__":
    unittest.main()
