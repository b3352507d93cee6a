"""How the shim's tests run programs. CLMIGRATE_BUILD names the build folder (default: build)."""
import functools
import json
import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("CLMIGRATE_BUILD", HERE.parents[1] / "build")).resolve()
CLMIGRATE = os.environ.get("CLMIGRATE", BUILD / "clmigrate")
SCENARIOS = BUILD / "tests/shim/shim-scenarios"
PRETEND = str(BUILD / "tests/shim/libshim-pretend.so")
STUB = str(BUILD / "bench/shim/libshim-stub-driver.so")
ON_STUB = {"OCL_ICD_VENDORS": STUB, "OCL_ICD_FILENAMES": STUB}


def execute(*command, env=None, **options):
    return subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})}, timeout=300,
                          capture_output=True, text=True, errors="replace", **options)


def clmigrate(*arguments, **options):
    return execute(CLMIGRATE, *arguments, **options)


def with_report(done):
    """Adds the JSON on standard output to a finished command, as `report`."""
    assert done.stdout.startswith("{"), f"exit {done.returncode}: {done.stdout}{done.stderr}"
    done.report = json.loads(done.stdout)
    return done


def run_scenario(name, variant, *options, env=None):
    return with_report(clmigrate("run", "--format=json", *options, "--", SCENARIOS, name, variant, env=env))


@functools.cache
def device():
    """What `clmigrate devices` says of the device that the scenarios use."""
    return with_report(clmigrate("devices", "--format=json")).report["devices"][0]


def loadings():
    return [way for way in ("layer", "preload") if device()[way]]


def marked_place(name):
    """The file and line of the comment "flags NAME"."""
    for path in sorted((HERE / "programs").glob("*.c")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if f"/* flags {name} */" in line:
                return path.name, number
    raise KeyError(name)


def place_of(finding):
    return Path(finding["file"]).name, finding["line"]
