"""Scores the reader on labelled journals: `python -m tests.journal.accuracy FOLDER...`.

Each folder has an `expected.json` like that of `cases/`. Ambiguous files are left out.
"""

import json
import sys
from pathlib import Path

from praxisd.journal.reading import read
from praxisd.journal.roles import Dialect


def verdict(folder, label):
    reading = read((folder / label["file"]).read_bytes(), Dialect(label["role"]))
    closed = sum(bool(entry.closed) for entry in reading.entries)
    if reading.doubt:
        return "exact" if label["live"] is None else "unsure"
    if (len(reading.entries) - closed, closed) == (label["live"], label["closed"]):
        return "exact"
    return "wrong" if reading.entries else "a confident zero"


if __name__ == "__main__":
    for folder in map(Path, sys.argv[1:]):
        labels = json.loads((folder / "expected.json").read_text())["files"]
        verdicts = [verdict(folder, label) for label in labels if not label["ambiguous"]]
        counts = ", ".join(f"{verdicts.count(kind)} {kind}" for kind in sorted(set(verdicts)))
        print(f"{folder.name}: {len(verdicts)} files: {counts}")
