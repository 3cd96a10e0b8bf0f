"""What has left a document, and why."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property

from msgspec.structs import replace

from praxisd.clock import stamp_at
from praxisd.journal.age import Age
from praxisd.journal.facts import letters
from praxisd.journal.ledger import Fate, Intent, Ledger, Record, Sheet, Sight, Update
from praxisd.journal.matching import telling_words
from praxisd.journal.source import digest
from praxisd.journal.templates import blank_document

# Shorter text is found by chance.
_SHORTEST_TELLING = 16
_FEWEST_WORDS = 3
# In characters compared. Past it, entries are reported as lost and not searched for.
_MOST_WORK = 500_000_000


class Haystack:
    """Text in which an entry that vanished may still stand, re-wrapped or as part of another."""

    def __init__(self, parts: Iterable[bytes]) -> None:
        self._data = b"\n" + b"\n".join(parts) + b"\n"
        self._work = 0

    @cached_property
    def _letters(self) -> str:
        return letters(self._data.decode(errors="replace"))

    def holds(self, text: bytes) -> bool:
        self._work += len(self._data)
        if not text or self._work > _MOST_WORK:
            return False
        if b"\n" + text.rstrip(b"\n") + b"\n" in self._data:
            return True
        wanted = letters(text.decode())
        return len(wanted) >= _SHORTEST_TELLING and wanted in self._letters


def is_cut_short(old: bytes, new: bytes, *, at_end_of_file: bool) -> bool:
    """Whether an entry lost its whole body, or its end together with the rest of the file."""
    if at_end_of_file and old.startswith(new.rstrip()):
        return True
    before, after = (text.decode().partition("\n") for text in (old, new))
    emptied = len(telling_words(before[2])) >= _FEWEST_WORDS and not telling_words(after[2])
    return emptied and before[0].strip() == after[0].strip()


class Departures:
    """Adds to an update what has left each document, with a frame to put it back by."""

    def __init__(
        self, ledger: Ledger, update: Update, intent: Intent, text_of: Callable[[str], bytes]
    ) -> None:
        self._ledger = ledger
        self._update = update
        self._intent = intent
        self._text_of = text_of

    def record(self, sight: Sight, vanished: list[Record], written: list[bytes]) -> None:
        """`written` are the entries that are new in any document."""
        update, path = self._update, sight.document.path
        old, new = self._ledger.sheets.get(path), update.sheets[path]
        if old is None:
            return
        self._notice_loose_text_back(sight)
        fates: dict[str, Fate] = dict.fromkeys(self._intent.archived, "archived")
        fates |= dict.fromkeys(self._intent.erased, "deleted")
        if sight.is_writing(old):
            vanished = vanished or self._loose_text(sight, old)
            unexplained = [record for record in vanished if record.id not in fates]
            if unexplained:
                fates |= self._fates(unexplained, Haystack([*new.gaps, *written]))
        if vanished:
            key = digest(f"{path}{old.digest}{new.digest}{update.time}".encode())
            update.frames[key] = self._ledger.frame_of(old, new)
            for record in vanished:
                fate = fates.get(record.id, "git" if sight.by_git else "reread")
                archive = self._intent.archived.get(record.id, "")
                gone = replace(record, gone=update.time, fate=fate, frame=key, archive=archive)
                update.note(gone, "archived" if archive else "vanished")

    def _fates(self, vanished: list[Record], rest: Haystack) -> dict[str, Fate]:
        fates: dict[str, Fate] = {
            record.id: "absorbed" if rest.holds(self._text_of(record.digest)) else "lost"
            for record in vanished
            if not record.is_loose_text
        }
        lost = [record for record in vanished if fates.setdefault(record.id, "lost") == "lost"]
        if len(lost) == 1 and lost[0].closed:
            fates[lost[0].id] = "deleted"
        return fates

    def _loose_text(self, sight: Sight, old: Sheet) -> list[Record]:
        """A stand-in for the text of a document that has no entries, if most of it is gone."""
        data, document = b"".join(old.gaps), sight.document
        if old.ids or len(sight.data) * 2 > len(data):
            return []
        said = telling_words(data.decode()) - telling_words(blank_document(document.role))
        if len(said) < _FEWEST_WORDS or len(said & telling_words(sight.data.decode())) * 2 > len(
            said
        ):
            return []
        self._update.texts[key := digest(data)] = data
        stand_in = Record(
            id=digest(f"{old.path}{key}".encode())[:7],  # one longer, so that no entry has it
            path=old.path,
            role=document.role,
            section="",
            title=f"The text of {os.path.basename(old.path)}",
            digest=key,
            substance="",
            closed="",
            age=Age(stamp_at(self._update.time), "sight"),
            born=self._update.time,
        )
        return [stand_in]

    def _notice_loose_text_back(self, sight: Sight) -> None:
        for record in self._ledger.records.values():
            if (
                record.fate == "lost"
                and record.is_loose_text
                and record.path == sight.document.path
            ):
                said = telling_words(self._text_of(record.digest).decode())
                if len(said & telling_words(sight.data.decode())) * 2 > len(said):
                    self._update.note(replace(record, fate="absorbed"), "returned")
