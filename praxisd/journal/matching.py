"""Decides which entry of now is which entry of before."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Generic, TypeVar

from praxisd.journal import words
from praxisd.journal.facts import essence, substance

T = TypeVar("T")
U = TypeVar("U")

_UNTELLING = frozenset(
    "a an and are as at be by for i in is it not of on or that the this to was with".split()  # noqa: SIM905
) | frozenset(word for part in words.PARTS for word in part.split())
_SHORT_FIELD = re.compile(
    r"^(?:[-*] )?[*_]{0,2}[\w -]{2,20}[*_]{0,2}:[*_]{0,2} \S{1,40}(?: \S{1,20})?[ \r]*$",
    re.MULTILINE,
)
_SERIAL = re.compile(r"\W{0,3}[^\W\d]{1,12}[ #_-]{0,2}(\d[\d-]*)")
_ALIKE = 0.5
_ALIKE_IN_PLACE = 0.4
# A word that more entries share tells them apart no longer, and would make the search quadratic.
_MOST_SHARERS = 20


class Candidate(Generic[T]):
    """An entry on one side of a change. Its text is fetched only if the cheaper keys fail."""

    def __init__(
        self, item: T, title: str, substance: str, text: Callable[[], str], place: Hashable = None
    ) -> None:
        self.item = item
        self.title = " ".join(title.casefold().split())
        self.substance = substance
        self.place = place  # its document and its unchanged neighbour, where known
        self._text = text

    @cached_property
    def text(self) -> str:
        return self._text()

    @cached_property
    def body(self) -> str:
        body = self.text.partition("\n")[2]
        return substance(body) if len(telling_words(body)) > 1 else ""

    @cached_property
    def words(self) -> frozenset[str]:
        return telling_words(self.text)

    @cached_property
    def title_words(self) -> tuple[str, ...]:
        return tuple(words.tokens(essence(self.title)))

    @cached_property
    def serial(self) -> str:
        """The number of "Error 3" or "[LRN-002]". Entries with different ones are different."""
        match = _SERIAL.match(essence(self.title))
        return match[1] if match else ""

    @property
    def is_bare_heading(self) -> bool:
        return self.text.startswith("#") and not telling_words(self.text.partition("\n")[2])


def telling_words(text: str) -> frozenset[str]:
    """Without fields such as `**Status**: pending`, which unrelated entries have in common."""
    return frozenset(words.tokens(essence(_SHORT_FIELD.sub("", text)))) - _UNTELLING


def _stems(found: frozenset[str]) -> set[str]:
    return {word[:4] for word in found}


def likeness(shared: int, one: int, other: int) -> float:
    """From 0 to 1. An entry that kept nearly all its words and grew is still alike."""
    smaller = min(one, other)
    kept = shared / smaller - 0.3 if smaller >= 4 else 0
    return max(kept, shared / (one + other - shared)) if shared else 0


def _may_be_one(old: Candidate[T], new: Candidate[U]) -> bool:
    return not (old.serial and new.serial) or old.serial == new.serial


def _is_reworded(old: Candidate[T], new: Candidate[U]) -> bool:
    if old.is_bare_heading and new.is_bare_heading:
        return True
    before, after = _stems(old.words), _stems(new.words)
    return len(before & after) >= _ALIKE_IN_PLACE * min(len(before), len(after)) > 0


class Matcher(Generic[T, U]):
    """Pairs old entries with new ones, by the surest evidence first."""

    def __init__(self, old: Iterable[Candidate[T]], new: Iterable[Candidate[U]]) -> None:
        self.old, self.new = list(old), list(new)
        self.pairs: list[tuple[T, U]] = []

    def by_substance(self) -> None:
        waiting: dict[str, deque[Candidate[T]]] = defaultdict(deque)
        for old in self.old:
            waiting[old.substance].append(old)
        self._accept(
            [(waiting[new.substance].popleft(), new) for new in self.new if waiting[new.substance]]
        )

    def by_title(self) -> None:
        self._accept(self._sole_holders(lambda candidate: candidate.title))

    def by_body(self) -> None:
        self._accept(self._sole_holders(lambda candidate: candidate.body))

    def by_place(self) -> None:
        self._accept(
            (old, new)
            for old, new in self._sole_holders(lambda candidate: candidate.place)
            if _may_be_one(old, new) and _is_reworded(old, new)
        )

    def by_longer_title(self) -> None:
        """A title that gained a marker, an answer or a few more words at its end."""
        if not self.new:
            return
        uses = Counter(old.title_words for old in self.old)
        sole = {old.title_words: old for old in self.old if uses[old.title_words] == 1}
        pairs = []
        for new in self.new:
            beginnings = (new.title_words[:n] for n in range(len(new.title_words), 1, -1))
            if old := next(filter(None, map(sole.get, beginnings)), None):
                pairs.append((old, new))
        self._accept(pairs)

    def by_words(self) -> None:
        if not (self.old and self.new):
            return
        holders: dict[str, list[int]] = defaultdict(list)
        for index, old in enumerate(self.old):
            for word in old.words:
                holders[word].append(index)
        most = max(1, min(_MOST_SHARERS, len(self.old) // 2))
        common = {word for word, indexes in holders.items() if len(indexes) > most}
        sizes = [len(old.words - common) for old in self.old]
        scored = []
        for position, new in enumerate(self.new):
            own = new.words - common
            shared = Counter(index for word in own for index in holders.get(word, ()))
            for index, count in shared.most_common(3):
                score = likeness(count, sizes[index], len(own))
                if score >= _ALIKE and _may_be_one(self.old[index], new):
                    scored.append((-score, index, position))
        self._accept((self.old[index], self.new[position]) for _, index, position in sorted(scored))

    def _sole_holders(
        self, key: Callable[[Candidate[T] | Candidate[U]], Hashable]
    ) -> list[tuple[Candidate[T], Candidate[U]]]:
        """The pairs that share a key which no other entry on either side has."""
        if not (self.old and self.new):
            return []
        old_uses, new_uses = Counter(map(key, self.old)), Counter(map(key, self.new))
        sole = {key(old): old for old in self.old if key(old) and old_uses[key(old)] == 1}
        return [(sole[k], new) for new in self.new if (k := key(new)) in sole and new_uses[k] == 1]

    def _accept(self, pairs: Iterable[tuple[Candidate[T], Candidate[U]]]) -> None:
        taken: set[object] = set()
        for old, new in pairs:
            if old not in taken and new not in taken:
                taken.update((old, new))
                self.pairs.append((old.item, new.item))
        self.old = [old for old in self.old if old not in taken]
        self.new = [new for new in self.new if new not in taken]
