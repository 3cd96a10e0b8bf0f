"""Which entries an archive run takes, and how they are written into the archive."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from praxisd.clock import Now
from praxisd.journal.edits import is_newest_first
from praxisd.journal.ledger import Record
from praxisd.journal.pieces import Page
from praxisd.journal.reading import Entry, Reading
from praxisd.journal.roles import Document
from praxisd.text import one_line


class Taken(NamedTuple):
    entry: Entry
    record: Record
    reason: str


def choose(
    document: Document,
    reading: Reading,
    records: list[Record],
    now: Now,
    *,
    live_for_count: bool = True,
    live_for_size: bool = True,
) -> list[Taken]:
    """In the document's order."""
    limits, is_log = document.limits, document.role == "log"
    direction = -1 if is_newest_first(reading.entries) else 1

    def age(pair: tuple[Entry, Record]) -> tuple[date, str, int]:
        entry, record = pair
        since = (is_log and entry.dated) or record.age.since
        return now.day_of(since), since, entry.first * direction

    pairs = zip(reading.entries, records, strict=True)
    movable = sorted((p for p in pairs if not (p[1].pinned or p[0].facts.pinned)), key=age)
    live = [pair for pair in movable if not pair[0].closed]
    taken: dict[int, Taken] = {}

    def take(pairs: Iterable[tuple[Entry, Record]], reason: str) -> None:
        for entry, record in pairs:
            taken.setdefault(entry.first, Taken(entry, record, reason))

    if limits.keep_days:
        old = (pair for pair in movable if (now.today - age(pair)[0]).days > limits.keep_days)
        take(old if is_log else (), f"older than {limits.keep_days} days")
    count = sum(not entry.closed for entry in reading.entries)
    if live_for_count and 0 < limits.hard <= count:
        target = limits.soft if 0 < limits.soft < limits.hard else limits.hard - 1
        take(live[: count - target], "at the hard limit")

    def excess(entries: Iterable[Entry]) -> tuple[int, int]:
        """The bytes and lines that would be over the budget without these entries."""
        sizes = [(entry.end - entry.start, entry.stop - entry.first) for entry in entries]
        size, lines = (
            reading.size - sum(s for s, _ in sizes),
            reading.lines - sum(n for _, n in sizes),
        )
        return size - (limits.max_bytes or size), lines - (limits.max_lines or lines)

    # Live entries do not pay for text outside any entry, if even all of them are not enough.
    enough = max(excess(entry for entry, _ in movable)) <= 0
    closed = [pair for pair in movable if pair[0].closed]
    size, lines = excess(found.entry for found in taken.values())
    for entry, record in closed + (live if enough and (live_for_size or is_log) else []):
        if (size > 0 or lines > 0) and entry.first not in taken:
            take([(entry, record)], "over the size budget")
            size, lines = size - (entry.end - entry.start), lines - (entry.stop - entry.first)
    return [taken[first] for first in sorted(taken)]


def addition(page: Page, entries: list[Entry], source: str) -> bytes:
    """What to append to an archive: each entry as it was, under a note of where it stood."""
    starts, end = {entry.start for entry in entries}, page.line_end
    parts: list[bytes] = []
    head: list[bytes] = []
    place = None
    for piece in page.pieces:
        entry = piece.entry
        if entry is None:
            head = [*head[-1:], piece.text]
        elif entry.start in starts:
            if place != (entry.section, entry.header):
                place = (entry.section, entry.header)
                under = (
                    entry.section.title if entry.section.level > 1 or entry.section.dated else ""
                )
                label = one_line(f"From {source}: {under}".rstrip(": "))
                depth = 1 if 0 < entry.level <= 2 else 2
                parts += (end, page.lines(f"{'#' * depth} {label}"), end)
                parts += head if entry.layout == "table" else ()
            elif entry.layout in ("headings", "paragraphs"):
                parts.append(end)
            parts.append(piece.text if piece.text.endswith((b"\n", b"\r")) else piece.text + end)
    return b"".join(parts)
