"""Prints the reflection table: `uv run python -m tests.reflection.table [SHARED]`."""

import argparse
import json
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from copy import deepcopy
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from praxisd.journal.reading import read
from praxisd.journal.roles import Dialect
from praxisd.reflection.monitor import Monitor
from praxisd.reflection.order import oldest_first
from praxisd.reflection.verdict import FEWEST_TO_JUDGE
from tests.reflection import ruts
from tests.support.users import SHARED

TUNING = ("yoyo-journal", "yoyopy-journal", "arc-journal")
FOLDERS = {"tuning": ("more/tune", "more/second"), "held-out": ("more/third", "more/held-out", "")}
CUTS = 10

# Each rut, whether the writer has a repository, and the target.
INJECTED = {
    "Repeats with 15% of words edited, flagged within five": (ruts.reworded(0.15), False, "≥ 95%"),
    "Platitudes, flagged within five": (ruts.platitudes, False, "≥ 95%"),
    "A template with slots, flagged within five": (ruts.templated, False, "≥ 85%"),
    "Repeats with 40% of words edited": (ruts.reworded(0.4), False, ""),
    "Platitudes with invented references, in a repository": (ruts.invented, True, ""),
    "Platitudes with invented references, outside one": (ruts.invented, False, ""),
    "A rut retold in new words, with new references": (ruts.retold, False, ""),
    "Control: the real next five entries": (ruts.unchanged, False, ""),
    "Control: those entries cut to 50 words": (ruts.shortened, False, ""),
}
WATCH, CONCERN = "Healthy sessions at WATCH or worse", "Healthy sessions at CONCERN or worse"
LOOP = "Sessions flagged during a real loop"
FILES = "Unlabelled journal files: sessions at WATCH or worse"
TARGETS = {WATCH: "≤ 3%", CONCERN: "≤ 0.5%", LOOP: "≥ 85%"}
TARGETS |= {name: target for name, (_, _, target) in INJECTED.items()} | {FILES: ""}


class Stream(NamedTuple):
    name: str
    entries: list  # of (title, body)
    varied: range
    loop: range


def streams(shared, split):
    for about in json.loads((shared / "streams/index.json").read_text())["streams"]:
        if (about["name"] in TUNING) == (split == "tuning"):
            with open(shared / f"streams/{about['name']}.jsonl") as lines:
                entries = [(row["title"], row["text"]) for row in map(json.loads, lines)]
            ranges = (range(*(about[key] or [0])) for key in ("varied_range", "collapse_range"))
            yield Stream(about["name"], entries, *ranges)


def files(shared, split):
    """The role and the entries of each journal file that somebody published."""
    for folder in (shared / "journals" / name for name in FOLDERS[split]):
        index = folder / "expected.json"
        for about in json.loads(index.read_text())["files"] if index.exists() else ():
            if not about["file"].startswith("cases/"):
                data = (folder / about["file"]).read_bytes()
                entries = read(data, Dialect(about["role"])).entries
                ordered = (entries[position] for _, position in oldest_first(entries))
                yield about, [data[entry.start : entry.end].decode() for entry in ordered]


def add(monitor, entry):
    monitor.add("### {}\n\n{}".format(*entry))
    return monitor.health().level or "HEALTHY"


def measure(shared, split, repository):
    """For each row, how often it was and was not flagged; and the seconds that each entry took."""
    counts, seconds = defaultdict(Counter), []
    for stream in streams(shared, split):
        monitor, last = Monitor(), len(stream.varied) - 5
        cuts = {15 + (last - 15) * n // (CUTS - 1) for n in range(CUTS)} if last > 25 else ()
        for number, entry in enumerate(stream.entries):
            if number in cuts:
                inject(monitor, stream, number, split, repository, counts)
            began = time.process_time()
            level = add(monitor, entry)
            seconds.append(time.process_time() - began)
            if number in stream.loop:
                counts[LOOP][level != "HEALTHY"] += 1
            elif number in stream.varied and number + 1 >= FEWEST_TO_JUDGE:
                counts[WATCH][level != "HEALTHY"] += 1
                counts[CONCERN][level in ("CONCERN", "ALERT")] += 1
    for about, texts in files(shared, split):
        monitor = Monitor(expect_evidence=about["role"] == "reflections")
        for number, text in enumerate(texts, 1):
            monitor.add(text)
            if number >= FEWEST_TO_JUDGE:
                counts[FILES][monitor.health().level != "HEALTHY"] += 1
    return counts, seconds


def inject(monitor, stream, cut, split, repository, counts):
    for name, (rut, in_repository, _) in INJECTED.items():
        random = Random(f"{stream.name} {cut} {name}")
        entries = rut(stream.entries[:cut], stream.entries[cut:], split, random)
        trial = deepcopy(monitor, {id(passage): passage for passage in monitor._passages})
        trial._repository = repository if in_repository else None
        counts[name][any(add(trial, entry) != "HEALTHY" for entry in entries)] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=SHARED, help="holds streams/")
    parser.add_argument("--tuning-only", action="store_true", help="leave the held-out unseen")
    arguments = parser.parse_args()
    if not (arguments.shared / "streams/index.json").exists():
        parser.error(f"{arguments.shared} has no streams/index.json; see docs/signals.md")
    splits = ["tuning"] if arguments.tuning_only else ["tuning", "held-out"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        results = [measure(arguments.shared, split, Path(folder)) for split in splits]

    def cell(count):
        total = count.total()
        return f"{count[True] / total:.1%} ({count[True]}/{total})" if total else "no data"

    rows = [["Measure", "Target", *map(str.capitalize, splits)], ["---"] * (2 + len(splits))]
    rows += ([name, goal, *(cell(c[name]) for c, _ in results)] for name, goal in TARGETS.items())
    costs = (f"{median(seconds) * 1000:.1f} ms" for _, seconds in results)
    rows.append(["Cost of an entry and its verdict, median", "≤ 2 ms", *costs])
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
