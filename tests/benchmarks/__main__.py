"""Prints the speed table: `uv run python -m tests.benchmarks [NAME]...`."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.benchmarks.bench import Bench


def benchmarks():
    """Each `measure_*` function of each `speed_*` module; it yields rows."""
    for path in sorted(Path(__file__).parent.glob("speed_*.py")):
        for name, value in vars(import_module(f"tests.benchmarks.{path.stem}")).items():
            if name.startswith("measure_"):
                yield name.removeprefix("measure_"), value


def main():
    known = dict(benchmarks())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--rounds", type=int, default=200)
    arguments = parser.parse_args()
    missed = 0
    with tempfile.TemporaryDirectory(prefix="praxisd-bench-") as folder:
        bench = Bench(Path(folder), arguments.rounds)
        print("| What | Measured | Target | |\n|---|---|---|---|")
        for name in arguments.names or known:
            for what, value, target, unit in known[name](bench):
                met = target is None or value <= target
                missed += not met
                limit, verdict = (
                    (f"≤ {target:g}", "met" if met else "MISSED") if target else ("", "")
                )
                print(f"| {what} | {value:.2f} {unit} | {limit} | {verdict} |", flush=True)
    return bool(missed)


sys.exit(main())
