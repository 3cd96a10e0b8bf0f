"""Moving ideas along: add, note, promote, close, pin and snooze."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.state import DocumentState, Item, JournalState
from praxisd.errors import DocumentError, PraxisError
from praxisd.journal.compose import Draft
from praxisd.journal.edits import Edited, Editor
from praxisd.journal.ledger import Intent, Record
from praxisd.journal.reading import read
from praxisd.journal.roles import ROLES, RoleName
from praxisd.journal.source import MAX_BYTES
from praxisd.journal.templates import blank_document
from praxisd.store.operations import ArchiveRun, Step
from praxisd.text import quoted


class Desk:
    """One journal, held against every other writer of ours while it is changed."""

    def __init__(self, core: Core, root: Path, now: Now) -> None:
        self.core = core
        self.journal = core.journal(root)
        self.now = now
        self.state: JournalState = core.refresh(root, now)

    def document(self, path: str) -> DocumentState:
        found = next((d for d in self.state.documents if d.document.path == path), None)
        if found is None:
            raise PraxisError(
                f"{path} is not a document of this journal; `praxisctl track` it first"
            )
        if found.error:
            raise DocumentError(f"{path} cannot be read: {found.error}")
        return found

    def document_for(self, role: RoleName, path: str | None = None) -> DocumentState:
        if path:
            return self.document(path)
        of_role = [state for state in self.state.documents if state.document.role == role]
        if not of_role:
            raise PraxisError(f"this journal has no {role} document; `praxisctl track` one")
        return self.document(next((d for d in of_role if d.exists), of_role[0]).document.path)

    def item(self, entry_id: str) -> Item:
        if entry_id not in self.state.by_id:
            raise PraxisError(
                f"{entry_id} is in no document now; see `praxisctl history {entry_id}`"
            )
        return self.state.by_id[entry_id]

    def record(self, entry_id: str) -> Record:
        if entry_id not in self.journal.ledger.records:
            raise PraxisError(f"there is no entry {entry_id} any more")
        return self.journal.ledger.records[entry_id]

    def step(self, path: str, new: bytes) -> Step:
        if len(new) > MAX_BYTES:
            raise DocumentError(f"{path} would be larger than {MAX_BYTES // 10**6} MB")
        return Step(path, self.document(path).document.dialect, self.journal.content(path), new)

    def perform(
        self,
        steps: list[Step],
        intent: Intent,
        *,
        run: ArchiveRun | None = None,
        undoes: int | None = None,
    ) -> None:
        self.journal.rewriter(self.now).perform(steps, intent, run=run, undoes=undoes)
        self.refresh()

    def amend(self, *records: Record) -> None:
        self.journal.amend(list(records), self.now)
        self.refresh()

    def refresh(self) -> None:
        self.state = self.core.refresh(self.state.root, self.now)

    @contextmanager
    def editor(self, state: DocumentState) -> Iterator[Editor]:
        document = state.document
        if state.doubt:
            raise DocumentError(
                f"{document.path} was left as it is, because {state.doubt}. See `praxisctl scan`"
            )
        data, reading = self.journal.content(document.path), state.reading
        if not data.strip():
            data = blank_document(document.role).encode()
            reading = read(data, document.dialect)
        try:
            yield Editor(data, reading, document.dialect, self.now.today)
        except DocumentError as error:
            raise DocumentError(f"{document.path} was left as it is: {error}") from None


@contextmanager
def desk_for(core: Core, root: Path, now: Now) -> Iterator[Desk]:
    core.database.require_writable()
    with core.journal(root).exclusive():
        yield Desk(core, root, now)


def add(desk: Desk, target: DocumentState, draft: Draft, section: str = "") -> Item:
    if not draft.title.strip():
        raise PraxisError("the title is empty")
    with desk.editor(target) as editor:
        edited = editor.add(draft, section)
    path, known = target.document.path, set(desk.state.by_id)
    desk.perform([desk.step(path, edited.data)], Intent())
    added = [item for item in desk.document(path).items if item.record.id not in known]
    same = [item for item in added if item.record.substance == edited.entry.facts.substance]
    if not (same or added):
        raise PraxisError(f"another program saved {path} over the new entry; see `praxisctl lost`")
    return (same or added)[-1]


def note(desk: Desk, entry_id: str, text: str) -> Item:
    if not text.strip():
        raise PraxisError("the note is empty")
    item = desk.item(entry_id)
    with desk.editor(desk.document(item.document.path)) as editor:
        edited = editor.note(item.entry, text.strip())
    return _save(desk, item, edited)


def close(desk: Desk, entry_id: str, reason: str) -> Item:
    item = _live(desk, entry_id)
    if item.document.role in ("log", "self"):
        raise PraxisError(f"entries of the {item.document.role} document are not closed")
    with desk.editor(desk.document(item.document.path)) as editor:
        edited = editor.close(item.entry, reason.strip())
    return _save(desk, item, edited)


def revert(desk: Desk, entry_id: str, number: int) -> Item:
    """Give an entry the text of one of its versions, counted from 1."""
    item, versions = desk.item(entry_id), desk.journal.store.versions(entry_id)
    if not 1 <= number <= len(versions):
        raise PraxisError(f"{entry_id} has versions 1 to {len(versions)}")
    with desk.editor(desk.document(item.document.path)) as editor:
        edited = editor.rewrite(item.entry, desk.journal.store.text(versions[number - 1].digest))
    return _save(desk, item, edited)


def promote(desk: Desk, entry_id: str, to: RoleName | None) -> Item:
    item = _live(desk, entry_id)
    role = ROLES[item.document.role]
    to = to or role.promotes_to
    if to is None or ROLES[to].stage < role.stage or to in (role.name, "log"):
        hint = f"{to} does not come after" if to else "no stage comes after"
        raise PraxisError(f"{hint} {role.name}, so {quoted(item.record.title)} stays where it is")
    source, target = desk.document(item.document.path), desk.document_for(to)
    with desk.editor(source) as editor:
        title, body = editor.draft_of(item.entry)
        rest = editor.page.without([item.entry]).encoded()
    lineage = f"**Promoted from**: {role.name}, {desk.now.today}"
    with desk.editor(target) as editor:
        edited = editor.add(Draft(title, f"{body}\n\n{lineage}"))
    steps = [desk.step(target.document.path, edited.data), desk.step(item.document.path, rest)]
    desk.perform(steps, Intent({edited.entry.digest: [entry_id]}))
    return desk.item(entry_id)


def pin(desk: Desk, entry_id: str, pinned: bool) -> Item:
    item = desk.item(entry_id)
    if item.entry.facts.pinned and not pinned:
        where = f"{item.document.path}:{item.entry.first + 1}"
        raise PraxisError(f"it is pinned by its own text; take the 📌 or the field out of {where}")
    desk.amend(replace(item.record, pinned=pinned))
    return desk.item(entry_id)


def snooze(desk: Desk, entry_id: str, until: date) -> Item:
    desk.amend(replace(_live(desk, entry_id).record, snoozed_until=until.isoformat()))
    return desk.item(entry_id)


def _live(desk: Desk, entry_id: str) -> Item:
    item = desk.item(entry_id)
    if item.entry.closed:
        raise PraxisError(f"{quoted(item.record.title)} is closed already ({item.entry.closed})")
    return item


def _save(desk: Desk, item: Item, edited: Edited) -> Item:
    if edited.entry.digest != item.entry.digest or edited.entry.section != item.entry.section:
        intent = Intent({edited.entry.digest: [item.record.id]})
        desk.perform([desk.step(item.document.path, edited.data)], intent)
    return desk.item(item.record.id)
