"""The moment from which an entry's age runs, and the evidence for it."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

from praxisd.clock import Now, Stamp, stamp_at
from praxisd.journal.reading import Entry

Basis: TypeAlias = Literal["change", "field", "added", "git", "date", "sight"]

EXPLANATIONS: dict[Basis, str] = {
    "change": "when it was last seen to change",
    "field": "its Last touched field",
    "added": "when it was seen being added",
    "git": "git's history of its lines",
    "date": "a date written in it",
    "sight": "when it was first seen",
}


class Age(Struct, frozen=True, gc=False, array_like=True):
    since: Stamp
    basis: Basis


def at_first_sight(
    entry: Entry, now: Now, *, seen_added: bool, committed: Callable[[], float | None]
) -> Age:
    present = stamp_at(now.time)
    if touched := entry.facts.touched:
        # A date in the future would keep an entry fresh for as long as its writer liked.
        return Age(touched if now.day_of(touched) <= now.today else present, "field")
    if seen_added:
        return Age(present, "added")
    if (time := committed()) is not None:
        return Age(stamp_at(min(time, now.time)), "git")
    written = filter(None, (entry.facts.latest, entry.dated))
    past = next((stamp for stamp in written if now.day_of(stamp) <= now.today), None)
    return Age(past, "date") if past else Age(present, "sight")


def after_redating(age: Age, entry: Entry, now: Now) -> Age:
    """Until a change is observed, a corrected date can make an entry older, but never younger."""
    touched = entry.facts.touched
    if age.basis != "change" and touched and now.day_of(touched) < now.day_of(age.since):
        return Age(touched, "field")
    return age
