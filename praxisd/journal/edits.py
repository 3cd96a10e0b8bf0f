"""Changes to one document, in its own layout. Each is read back before it is trusted."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from praxisd.errors import DocumentError
from praxisd.journal import compose, words
from praxisd.journal.compose import Draft, Form
from praxisd.journal.layout import Section
from praxisd.journal.pieces import Page, Piece, bare, census, page_of
from praxisd.journal.reading import Entry, Reading, closed_words_of, read
from praxisd.journal.roles import ROLES, Dialect
from praxisd.journal.source import Source
from praxisd.text import quoted


class Edited(NamedTuple):
    data: bytes
    entry: Entry  # the one that was written, as it now reads


def is_newest_first(entries: list[Entry]) -> bool:
    days = [entry.dated[:10] for entry in entries if entry.dated and not entry.closed]
    return sum((a > b) - (a < b) for a, b in pairwise(days)) > 0


class Editor:
    def __init__(self, data: bytes, reading: Reading, dialect: Dialect, today: date) -> None:
        self.page = page_of(data, reading)
        self._source = Source(data)
        self._reading = reading
        self._dialect = dialect
        self._today = today

    def draft_of(self, entry: Entry) -> Draft:
        return compose.take_apart(self._text(entry), self._form(entry))

    def add(self, draft: Draft, section_name: str = "") -> Edited:
        return self._first_that_reads(self._additions(draft, section_name), None, closed=False)

    def note(self, entry: Entry, note: str) -> Edited:
        text = compose.with_note(self._text(entry), note, self._form(entry), self._today)
        return self.rewrite(entry, self.page.lines(text))

    def rewrite(self, entry: Entry, text: bytes) -> Edited:
        return self._first_that_reads([self._replacing(entry, text)], entry, closed=None)

    def close(self, entry: Entry, reason: str) -> Edited:
        role, form = ROLES[self._dialect.role], self._form(entry)
        name = role.closed_sections[-1] if role.closed_sections else "Closed"
        known = closed_words_of(self._dialect)
        word = name.lower() if name.lower() in known else min(known, default="closed")
        text = self._text(entry)
        if reason:
            text = compose.with_note(text, f"Reason for closing: {reason}", form, self._today)
        marked = [
            self._replacing(entry, self.page.lines(t)) for t in compose.closings(text, word, form)
        ]
        moved = self._moves_to_closed(entry, self.page.lines(text), word)
        return self._first_that_reads([*moved, *marked], entry, closed=True)

    def _text(self, entry: Entry) -> str:
        text = self._source.data[entry.start : entry.end].decode()
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def _form(self, entry: Entry) -> Form:
        header = self._source.lines[entry.header] if entry.layout == "table" else ""
        dated = self._dialect.role == "log" and not entry.section.dated
        return Form(entry.layout, entry.level, self._text(entry), header, dated)

    def _replacing(self, entry: Entry, text: bytes) -> tuple[Page, bytes]:
        pieces = (p._replace(text=text) if p.entry is entry else p for p in self.page.pieces)
        return self.page.having(pieces), text

    def _additions(self, draft: Draft, section_name: str) -> Iterator[tuple[Page, bytes]]:
        page, today, entries = self.page, self._today, self._reading.entries
        newest_first = is_newest_first(entries)
        section = self._section_for(section_name)
        peers = [e for e in entries if not e.section.closed and _is_within(e, section)]
        number = 1 + max((compose.number_of(self._text(entry)) for entry in entries), default=0)
        # In a document that has drifted, the newest entry may be no model, but the oldest is.
        for model in (peers[:1] + peers[-1:])[:: 1 if newest_first else -1]:
            group = model.section
            own = (compose.number_of(self._text(e)) for e in peers if e.section == group)
            text = page.lines(compose.write(draft, self._form(model), today, max(own) + 1))
            if group.dated and group.dated[:10] != str(today) and model.layout != "table":
                heading = Piece(page.lines(f"{'#' * group.level} {today}"), page.line_end)
                at = self._opening(group) if newest_first else self._ending(group)
                yield _inserted(page, at, [heading, Piece(text)]), text
            yield _beside(page, model, text, before=newest_first), text
        if peers:
            return
        level = min(6, max(section.level + 1, 2 if self._dialect.role == "self" else 3))
        forms = [Form("headings", level, dated=self._dialect.role == "log")]
        if entries and entries[0].layout == "list":
            forms.insert(0, self._form(entries[0]))
        ends = [self._ending(section)]
        ends += [self._opening(other) for other in self._reading.sections if other.closed][:1]
        for form in forms:
            text = page.lines(compose.write(draft, form, today, number))
            yield from ((_inserted(page, at, [Piece(text)]), text) for at in ends)

    def _section_for(self, name: str) -> Section:
        sections = [section for section in self._reading.sections if not section.closed]
        own = map(words.phrase, ROLES[self._dialect.role].live_sections[:1])
        for wanted in [words.phrase(name)] if name else own:
            for section in sections:
                if section.level > 1 and words.phrase(section.title).startswith(wanted):
                    return section
        if name:
            known = ", ".join(quoted(s.title) for s in sections if s.level > 1) or "none"
            raise DocumentError(f"it has no live section {quoted(name)}; it has: {known}")
        return next((section for section in sections if section.named), sections[0])

    def _moves_to_closed(self, entry: Entry, text: bytes, word: str) -> list[tuple[Page, bytes]]:
        sections = [
            s for s in self._reading.sections if s.closed and s.closed not in words.GRADUATED
        ]
        target = next((s for s in sections if s.closed == word), sections[0] if sections else None)
        if entry.layout == "table" or not (target or entry.section.named):
            return []
        page = self.page
        if target is None:
            heading = page.lines(f"{'#' * entry.section.level} {word.capitalize()}")
            page = _inserted(page, len(page.pieces), [Piece(heading, page.line_end), Piece(text)])
        elif there := [e for e in self._reading.entries if _is_within(e, target)]:
            page = _beside(page, there[-1], text, before=False)
        else:
            page = _inserted(page, self._ending(target), [Piece(text)])
        return [(page.without([entry]), text)]

    def _pieces_before(self, line: int) -> int:
        offset, position = self._source.offsets[line], len(self.page.start)
        for index, piece in enumerate(self.page.pieces):
            if position >= offset:
                return index
            position += len(piece.text) + len(piece.trailer)
        return len(self.page.pieces)

    def _opening(self, section: Section) -> int:
        return self._pieces_before(section.first)

    def _ending(self, section: Section) -> int:
        return self._pieces_before(section.stop)

    def _first_that_reads(
        self, ways: Iterable[tuple[Page, bytes]], old: Entry | None, *, closed: bool | None
    ) -> Edited:
        """The first way after which the new text is one entry, and the others are as they were."""
        others = census(self.page.having(p for p in self.page.pieces if p.entry is not old))
        for page, text in ways:
            data = page.encoded()
            reading = read(data, self._dialect, self._reading)
            result = page_of(data, reading)
            found = census(result)
            written = [p.entry for p in result.pieces if p.entry and bare(p.text) == bare(text)]
            written = [entry for entry in written if closed in (None, bool(entry.closed))]
            intact = not others - found and found.total() == others.total() + 1
            if written and (intact or self._dialect.role == "self") and not reading.doubt:
                return Edited(data, written[-1])
        raise DocumentError(
            "this text would not read as one entry there, or would change how the others are "
            "read. Word it differently, or edit the file itself"
        )


def _is_within(entry: Entry, section: Section) -> bool:
    return entry.section == section or section.first <= entry.first < section.stop


def _beside(page: Page, model: Entry, text: bytes, *, before: bool) -> Page:
    """With a new entry next to `model`, set apart as the document's entries are."""
    index, pieces = page.place(model), page.pieces
    pairs = [a for a, b in pairwise(pieces) if a.entry and b.entry]
    roomy = page.line_end if model.layout in ("headings", "paragraphs") else b""
    between = pairs[-1].trailer if pairs else roomy
    old = pieces[index]
    if before:
        new = [Piece(text, between), old]
    else:
        ended = old.text if old.text.endswith((b"\n", b"\r")) else old.text + page.line_end
        new = [old._replace(text=ended, trailer=between), Piece(text, old.trailer)]
    return page.having([*pieces[:index], *new, *pieces[index + 1 :]])


def _inserted(page: Page, index: int, new: list[Piece]) -> Page:
    """With a blank line on each side of the new pieces."""
    before, after = page.pieces[:index], page.pieces[index:]
    if before and not before[-1].trailer:
        ended = before[-1].text.endswith((b"\n", b"\r"))
        before[-1] = before[-1]._replace(trailer=page.line_end * (1 if ended else 2))
    if after:
        new = [*new[:-1], new[-1]._replace(trailer=page.line_end)]
    return page.having([*before, *new, *after])
