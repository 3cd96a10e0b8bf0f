"""A journal as it stood at one refresh. Nothing here changes afterwards, so threads share it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, cast

from praxisd.clock import Now, Stamp
from praxisd.journal import words
from praxisd.journal.ledger import Flow, Record
from praxisd.journal.reading import Entry, Reading
from praxisd.journal.roles import ROLES, Document, RoleName
from praxisd.store.sessions import Tally

T = TypeVar("T")
_MEMO_SIZE = 32


class Item(NamedTuple):
    """An entry with its document and its history."""

    document: Document
    entry: Entry
    record: Record

    @property
    def state(self) -> Literal["live", "closed"]:
        return "closed" if self.entry.closed else "live"

    @property
    def pinned(self) -> bool:
        return self.record.pinned or self.entry.facts.pinned

    def days(self, now: Now) -> int:
        return now.days_since(self.record.age.since)

    def is_stale(self, now: Now) -> bool:
        if (until := self.record.snoozed_until) and now.today < now.day_of(until):
            return False
        return not self.entry.closed and 0 < self.document.limits.stale_days < self.days(now)


@dataclass(frozen=True, eq=False)
class DocumentState:
    document: Document
    reading: Reading
    records: list[Record]  # one for each entry of the reading
    error: str = ""  # why it could not be read

    @property
    def exists(self) -> bool:
        return bool(self.reading.digest or self.error)

    @property
    def doubt(self) -> str:
        return self.error or self.reading.doubt

    @cached_property
    def items(self) -> list[Item]:
        pairs = zip(self.reading.entries, self.records, strict=True)
        return [Item(self.document, entry, record) for entry, record in pairs]

    @cached_property
    def live(self) -> int:
        return sum(not entry.closed for entry in self.reading.entries)

    @property
    def closed(self) -> int:
        return len(self.reading.entries) - self.live

    @property
    def pressure(self) -> Literal["", "soft", "hard"]:
        limits = self.document.limits
        if self.doubt:
            return ""
        if 0 < limits.hard <= self.live:
            return "hard"
        return "soft" if 0 < limits.soft <= self.live else ""

    @cached_property
    def counts(self) -> dict[str, int]:
        """Under the names that praxis-echo gave them."""
        entries = self.reading.entries
        graduated = sum(entry.closed in words.GRADUATED for entry in entries)
        sections = Counter(entry.section.title for entry in entries if not entry.closed)
        special = {
            "graduated": graduated,
            "dissolved": self.closed - graduated,
            "explored": self.closed,
            "retired": self.closed,
            "observations": sum(n for t, n in sections.items() if "observation" in t.casefold()),
        }
        return {name: special.get(name, self.live) for name in ROLES[self.document.role].counts}

    @cached_property
    def date_range(self) -> tuple[Stamp, Stamp] | None:
        stamps = [entry.dated for entry in self.reading.entries if entry.dated]
        return (min(stamps), max(stamps)) if stamps else None


@dataclass(frozen=True, eq=False)
class JournalState:
    root: Path
    documents: list[DocumentState]
    gone: list[Record]  # the entries that are in no document now
    flow: Flow
    revision: str
    frozen_after: int
    _memo: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def present(self) -> list[DocumentState]:
        return [state for state in self.documents if state.exists]

    @cached_property
    def is_empty(self) -> bool:
        return not any(s.live for s in self.documents if s.document.role not in ("log", "self"))

    @property
    def is_frozen(self) -> bool:
        return not self.is_empty and 0 < self.frozen_after <= self.flow.frozen_sessions

    def items(self) -> Iterator[Item]:
        return (item for state in self.documents for item in state.items)

    @cached_property
    def by_id(self) -> dict[str, Item]:
        return {item.record.id: item for item in self.items()}

    def stale(self, now: Now) -> list[Item]:
        """The oldest first."""

        def find() -> list[Item]:
            ageing = (s for s in self.documents if s.document.limits.stale_days and not s.doubt)
            found = [item for state in ageing for item in state.items if item.is_stale(now)]
            return sorted(found, key=lambda item: -item.days(now))

        return self.for_today("stale", now, find)

    def counts(self, role: RoleName) -> dict[str, int]:
        total = Counter(dict.fromkeys(ROLES[role].counts, 0))
        for state in self.documents:
            if state.document.role == role:
                total.update(state.counts)
        return dict(total)

    @cached_property
    def tally(self) -> Tally:
        counts = {f"{role}.{name}": n for role in ROLES for name, n in self.counts(role).items()}
        digests = {state.document.path: state.reading.digest for state in self.present}
        return Tally(counts, digests, self.flow)

    def for_today(self, key: Hashable, now: Now, compute: Callable[[], T]) -> T:
        """Compute a value that depends only on this state and the day, once."""
        key = (key, now.today, now.zone)
        value = self._memo.get(key)
        if value is None:
            if len(self._memo) >= _MEMO_SIZE:
                self._memo.clear()
            value = self._memo[key] = compute()
        return cast(T, value)
