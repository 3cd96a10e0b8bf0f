"""From a run of scores to a level, and the texts that are behind it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from praxisd.reflection.score import Score

Level: TypeAlias = Literal["HEALTHY", "WATCH", "CONCERN", "ALERT"]
Kind: TypeAlias = Literal["repetition", "evidence"]

LEVELS: tuple[Level, ...] = get_args(Level)
FEWEST_TO_JUDGE = 5

# What a text keeps of the running total. A good one keeps less, so scattered lapses do not add up.
_KEPT, _KEPT_BY_GOOD = 0.7, 0.55
_SUSPECT = 0.25
# Plain repeats reach these with the second, third and sixth. One bad text never alarms.
_THRESHOLDS = (1.6, 2.1, 2.85)
# Citing nothing is weaker proof than repeating, and never reaches ALERT.
_VAGUENESS_WEIGHT = 0.8
_MOST_NAMED = 6


class Rut(NamedTuple):
    kind: Kind
    level: Level
    positions: list[int]  # of the scores behind it, oldest first


def rut_in(scores: Sequence[Score]) -> Rut | None:
    """What is wrong at the end of this run of scores, if anything."""
    repeated = _rut("repetition", [s.repetition for s in scores])
    vague = _rut("evidence", [s.vagueness * _VAGUENESS_WEIGHT for s in scores])
    if repeated and vague:
        # A repeat has no new references either; what its writer needs to hear is that it repeats.
        return repeated._replace(level=worst([repeated.level, vague.level]))
    return repeated or vague


def worst(levels: Iterable[Level]) -> Level:
    return max(levels, key=LEVELS.index, default="HEALTHY")


def _rut(kind: Kind, values: list[float]) -> Rut | None:
    total = 0.0
    for value in values:
        total = total * (_KEPT if value >= _SUSPECT else _KEPT_BY_GOOD) + value
    level = LEVELS[sum(total >= threshold for threshold in _THRESHOLDS)]
    if level == "HEALTHY":
        return None
    latest = range(len(values))[-_MOST_NAMED:]
    return Rut(kind, level, [n for n in latest if values[n] >= _SUSPECT])
