"""The entries that vanished and that nobody has accounted for."""

import os
from contextlib import suppress

from praxisd.clock import Now
from praxisd.core import archives
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.journal.departures import Haystack
from praxisd.journal.ledger import Record


def lost(core: Core, state: JournalState, now: Now) -> list[Record]:
    """Not those that were moved into an archive by hand, before or after they vanished."""
    vanished = state.for_today("vanished", now, lambda: _candidates(state))
    if not vanished:
        return vanished
    paths = [*archives.files_of(state.root), *_archives_beside(vanished)]

    def unarchived() -> list[Record]:
        store = core.journal(state.root).store
        archived = Haystack(archives.read_if_possible(state.root, path) for path in paths)
        return [
            record
            for record in vanished
            if not (record.gone and archived.holds(store.text(record.digest)))
        ]

    return (
        state.for_today(("lost", archives.signatures(paths)), now, unarchived)
        if paths
        else vanished
    )


def _candidates(state: JournalState) -> list[Record]:
    tracked = {document.document.path for document in state.documents}
    present = (record for document in state.documents for record in document.records)
    return [r for r in (*state.gone, *present) if r.is_loss and r.path in tracked]


def _archives_beside(records: list[Record]) -> list[str]:
    """Files such as lessons-archive.md, next to the documents that lost entries."""
    found = []
    for folder in sorted({os.path.dirname(record.path) for record in records}):
        with suppress(OSError):
            names = [name for name in os.listdir(folder) if name.lower().endswith(".md")]
            found += [os.path.join(folder, name) for name in names if "archiv" in name.lower()]
    return found
