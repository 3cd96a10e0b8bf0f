"""A journal's history as stays: each time that an entry was live in one document."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from praxisd.journal import words

Exit: TypeAlias = Literal["", "moved", "graduated", "closed", "archived", "removed"]


class Step(NamedTuple):
    """One version of an entry."""

    entry: str
    time: float
    change: str
    path: str
    closed: str


class Stay(NamedTuple):
    entry: str
    path: str
    start: float
    end: float | None = None
    exit: Exit = ""
    next_path: str = ""  # where it went, if it moved
    arrived: bool = True  # False if it was there before anybody looked


def stays_of(steps: Iterable[Step]) -> list[Stay]:
    """`steps` are in the order in which they happened."""
    stays: list[Stay] = []
    latest: dict[str, int] = {}
    for entry, time, change, path, closed in steps:
        leaving = _exit(change, closed)
        last = stays[latest[entry]] if entry in latest else None
        if last and last.end is None:
            if path == last.path and not leaving:
                continue
            moved = path != last.path and change != "archived"
            stays[latest[entry]] = last._replace(
                end=time, exit="moved" if moved else leaving, next_path=path if moved else ""
            )
            if not moved:
                continue
        elif last and leaving:
            if last.exit == "removed" and change == "archived":
                stays[latest[entry]] = last._replace(exit="archived")
            continue
        elif last and last.exit in ("removed", "graduated") and path != last.path:
            # A move takes two writes, and this is the second.
            stays[latest[entry]] = last._replace(exit="moved", next_path=path)
        elif last and last.exit == "removed":
            stays[latest[entry]] = last._replace(end=None, exit="")  # it was put back
            continue
        latest[entry] = len(stays)
        arrived = last is not None or change == "added"
        stays.append(Stay(entry, path, time, time if leaving else None, leaving, "", arrived))
    return stays


def _exit(change: str, closed: str) -> Exit:
    if closed:
        return "graduated" if closed in words.GRADUATED else "closed"
    return "archived" if change == "archived" else "removed" if change == "vanished" else ""


class Occupancy:
    """How many entries were live in one document, at any time."""

    def __init__(self, stays: Iterable[Stay], path: str) -> None:
        own = [stay for stay in stays if stay.path == path]
        self.arrivals = sorted(stay.start for stay in own)
        self.departures = sorted(stay.end for stay in own if stay.end is not None)

    def at(self, time: float) -> int:
        return bisect_right(self.arrivals, time) - bisect_right(self.departures, time)
