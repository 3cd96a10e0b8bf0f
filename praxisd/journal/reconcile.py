"""Compares documents as they are now with the ledger, and says what happened to each entry."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from praxisd.clock import Now, stamp_at
from praxisd.journal import git, words
from praxisd.journal.age import Age, after_redating, at_first_sight
from praxisd.journal.departures import Departures, is_cut_short
from praxisd.journal.ledger import (
    MOVEMENT,
    Change,
    Intent,
    Ledger,
    Record,
    Sheet,
    Sight,
    Update,
)
from praxisd.journal.matching import Candidate, Matcher
from praxisd.journal.reading import Entry
from praxisd.journal.roles import ROLES
from praxisd.journal.source import digest

# A move takes two writes, in either order. This is how long the second may take.
_MOVE_SECONDS = 24 * 3600


class _Slot(NamedTuple):
    sight: Sight
    position: int

    @property
    def entry(self) -> Entry:
        return self.sight.reading.entries[self.position]

    @property
    def data(self) -> bytes:
        return self.sight.data[self.entry.start : self.entry.end]


def reconcile(
    ledger: Ledger, sights: list[Sight], now: Now, text_of: Callable[[str], bytes], intent: Intent
) -> Update:
    """`text_of` gives the stored text of an entry by its digest. The ledger is not changed."""
    return _Reconciliation(ledger, sights, now, text_of, intent).run()


class _Reconciliation:
    def __init__(
        self,
        ledger: Ledger,
        sights: list[Sight],
        now: Now,
        text_of: Callable[[str], bytes],
        intent: Intent,
    ) -> None:
        self._intent = intent
        self._meant = {key: deque(ids) for key, ids in intent.ids.items()}
        self._spoken_for = {*intent.archived, *intent.erased}.union(*intent.ids.values())
        self._ledger = ledger
        self._sights = {sight.document.path: sight for sight in sights}
        self._now = now
        self._text_of = text_of
        self._update = Update(now.time)
        self._committed: dict[str, dict[str, float]] = {}
        self._namesakes: Counter[str] = Counter()

    def run(self) -> Update:
        missing: list[Candidate[Record]] = []
        fresh: list[Candidate[_Slot]] = []
        for sight in self._sights.values():
            self._match_unchanged(sight, missing, fresh)

        edits = Matcher(missing, fresh)
        edits.by_substance()
        returns = Matcher(self._gone(since=0) if edits.new else (), edits.new)
        returns.by_substance()
        edits.new = returns.new
        for evidence in (
            edits.by_title,
            edits.by_body,
            edits.by_words,
            edits.by_longer_title,
            edits.by_place,
        ):
            evidence()
        recently_gone = self._gone(self._now.time - _MOVE_SECONDS) if edits.new else []
        back = {record.id for record, _ in returns.pairs}
        astray = (c for c in recently_gone if c.item.id not in back and not c.item.archive)
        moves = Matcher(astray, edits.new)
        moves.by_title()
        moves.by_body()
        moves.by_longer_title()

        for record, slot in edits.pairs + returns.pairs + moves.pairs:
            self._follow(record, slot)
        for candidate in moves.new:
            self._enrol(candidate.item)
        vanished = self._merge_with_copies(edits.old)
        unplaced = sorted(self._spoken_for - self._update.records.keys())
        vanished += (r for r in map(self._ledger.records.get, unplaced) if r and not r.gone)
        departures = Departures(self._ledger, self._update, self._intent, self._text_of)
        for path, sight in self._sights.items():
            left = [record for record in vanished if record.path == path]
            departures.record(sight, left, [slot.item.data for slot in fresh])
        self._count_movement()
        return self._update

    def _count_movement(self) -> None:
        """A write that loses as much as it brings is an accident, not progress."""
        records = self._update.records
        lost = Counter(record.path for record in records.values() if record.is_loss)
        versions = (v for v in self._update.versions if records[v.entry].role != "log")
        moved = Counter(version.path for version in versions if version.change in MOVEMENT)
        self._update.movements = sum(count for path, count in moved.items() if count > lost[path])

    def _match_unchanged(
        self, sight: Sight, missing: list[Candidate[Record]], fresh: list[Candidate[_Slot]]
    ) -> None:
        """Start the new sheet with the entries that are just as before; collect the others."""
        document, reading, data = sight.document, sight.reading, sight.data
        path, records = document.path, self._ledger.records
        old = self._ledger.sheets.get(path)
        before = [key for key in old.ids if key not in self._spoken_for] if old else []
        shelved = (
            [] if not old else [*old.shelved[-4:], old.digest] if sight.by_git else old.shelved
        )
        waiting: dict[tuple[str, str], deque[Record]] = defaultdict(deque)
        for entry_id in before:
            record = records[entry_id]
            waiting[record.digest, record.section].append(record)
        ids = [""] * len(reading.entries)
        edges = [0, *(edge for e in reading.entries for edge in (e.start, e.end)), len(data)]
        gaps = [data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        self._update.sheets[path] = Sheet(
            path,
            document.role,
            reading.digest,
            reading.shape,
            ids,
            gaps,
            sight.reflog_size,
            shelved,
        )

        neighbour = ""
        for position, entry in enumerate(reading.entries):
            if same := waiting.get((entry.digest, entry.section.title)):
                record = same.popleft()
                neighbour = ids[position] = record.id
                if record.closed != entry.closed or record.role != document.role:
                    self._follow(record, _Slot(sight, position))
            elif meant := self._meant.get(entry.digest):
                self._follow(records[meant.popleft()], _Slot(sight, position))
            else:
                slot, facts = _Slot(sight, position), entry.facts
                place = (path, neighbour, entry.section.title)
                fresh.append(Candidate(slot, facts.title, facts.substance, slot.data.decode, place))

        kept, neighbour = set(ids), ""
        for entry_id in before:
            if entry_id in kept:
                neighbour = entry_id
            else:
                record = records[entry_id]
                missing.append(self._candidate(record, (path, neighbour, record.section)))

    def _candidate(self, record: Record, place: tuple[str, ...] | None = None) -> Candidate[Record]:
        def text() -> str:
            return self._text_of(record.digest).decode()

        return Candidate(record, record.title, record.substance, text, place)

    def _gone(self, since: float) -> list[Candidate[Record]]:
        records = self._ledger.records.values()
        gone = (r for r in records if r.gone is not None and r.gone >= since)
        return [self._candidate(record) for record in gone if record.id not in self._spoken_for]

    def _is_writing(self, sight: Sight) -> bool:
        return sight.is_writing(self._ledger.sheets.get(sight.document.path))

    def _enrol(self, slot: _Slot) -> None:
        document, entry = slot.sight.document, slot.entry
        written = self._is_writing(slot.sight)
        seen_added = written and bool(self._ledger.sheets[document.path].digest)
        committed = partial(self._commit_time, slot)
        age = at_first_sight(entry, self._now, seen_added=seen_added, committed=committed)
        record = self._place(self._new_id(entry), slot, age, self._now.time)
        # Appending to a file puts an entry under its last section, whatever that is.
        last = slot.position == len(slot.sight.reading.entries) - 1
        if seen_added and last and record.closed and record.closed not in words.GRADUATED:
            record = replace(record, born_closed=not entry.facts.closed)
        self._update.note(record, "added" if written else "seen")
        if written and record.closed and not record.born_closed:
            self._count_closure(record)

    def _new_id(self, entry: Entry) -> str:
        """From the content alone, so that a caller who cannot record it still agrees."""
        substance = entry.facts.substance
        while True:
            entry_id = digest(f"{substance}{self._namesakes[substance]}".encode())[:6]
            self._namesakes[substance] += 1
            if entry_id not in self._ledger.records and entry_id not in self._update.records:
                return entry_id

    def _commit_time(self, slot: _Slot) -> float | None:
        document = slot.sight.document
        if document.role == "log":
            return None
        if document.path not in self._committed:
            self._committed[document.path] = git.last_changes(document.path, document.dialect)
        return self._committed[document.path].get(slot.entry.facts.substance)

    def _place(self, entry_id: str, slot: _Slot, age: Age, born: float) -> Record:
        document, entry = slot.sight.document, slot.entry
        self._update.sheets[document.path].ids[slot.position] = entry_id
        self._update.texts[entry.digest] = slot.data
        return Record(
            id=entry_id,
            path=document.path,
            role=document.role,
            section=entry.section.title,
            title=entry.facts.title,
            digest=entry.digest,
            substance=entry.facts.substance,
            closed=entry.closed,
            age=age,
            born=born,
        )

    def _follow(self, old: Record, slot: _Slot) -> None:
        substance, earlier = slot.entry.facts.substance, old.earlier
        written, developed, cut_from = self._is_writing(slot.sight), False, ""
        if substance == old.substance:
            age, cut_from = after_redating(old.age, slot.entry, self._now), old.cut_from
        elif earlier and earlier[0] == substance:
            age, earlier = earlier[1], (old.substance, old.age)
        elif not written:
            age, earlier = old.age, (old.substance, old.age)
        elif self._was_cut(old, slot):
            age, earlier, cut_from = old.age, (old.substance, old.age), old.digest
        else:
            age, earlier = Age(stamp_at(self._now.time), "change"), (old.substance, old.age)
            developed = True
        new = self._place(old.id, slot, age, old.born)
        new = replace(
            new,
            earlier=earlier,
            cut_from=cut_from,
            pinned=old.pinned,
            snoozed_until=old.snoozed_until,
        )
        change = _change(old, new, developed) if written else "returned" if old.gone else "seen"
        self._update.note(new, change)
        if change == "closed":
            self._count_closure(new)
        elif change == "promoted" and not old.closed:
            self._update.graduations += 1

    def _was_cut(self, old: Record, slot: _Slot) -> bool:
        entry, sight = slot.entry, slot.sight
        stays = (old.path, old.closed) == (sight.document.path, entry.closed)
        if not stays or old.id in self._spoken_for:
            return False
        truncated = entry.end == len(sight.data) and self._ledger.sheets[old.path].ids[-1:] != [
            old.id
        ]
        return is_cut_short(self._text_of(old.digest), slot.data, at_end_of_file=truncated)

    def _merge_with_copies(self, missing: list[Candidate[Record]]) -> list[Record]:
        """Give a missing entry's id to its copy, if it was copied before it was deleted.

        Returns the entries that have no copy.
        """
        if not missing:
            return []
        since, records = self._now.time - _MOVE_SECONDS, self._ledger.records
        settled = {c.item.id for c in missing} | self._update.records.keys() | self._spoken_for
        oldest = min(candidate.item.born for candidate in missing)
        young = [
            self._candidate(record)
            for record in records.values()
            if record.born >= since and record.born > oldest and not record.gone
            if record.id not in settled and record.role != "log"
        ]
        copies = Matcher(missing, young)
        copies.by_substance()
        origins = {(c.item.path, c.item.section) for c in copies.old}
        copies.new = [c for c in copies.new if (c.item.path, c.item.section) not in origins]
        for evidence in (copies.by_title, copies.by_body, copies.by_words, copies.by_longer_title):
            evidence()
        alone = [candidate.item for candidate in copies.old]
        for old, copy in copies.pairs:
            if copy.born <= old.born:
                alone.append(old)
                continue
            sheet = self._update.sheets.get(copy.path) or self._ledger.sheets[copy.path]
            ids = [old.id if entry_id == copy.id else entry_id for entry_id in sheet.ids]
            self._update.sheets[copy.path] = replace(sheet, ids=ids)
            self._update.merged[copy.id] = old.id
            age = old.age if copy.substance == old.substance else Age(copy.age.since, "change")
            new = replace(copy, id=old.id, age=age, born=old.born, born_closed=False)
            new = replace(new, pinned=old.pinned or copy.pinned)
            change = _change(old, new, developed=False)
            self._update.note(new, change)
            self._update.graduations += change == "promoted" and not old.closed
            if copy.born_closed and change == "closed":
                self._count_closure(new)
        return alone

    def _count_closure(self, record: Record) -> None:
        if record.closed in words.GRADUATED:
            self._update.graduations += 1
        elif record.role == "thoughts":
            self._update.dissolutions += 1


def _change(old: Record, new: Record, developed: bool) -> Change:
    if ROLES[new.role].stage > ROLES[old.role].stage and old.role != "log":
        return "promoted"
    if new.closed and not old.closed:
        return "closed"
    if developed:
        return "developed"
    if old.closed and not new.closed:
        return "reopened"
    if (new.path, new.section) != (old.path, old.section):
        return "moved"
    return "returned" if old.gone else "edited"
