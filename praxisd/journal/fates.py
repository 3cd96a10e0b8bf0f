"""Why entries are no longer in their document."""

from collections.abc import Callable, Iterable
from functools import cached_property

from praxisd.journal.facts import letters
from praxisd.journal.ledger import Fate, Record

# Shorter text is found by chance.
_SHORTEST_TELLING = 16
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


def fates_of(
    vanished: list[Record], rest: Haystack, text_of: Callable[[str], bytes]
) -> dict[str, Fate]:
    """For entries that vanished in one write. `rest` is the text that was written instead."""
    fates: dict[str, Fate] = {
        record.id: "absorbed" if rest.holds(text_of(record.digest)) else "lost"
        for record in vanished
    }
    lost = [record for record in vanished if fates[record.id] == "lost"]
    if len(lost) == 1 and lost[0].closed:
        fates[lost[0].id] = "deleted"
    return fates
