"""One journal in memory, brought up to date with its files on every question."""

import os
import threading
from pathlib import Path

from praxisd.clock import Now
from praxisd.core.discovery import discover, folders_of
from praxisd.core.document import DocumentFile
from praxisd.core.state import DocumentState, JournalState
from praxisd.files import Signature, signature
from praxisd.journal.ledger import Ledger
from praxisd.journal.reading import NO_FILE
from praxisd.journal.reconcile import Sight, reconcile
from praxisd.journal.roles import Dialect, Document, Limits
from praxisd.places import Places
from praxisd.settings import JournalSettings, Settings
from praxisd.store.database import Database
from praxisd.store.ledgers import LedgerStore
from praxisd.store.snapshots import Snapshot


class Journal:
    def __init__(self, root: Path, places: Places, database: Database) -> None:
        self.root = root
        self.store = LedgerStore(database, str(root))
        self.lock = threading.RLock()
        self.ledger = Ledger()  # read it only under the lock
        self.last_asked = 0.0
        self._places = places
        self._folders = [str(folder) for folder in folders_of(root)]
        self._discovered: tuple[Settings, list[Signature | None]] | None = None
        self._files: dict[str, DocumentFile] = {}
        self._state: JournalState | None = None
        self._snapshot = Snapshot(places.state, str(root))
        self._unsaved = False

    def refresh(self, settings: Settings, own: JournalSettings | None, now: Now) -> JournalState:
        """The state after every write that finished before this call."""
        with self.lock:
            changed = self._discover(settings, own)
            while True:
                revision, flow = self.store.head()
                if revision != self.ledger.revision:
                    self.ledger, changed = self.store.load(), True
                sights = self._look()
                if not sights:
                    break
                changed = True
                update = reconcile(self.ledger, sights + self._renamed(), now, self.store.text)
                if self.store.commit(self.ledger, update):
                    flow = self.store.head()[1]
                    break
            state = self._state
            if changed or state is None or state.flow != flow or self._differs(state):
                documents = [self._state_of(file) for file in self._files.values()]
                state = JournalState(self.root, documents, flow, settings.frozen_after_sessions)
                self._state = state
            return state

    def paths(self) -> list[str]:
        """Where its documents are, or would be."""
        return list(self._files)

    def save_snapshot(self) -> None:
        with self.lock:
            if self._unsaved:
                self._snapshot.save({path: file.saved() for path, file in self._files.items()})
                self._unsaved = False

    def _discover(self, settings: Settings, own: JournalSettings | None) -> bool:
        """Find the documents again if a folder or a setting changed. True if they differ."""
        folders = list(map(signature, self._folders))
        last = self._discovered
        if last and last[0] is settings and last[1] == folders and None not in folders:
            return False
        saved = {} if last else self._snapshot.load()
        files = {}
        for document in discover(self.root, own, settings, self._places):
            file = self._files.get(document.path)
            if file is None or file.document != document:
                earlier = file.saved() if file else saved.get(document.path)
                file = DocumentFile(document, None if document.refusal else earlier)
            files[document.path] = file
        changed = files != self._files or last is None or last[0] is not settings
        self._files, self._discovered = files, (settings, folders)
        return changed

    def _look(self) -> list[Sight]:
        """The documents that are not as the ledger has them."""
        sights = []
        for file in self._files.values():
            data = file.refresh()
            if data is None and self._is_news(file):
                file.distrust()
                data = file.refresh()
            if data is not None:
                self._unsaved = True
                if self._is_news(file):
                    sights.append(Sight(file.document, file.reading, data))
        return sights

    def _is_news(self, file: DocumentFile) -> bool:
        sheet, reading = self.ledger.sheets.get(file.document.path), file.reading
        same = sheet and sheet.digest == reading.digest and sheet.shape == reading.shape
        return not same and not file.error

    def _renamed(self) -> list[Sight]:
        """Documents that are no longer looked for and no longer there."""
        return [
            Sight(Document(path=path, dialect=Dialect(sheet.role), limits=Limits()), NO_FILE, b"")
            for path, sheet in self.ledger.sheets.items()
            if path not in self._files and sheet.digest and not os.path.lexists(path)
        ]

    def _differs(self, state: JournalState) -> bool:
        pairs = zip(state.documents, self._files.values(), strict=True)
        return any(old.error != file.error for old, file in pairs)

    def _state_of(self, file: DocumentFile) -> DocumentState:
        ids = [] if file.error else self.ledger.sheets[file.document.path].ids
        records = [self.ledger.records[entry_id] for entry_id in ids]
        for old in self._state.documents if self._state else ():
            same = old.document is file.document and old.reading is file.reading
            if same and old.error == file.error and old.records == records:
                return old
        return DocumentState(file.document, file.reading, records, file.error)
