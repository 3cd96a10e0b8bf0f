"""The order in which a document's entries were written, where nobody saw them arrive."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from praxisd.journal.reading import Entry

T = TypeVar("T", str, int)
_COUNTER = re.compile(r"\D{0,12}(\d{1,9})")


def oldest_first(entries: Sequence[Entry]) -> list[tuple[str, int]]:
    """The day and the position of each entry. The day is empty where it is not known."""
    days = [(entry.dated or "")[:10] for entry in entries]
    dated = list(filter(None, days))
    mostly_dated = len(dated) >= 0.8 * len(days)
    direction = _direction(dated) if mostly_dated else 0
    if not direction:
        counters = [int(m[1]) for entry in entries if (m := _COUNTER.match(entry.facts.title))]
        direction = _direction(counters) if len(counters) >= 0.8 * len(days) else 0
    positions = range(len(entries))[:: -1 if direction < 0 else 1]
    ordered, day = [], ""
    for position in positions:
        day = (days[position] or day) if mostly_dated else ""
        ordered.append((day, position))
    return sorted(ordered, key=lambda pair: pair[0])


def _direction(values: list[T]) -> int:
    return sum((after > before) - (after < before) for before, after in pairwise(values))
