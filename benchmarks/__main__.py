"""Run the named suites (default: all), and print each as a Markdown table."""

import compileall
import os
import sys
from importlib import import_module

from benchmarks.harness import ROOT

SUITES = (
    "reducts",
    "enumeration",
    "selection",
    "selection_speed",
    "discretization",
    "binning",
    "rules",
    "concise",
    "deciding",
    "promises",
    "models",
    "reading",
    "refutation",
    "startup",
    "scale",
    "inputs",
    "functions",
    "commands",
)

if __name__ == "__main__":
    if strangers := set(sys.argv[1:]) - set(SUITES):
        sys.exit(f"There is no suite {sorted(strangers)}. Choose from {', '.join(SUITES)}.")
    os.environ["ROUGHSETS_COMPILE"] = "1"  # or a short job might be timed as plain Python
    compileall.compile_dir(ROOT / "roughsets", quiet=1)  # as installing does
    for suite in sys.argv[1:] or SUITES:
        print(f"\n# {suite}")
        import_module(f"benchmarks.{suite}").run()
