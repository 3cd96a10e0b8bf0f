"""Planning and carrying out an archive run."""

import os
from collections.abc import Collection
from typing import NamedTuple

from praxisd.clock import Now
from praxisd.core import archives
from praxisd.core.editing import Desk
from praxisd.core.state import DocumentState, JournalState
from praxisd.journal.archiving import Taken, addition, choose
from praxisd.journal.ledger import Intent
from praxisd.journal.merge import joined
from praxisd.journal.pieces import page_of
from praxisd.journal.roles import ROLES, Dialect
from praxisd.journal.source import digest
from praxisd.store.operations import ArchiveFile, ArchiveRun, Step

# After an undo, a document is not archived automatically for this long.
_UNDO_HOLDS_SECONDS = 30 * 24 * 3600


class Move(NamedTuple):
    source: DocumentState
    archive: str
    taken: list[Taken]


class Plan(NamedTuple):
    moves: list[Move]
    refused: list[DocumentState]


def plan(state: JournalState, now: Now, warned: Collection[str] | None = None) -> Plan:
    """`warned` makes it an automatic run, and has the keys of the warnings that were heard."""
    moves, refused = [], []
    for source in state.present:
        document = source.document
        if not ROLES[document.role].archive or (warned is not None and not document.auto_archive):
            continue
        overruled = any(now.time - (r.undone or 0) < _UNDO_HOLDS_SECONDS for r in source.records)
        if warned is not None and overruled:
            continue
        if source.doubt:
            refused.append(source)
            continue
        count, size = (
            warned is None or (document.role != "praxis" and f"{kind}:{document.path}" in warned)
            for kind in ("hard", "size")
        )
        taken = choose(
            document, source.reading, source.records, now, live_for_count=count, live_for_size=size
        )
        if taken:
            archive = archives.file_for(state.root, document.role, now.today)
            moves.append(Move(source, str(archive), taken))
    return Plan(moves, refused)


def carry_out(desk: Desk, moves: list[Move], *, automatic: bool = False) -> None:
    root = desk.state.root
    before = {move.archive: archives.read(root, move.archive) for move in moves}
    after, removals = dict(before), []
    archived: dict[str, str] = {}
    for source, archive, taken in moves:
        path, entries = source.document.path, [found.entry for found in taken]
        page = page_of(desk.journal.content(path), source.reading)
        added = addition(page, entries, os.path.basename(path))
        title = page.lines(f"# Archive of {source.document.role}, {desk.now.today}")
        after[archive] = joined(after[archive] or title, added)
        removals.append(desk.step(path, page.without(entries).encoded()))
        archived |= {found.record.id: archive for found in taken}
    roles = {move.archive: move.source.document.role for move in moves}
    additions = [Step(path, Dialect(roles[path]), before[path], after[path]) for path in after]
    files = [
        ArchiveFile(
            archive,
            source.document.path,
            len(before[archive]),
            digest(after[archive]),
            [found.record.id for found in taken],
        )
        for source, archive, taken in moves
    ]
    desk.perform(additions + removals, Intent(archived=archived), run=ArchiveRun(files, automatic))
