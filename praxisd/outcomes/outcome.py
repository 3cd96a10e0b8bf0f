"""One attempt at something: what was meant, what came of it, and what it cost."""

import re
from collections.abc import Iterable
from operator import add
from typing import Literal, Self, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from praxisd.errors import PraxisError
from praxisd.text import one_line

Result: TypeAlias = Literal["success", "partial", "failed", "surprising", "unknown"]
RESULTS: tuple[Result, ...] = get_args(Result)

MAX_TEXT = 4000
MAX_LABEL = 60
_SURROGATES = re.compile("[\ud800-\udfff]")


class Cost(Struct, frozen=True, gc=False):
    tokens: int = 0  # input and output together
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0
    tool_calls: int = 0
    tool_rounds: int = 0  # replies that called any tool
    overhead_tokens: int = 0  # the host's own requests, such as compaction; not among `tokens`

    def __add__(self, other: Self) -> "Cost":
        return Cost(*map(add, astuple(self), astuple(other)))


# Hosts write a reply several times, and a fork copies it. Each part of a cost has a key that is
# the same wherever it is written, so that it counts once.
Charges: TypeAlias = dict[str, Cost]


def total(costs: Iterable[Cost]) -> Cost:
    return sum(costs, Cost())


class Outcome(Struct, frozen=True, kw_only=True):
    id: int = 0
    time: float
    intended: str
    result: Result = "unknown"
    happened: str = ""
    lesson: str = ""
    type: str = ""
    domain: str = ""
    confidence: float | None = None  # in success, beforehand, from 0 to 1
    session: str = ""
    cost: Cost | None = None  # None if it is not known


def checked(outcome: Outcome) -> Outcome:
    """The outcome as it is stored, so that `Data Bases` and `data bases` are one domain."""
    texts = {
        name: _SURROGATES.sub("\ufffd", getattr(outcome, name)).strip()
        for name in ("intended", "happened", "lesson", "type", "domain")
    }
    for name, text in texts.items():
        limit = MAX_LABEL if name in ("type", "domain") else MAX_TEXT
        if len(text) > limit:
            raise PraxisError(f"`{name}` is longer than {limit:,} characters; shorten it")
    if not texts["intended"]:
        raise PraxisError("`intended` is empty; say what the task was meant to do")
    if outcome.result not in RESULTS:
        raise PraxisError(f"the result {outcome.result!r} is not one of {', '.join(RESULTS)}")
    if outcome.confidence is not None and not 0 <= outcome.confidence <= 1:
        raise PraxisError(f"the confidence {outcome.confidence:g} is not between 0 and 1")
    if outcome.cost and not all(type(n) is int and 0 <= n < 2**53 for n in astuple(outcome.cost)):
        raise PraxisError(f"{outcome.cost} must hold whole numbers, none below zero")
    return replace(outcome, **texts | {name: label(texts[name]) for name in ("type", "domain")})


def label(text: str) -> str:
    return one_line(text.casefold(), MAX_LABEL)
