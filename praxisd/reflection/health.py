"""A verdict, with the signals and findings that go with it."""

from collections.abc import Sequence

from msgspec import Struct

from praxisd.reflection.score import Score
from praxisd.reflection.signals import Signal
from praxisd.reflection.verdict import FEWEST_TO_JUDGE, Kind, Level, Rut, worst
from praxisd.text import counted


class Finding(Struct, frozen=True):
    kind: Kind
    level: Level
    message: str
    entries: list[str]  # the ids of the entries behind it, oldest first
    resembles: str | None  # the id of the entry that the first of them repeats


class Health(Struct, frozen=True):
    level: Level | None  # None if there is too little to judge
    scored: int  # how many entries it rests on
    signals: dict[str, Signal]
    findings: list[Finding]


def health_of(scored: int, signals: dict[str, Signal], findings: list[Finding]) -> Health:
    enough = findings or scored >= FEWEST_TO_JUDGE
    return Health(worst(f.level for f in findings) if enough else None, scored, signals, findings)


def finding_of(rut: Rut, ids: Sequence[str], scores: Sequence[Score]) -> Finding:
    first, entries = rut.positions[0], [ids[position] for position in rut.positions]
    subject = counted(len(entries), "recent entry", "recent entries")
    if rut.kind == "repetition":
        back = scores[first].resembles
        original = ids[first - back] if 0 < back <= first else None
        return Finding(rut.kind, rut.level, f"{subject} repeat earlier ones", entries, original)
    message = f"{subject} cite little or nothing that is new and concrete"
    if unfound := sum(scores[position].unfound for position in rut.positions):
        cited = counted(unfound, "cited path or commit is", "cited paths or commits are")
        message += f" ({cited} not in the repository)"
    return Finding(rut.kind, rut.level, message, entries, None)


def in_words(health: Health) -> str:
    entries = counted(health.scored, "entry", "entries")
    if health.level is None:
        return f"Too little to judge: {entries} of the {FEWEST_TO_JUDGE} needed"
    return f"{health.level}, from {entries}"
