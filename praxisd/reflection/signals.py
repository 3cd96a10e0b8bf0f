"""The signals that an owner reads, each with its recent course."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from praxisd.reflection.score import Score

POINTS = 30
_DAY = 24 * 3600
_LIFECYCLE_DAYS = 30

# What each signal is called, and what its number means.
DESCRIPTIONS = {
    "vocabulary_diversity": ("Vocabulary", "distinct words in a sample of 50"),
    "novelty": ("Novelty", "of phrases are new"),
    "evidence_grounding": ("Evidence", "of entries cite something new"),
    "question_generation": ("Questions", "new in the last ten entries"),
    "thought_lifecycle": ("Lifecycle", "of the last 30 days' thoughts moved on"),
}


class Signal(Struct, frozen=True):
    value: float | None  # None if there is nothing to measure
    trend: Literal["rising", "steady", "falling"] | None  # None if there is too little
    history: list[float]  # oldest first


def written_signals(scores: Sequence[Score]) -> dict[str, Signal]:
    """The signals that come from the texts alone."""

    diversity = [s.vocabulary_diversity for s in scores if s.vocabulary_diversity is not None]
    novelty = [sum(run) / len(run) for run in _runs([s.novelty for s in scores], 5)]
    evidence = [sum(run) / len(run) for run in _runs([s.references > 0 for s in scores], 10)]
    questions = [sum(run) for run in _runs([s.new_questions for s in scores], 10, fewest=10)]
    return {
        "vocabulary_diversity": _signal(diversity[-POINTS:], 0.05),
        "novelty": _signal(novelty, 0.1),
        "evidence_grounding": _signal(evidence, 0.15),
        "question_generation": _signal(questions, 2),
    }


def lifecycle(thoughts: Sequence[tuple[float, float | None]], now: float) -> Signal:
    """Turnover against accumulation, day by day, from when each thought came and left."""
    history = []
    for ago in reversed(range(POINTS)):
        time = now - ago * _DAY
        since = time - _LIFECYCLE_DAYS * _DAY
        left = sum(end is not None and since < end <= time for _, end in thoughts)
        waiting = sum(start <= time and (end is None or end > time) for start, end in thoughts)
        if left or waiting:
            history.append(left / (left + waiting))
        else:
            history.clear()
    return _signal(history, 0.15)


def shown(name: str, value: float) -> str:
    """A signal's number, as it reads before its description."""
    if name == "question_generation":
        return f"{value:.0f}"
    return f"{value * 50:.0f}" if name == "vocabulary_diversity" else f"{value:.0%}"


def ceiling(name: str, signal: Signal) -> float:
    """The top of a chart of this signal."""
    return max([5.0, *signal.history]) if name == "question_generation" else 1.0


def _runs(values: Sequence[float], size: int, *, fewest: int = 3) -> list[Sequence[float]]:
    """Each of the latest values, with those just before it."""
    ends = range(min(len(values), fewest) or 1, len(values) + 1)[-POINTS:]
    return [values[max(0, end - size) : end] for end in ends]


def _signal(history: list[float], noticeable: float) -> Signal:
    history = [round(value, 3) for value in history]
    if len(history) < 5:
        return Signal(history[-1] if history else None, None, history)
    before = history[-15:-3]
    change = history[-1] - sum(before) / len(before)
    if abs(change) < noticeable:
        return Signal(history[-1], "steady", history)
    return Signal(history[-1], "rising" if change > 0 else "falling", history)
