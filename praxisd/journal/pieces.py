"""A document as a row of pieces that can be taken out and put in, keeping all other bytes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from praxisd.journal.reading import Entry, Reading

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_SEPARATOR = re.compile(rb"\s*(?:[-*_]\s*){3,}|\s*")
_LINE_END = re.compile(rb"\r\n|\r|\n")


class Piece(NamedTuple):
    """An entry, or one line outside any entry."""

    text: bytes
    trailer: bytes = b""  # the blank lines and rules after it
    entry: Entry | None = None

    @property
    def level(self) -> int:
        """Its depth, if it is a heading that is not an entry."""
        return 0 if self.entry else len(self.text) - len(self.text.lstrip(b"#"))


class Page(NamedTuple):
    start: bytes  # a byte-order mark and blank lines
    pieces: list[Piece]
    line_end: bytes

    def encoded(self) -> bytes:
        parts = [self.start]
        for piece, following in zip(self.pieces, [*self.pieces[1:], None], strict=False):
            parts += (piece.text, piece.trailer)
            if following and not (piece.trailer or piece.text).endswith((b"\n", b"\r")):
                parts.append(self.line_end)
        return b"".join(parts)

    def place(self, entry: Entry) -> int:
        return next(n for n, piece in enumerate(self.pieces) if piece.entry is entry)

    def lines(self, text: str) -> bytes:
        """`text` as whole lines, with this document's line ends."""
        return (text.rstrip("\n") + "\n").encode().replace(b"\n", self.line_end)

    def having(self, pieces: Iterable[Piece]) -> "Page":
        return self._replace(pieces=list(pieces))

    def without(self, entries: Collection[Entry]) -> "Page":
        """Also without the headings of dates and topics that held nothing else."""
        starts = {entry.start for entry in entries}
        groups = {entry.section.first for entry in entries if _is_group(entry)}
        gone = [bool(piece.entry and piece.entry.start in starts) for piece in self.pieces]
        for index, piece in enumerate(self.pieces[1:], 1):
            opens_group = gone[index] and piece.entry and piece.entry.section.first in groups
            if opens_group and (level := self.pieces[index - 1].level) > 0:
                after = next((n for n in range(index, len(gone)) if not gone[n]), None)
                gone[index - 1] = after is None or 0 < self.pieces[after].level <= level
        kept: list[Piece] = []
        for index, piece in enumerate(self.pieces):
            following = self.pieces[index + 1] if index + 1 < len(gone) else None
            if not gone[index]:
                kept.append(piece)
            elif kept and (following is None or (piece.entry and not following.entry)):
                # What closed the run of entries must close what is left of it.
                last = kept[-1]
                if last.entry or following is None or not last.trailer:
                    kept[-1] = last._replace(trailer=piece.trailer)
        return self.having(kept)


def _is_group(entry: Entry) -> bool:
    section = entry.section
    return bool(section.dated) or (section.level > 1 and not section.named and not section.generic)


def page_of(data: bytes, reading: Reading) -> Page:
    start = BYTE_ORDER_MARK if data.startswith(BYTE_ORDER_MARK) else b""
    pieces = [Piece(b"", start)]
    position = len(start)
    for entry in [*reading.entries, None]:
        trailer: list[bytes] = [pieces[-1].trailer]
        for line in data[position : entry.start if entry else None].splitlines(True):
            if len(line) < 200 and _SEPARATOR.fullmatch(line):
                trailer.append(line)
            else:
                pieces[-1] = pieces[-1]._replace(trailer=b"".join(trailer))
                pieces.append(Piece(line))
                trailer = []
        pieces[-1] = pieces[-1]._replace(trailer=b"".join(trailer))
        if entry:
            pieces.append(Piece(data[entry.start : entry.end], b"", entry))
            position = entry.end
    line_end = _LINE_END.search(data)
    return Page(pieces[0].trailer, pieces[1:], line_end[0] if line_end else b"\n")


def bare(text: bytes) -> bytes:
    """An entry's text without its last line end, which it gains when another comes after it."""
    return text.rstrip(b"\r\n")


def census(page: Page) -> Counter[tuple[bytes, bool]]:
    """The text of each entry, and whether it is closed."""
    return Counter((bare(p.text), bool(p.entry.closed)) for p in page.pieces if p.entry)
