"""Scores one passage against those that its writer wrote before it."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from math import comb, log, sqrt
from statistics import median
from typing import NamedTuple

from praxisd.reflection.passage import Passage
from praxisd.reflection.references import Reference
from praxisd.reflection.score import Score

HISTORY = 40  # the passages that a new one is compared with
_RECENT = 10
_NEAR = 5
_FEWEST_FOR_HABIT = 5
_SAMPLE = 50
# However long a writer has been repeating itself, no more overlap than this becomes its normal.
_MOST_USUAL = 0.15
_LONG_ENOUGH_TO_CITE = 15


class _Reuse(NamedTuple):
    """Shares of a passage's three-word phrases."""

    in_any: float  # of the recent passages
    in_one: float  # the most similar, which is `distance` back
    only_lately: float  # in one of the last few, and so not yet a habit
    distance: int


def score(
    passage: Passage,
    history: Sequence[Passage],
    earlier: Sequence[Score],
    *,
    missing: Collection[Reference] = (),
    expect_evidence: bool = True,
) -> Score:
    """`history` and `earlier` are the writer's past, oldest first.

    Without `expect_evidence`, citing nothing counts only against a writer who usually cites.
    """
    history = history[-HISTORY:]
    reuse = _reuse(passage, history)
    # A frame matters only where little else is said.
    substance = _ramp(passage.length * (1 - reuse.in_any), 70, 150)
    normal = [s for s in earlier if s.repetition < 0.5][-30:]
    overlap, recurring = (
        _usual([s.overlap for s in normal]),
        _usual([1 - s.novelty for s in normal]),
    )
    commonness = _commonness(passage, history)
    frame = max(
        _ramp(reuse.in_one - overlap, 0.08, 0.2),
        _ramp(reuse.only_lately, 0.09, 0.19),
        _ramp(_skeleton(passage, history, commonness), 0.06, 0.13),
    )
    repetition = max(
        frame * (1 - 0.8 * substance),  # a form, filled in again
        _ramp(reuse.in_any - recurring, 0.14, 0.28),  # a patchwork of earlier sentences
        _ramp(_echo(passage, history, commonness), 0.45, 0.65),  # the same thing, reworded
    )
    unfound = {reference for reference in passage.references if reference in missing}
    fresh = passage.references.difference(unfound, *(p.references for p in history[-_NEAR:]))
    return Score(
        words=passage.length,
        vocabulary_diversity=_diversity([*history[1 - _NEAR :], passage]),
        novelty=round(1 - reuse.in_any, 3),
        overlap=round(reuse.in_one, 3),
        new_questions=_new_questions(passage, history),
        references=len(fresh),
        unfound=len(unfound),
        repetition=round(repetition, 3),
        vagueness=_vagueness(len(fresh), passage.length, earlier, expect_evidence),
        resembles=reuse.distance,
    )


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def _usual(shares: list[float]) -> float:
    return min(median(shares), _MOST_USUAL) if len(shares) >= _FEWEST_FOR_HABIT else _MOST_USUAL


def _reuse(passage: Passage, history: Sequence[Passage]) -> _Reuse:
    shared = [passage.phrases & other.phrases for other in reversed(history)]
    if not any(shared):
        return _Reuse(0, 0, 0, 0)
    size, nearest = len(passage.phrases), max(shared, key=len)
    habitual = frozenset().union(*shared[_NEAR:])
    lately = max(len(phrases - habitual) for phrases in shared[:_NEAR]) if shared[_NEAR:] else 0
    anywhere = nearest.union(*shared[:_RECENT])
    return _Reuse(
        len(anywhere) / size, len(nearest) / size, lately / size, shared.index(nearest) + 1
    )


def _commonness(passage: Passage, history: Sequence[Passage]) -> dict[int, float]:
    """For each of its words, the share of the writer's older passages that have it; never 0."""
    older = history[:-_NEAR] if len(history) >= _NEAR + _FEWEST_FOR_HABIT else history
    spread = Counter(chain.from_iterable(passage.vocabulary & p.vocabulary for p in older))
    return {word: (spread.get(word, 0) + 0.5) / (len(older) + 1) for word in passage.vocabulary}


def _skeleton(passage: Passage, history: Sequence[Passage], commonness: dict[int, float]) -> float:
    """The share of its word pairs that each of the last two has, apart from the habitual ones.

    It finds a form whose fixed parts are too short to make phrases.
    """
    if len(history) < 2:
        return 0.0
    pairs = set(pairwise(passage.tokens))
    fixed = pairs.intersection(*(pairwise(other.tokens) for other in history[-2:]))
    unusual = sum(min(commonness[a], commonness[b]) < 0.5 for a, b in fixed)
    return max(unusual - 1, 0) / max(len(pairs), 1)  # one pair is only a topic


def _echo(passage: Passage, history: Sequence[Passage], commonness: dict[int, float]) -> float:
    """The most of its rare words that any one recent passage has: this survives rewording."""
    own = passage.vocabulary
    weights = {word: -log(share) for word, share in commonness.items()}

    def share(other: Passage) -> float:
        # A short text is partly inside any long one, by chance.
        chance = sqrt(min(1.0, 2 * len(own) / max(len(other.vocabulary), 1)))
        return chance * sum(map(weights.__getitem__, own & other.vocabulary))

    return max(map(share, history[-_NEAR:]), default=0.0) / (sum(weights.values()) or 1)


def _vagueness(cited: int, length: int, earlier: Sequence[Score], expected: bool) -> float:
    # The habit is that of the entries which were not vague, so that it does not sink with them.
    normal = [s for s in earlier if not s.vagueness][-30:]
    habit = median(s.references for s in normal) if len(normal) >= _FEWEST_FOR_HABIT else 0
    if not cited:
        # A line in a list need cite nothing, unless it has shrunk from the writer's usual entry.
        if length < _LONG_ENOUGH_TO_CITE:
            return float(habit >= 2 and length * 4 < median(s.words for s in normal))
        return float(expected or habit >= 2)
    if cited * 4 > habit:
        return 0.0
    density = median(s.references / max(s.words, 1) for s in normal)
    return 0.5 if cited / max(length, 1) * 3 <= density else 0.0


def _diversity(passages: Sequence[Passage]) -> float | None:
    """The expected share of distinct words in a sample of fixed size (HD-D), at any length."""
    counts = Counter(chain.from_iterable(passage.tokens for passage in passages))
    total = counts.total()
    if total < _SAMPLE:
        return None
    samples = comb(total, _SAMPLE)
    distinct = sum(
        words * (1 - comb(total - times, _SAMPLE) / samples)
        for times, words in Counter(counts.values()).items()
    )
    return round(distinct / _SAMPLE, 3)


def _new_questions(passage: Passage, history: Sequence[Passage]) -> int:
    asked = [question for other in history for question in other.questions][-100:]
    before = len(asked)
    for question in passage.questions[:20]:
        if all(len(question & old) < 0.7 * len(question | old) for old in asked):
            asked.append(question)
    return len(asked) - before
