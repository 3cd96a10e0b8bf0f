"""Turns a document into entries, analysing only those that it has not seen before."""

from msgspec import Struct

from praxisd.clock import Stamp
from praxisd.errors import DocumentError
from praxisd.journal import words
from praxisd.journal.facts import Facts, analyse
from praxisd.journal.layout import Plan, Section
from praxisd.journal.outline import Block, outline, outline_again
from praxisd.journal.roles import Dialect, Layout
from praxisd.journal.source import Source, digest

MAX_ENTRIES = 20_000


class Entry(Struct, frozen=True, gc=False, array_like=True):
    digest: str
    facts: Facts
    section: Section
    layout: Layout
    level: int  # of its heading, if it has one
    first: int  # lines, counted from zero
    stop: int
    start: int  # bytes: whole lines, with the last line's end
    end: int
    header: int = -1  # the line that names a row's columns

    @property
    def closed(self) -> str:
        return self.section.closed or self.facts.closed

    @property
    def dated(self) -> Stamp | None:
        return self.facts.started or self.section.dated


class Reading(Struct, frozen=True):
    digest: str  # of the document's bytes
    shape: str = ""  # differs if the same bytes are read as other entries
    size: int = 0
    lines: int = 0
    layout: str = "empty"
    doubt: str = ""  # why the entries may be wrong
    entries: list[Entry] = []
    sections: list[Section] = []


NO_FILE = Reading("")


def closed_words_of(dialect: Dialect) -> frozenset[str]:
    if dialect.closed_words is None:
        return words.CLOSED
    return frozenset(map(words.phrase, dialect.closed_words)) - {""}


class Reader:
    """Reads one document again and again, as it changes."""

    def __init__(self, dialect: Dialect, earlier: Reading | None = None) -> None:
        self._dialect = dialect
        self._closed_words = closed_words_of(dialect)
        self._lines: list[str] = []
        self._blocks: list[Block] = []
        self._entries = earlier.entries if earlier else []

    def read(self, data: bytes) -> Reading:
        source = Source(data)
        lines, offsets = source.lines, source.offsets
        blocks = outline_again(lines, self._lines, self._blocks) if self._blocks else outline(lines)
        plan = Plan(blocks, lines, self._dialect, self._closed_words)
        if len(plan.spans) > MAX_ENTRIES:
            raise DocumentError(f"it has more than {MAX_ENTRIES:,} entries; split it")

        known = {entry.digest: entry.facts for entry in self._entries}
        entries = []
        for span in plan.spans:
            first, stop = span.first, span.stop
            start, end = offsets[first], offsets[stop]
            header = lines[span.header] if span.layout == "table" else ""
            key = digest(header.encode() + data[start:end])
            facts = known.get(key) or analyse(
                source.text(first, stop), header, self._dialect.role, self._closed_words
            )
            section = plan.sections[span.section]
            entries.append(
                Entry(
                    key,
                    facts,
                    section,
                    span.layout,
                    span.level,
                    first,
                    stop,
                    start,
                    end,
                    span.header,
                )
            )
        self._lines, self._blocks, self._entries = lines, blocks, entries
        doubt = "" if self._dialect.role == "self" else plan.doubt
        shape = digest("".join([e.digest + e.closed for e in entries]).encode())
        return Reading(
            digest(data),
            self._dialect.role + shape,
            len(data),
            len(lines),
            plan.describe(),
            doubt,
            entries,
            plan.sections,
        )


def read(data: bytes, dialect: Dialect, earlier: Reading | None = None) -> Reading:
    return Reader(dialect, earlier).read(data)
