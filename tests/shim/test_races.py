"""The threaded scenarios, with the program and the shim both built for ThreadSanitizer."""
import unittest

from harness import BUILD, execute, loadings

SHIM = str(BUILD / "tests/shim/libshim-thread-sanitized.so")
PROGRAM = BUILD / "tests/shim/shim-scenarios-thread-sanitized"
VARIABLES = {"layer": "OPENCL_LAYERS", "preload": "LD_PRELOAD"}
# The driver is not instrumented, so what it does inside itself cannot be judged.
OPTIONS = {"TSAN_OPTIONS": "ignore_noninstrumented_modules=1:detect_deadlocks=0"}
EMULATING = {"CLMIGRATE_SHIM_EMULATE": "1", "CLMIGRATE_SHIM_IGNORE": "sub-buffer-emulated,sub-buffer-created"}


def sanitized(name, variant, way, **settings):
    """With no folder to write to, the shim prints its findings on standard error."""
    return execute(PROGRAM, name, variant, env={**OPTIONS, VARIABLES[way]: SHIM, **settings})


class Races(unittest.TestCase):
    def test_the_sanitized_shim_is_loaded(self):
        for way in loadings():
            self.assertIn("[offset-unset]", sanitized("offset_never_set", "faulty", way).stderr)

    def test_no_race_and_no_finding(self):
        for way in loadings():
            for name, settings in (("threads", {}), ("threads", {"CLMIGRATE_SHIM_GUARD": "1"}), ("long_queue", {}),
                                   ("threads_on_slices", EMULATING), ("profiled_launch", EMULATING)):
                with self.subTest(way=way, scenario=name, **settings):
                    done = sanitized(name, "fixed", way, **settings)
                    self.assertEqual((done.returncode, done.stderr), (0, ""))


if __name__ == "__main__":
    unittest.main()
