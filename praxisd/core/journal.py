"""One journal in memory, brought up to date with its files on every question."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from praxisd.clock import Now
from praxisd.core.discovery import discover, folders_of
from praxisd.core.document import DocumentFile
from praxisd.core.state import DocumentState, JournalState
from praxisd.errors import DocumentError, PraxisError
from praxisd.files import Signature, locked, signature
from praxisd.journal.checkout import Checkout
from praxisd.journal.ledger import Intent, Ledger, Record, Sight, Update
from praxisd.journal.reading import NO_FILE, Reading
from praxisd.journal.reconcile import reconcile
from praxisd.journal.roles import Dialect, Document, Limits
from praxisd.places import Places
from praxisd.settings import JournalSettings, Settings
from praxisd.store.database import Database
from praxisd.store.ledgers import Head, LedgerStore
from praxisd.store.operations import Operation, OperationStore
from praxisd.store.snapshots import Snapshot

if TYPE_CHECKING:
    from praxisd.core.rewriting import Rewriter


# An editor's save can leave a file empty or missing for an instant.
_SAVE_SECONDS = 0.04


class Journal:
    def __init__(self, root: Path, places: Places, database: Database) -> None:
        self.root = root
        self.store = LedgerStore(database, str(root))
        self.operations = OperationStore(database, str(root))
        self.lock = threading.RLock()
        self.ledger = Ledger()  # read it only under the lock
        self.last_asked = 0.0
        self._places = places
        self._database = database
        self._folders = [str(folder) for folder in folders_of(root)]
        self._discovered: tuple[Settings, list[Signature | None]] | None = None
        self._files: dict[str, DocumentFile] = {}
        self._state: JournalState | None = None
        self._snapshot = Snapshot(places.state, str(root))
        self._exclusive = False

    def refresh(self, settings: Settings, own: JournalSettings | None, now: Now) -> JournalState:
        """The state after every write that finished before this call."""
        with self.lock:
            rediscovered = self._discover(settings, own)
            head = self._load()
            if head.pending or self._changed_files():
                with self.exclusive():
                    if self._load().pending and not self._database.unwritable:
                        # What cannot be finished now stays pending; the question is answered.
                        with suppress(OSError, PraxisError):
                            self.rewriter(now).settle()
                    self._catch_up(now)
                    head = self._load()
            state = self._state
            if rediscovered or state is None or state.flow != head.flow or self._differs(state):
                state = self._state = JournalState(
                    self.root,
                    [self._state_of(file) for file in self._files.values()],
                    [record for record in self.ledger.records.values() if record.gone],
                    head.flow,
                    head.revision,
                    settings.frozen_after_sessions,
                )
            return state

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep every other thread and process from rewriting this journal or recording it."""
        with self.lock, ExitStack() as stack:
            if not self._exclusive and not self._database.is_volatile():
                folder = self._places.state / "locks"
                folder.mkdir(exist_ok=True)
                stack.enter_context(locked(folder / f"journal-{self._snapshot.path.name}"))
                self._exclusive = True
                stack.callback(setattr, self, "_exclusive", False)
            yield

    def rewriter(self, now: Now) -> "Rewriter":
        from praxisd.core.rewriting import Rewriter

        return Rewriter(self.operations, self._places.state, partial(self._record, now))

    def content(self, path: str) -> bytes:
        """A document's bytes as of the last refresh."""
        data = self._files[path].data
        if data is None:
            sheet = self.ledger.sheets[path]
            texts = [self.store.text(self.ledger.records[key].digest) for key in sheet.ids]
            data = b"".join(gap + text for gap, text in zip(sheet.gaps, [*texts, b""], strict=True))
        return data

    def preview(self, path: str, data: bytes) -> Reading:
        """How a document will read once it has these bytes."""
        return self._files[path].reader.read(data)

    def amend(self, records: list[Record], now: Now) -> None:
        """Store what the user has said about entries. Call it while the journal is exclusive."""
        update = Update(now.time, records={record.id: record for record in records})
        self.store.commit(self.ledger, update, required=True)

    def paths(self) -> list[str]:
        """Where its documents are, or would be."""
        return list(self._files)

    def save_snapshot(self, *, always: bool = False) -> None:
        with self.lock:
            if always or any(file.unsaved for file in self._files.values()):
                self._snapshot.save({path: file.saved() for path, file in self._files.items()})
                for file in self._files.values():
                    file.unsaved = False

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
                file = DocumentFile(document, earlier)
            files[document.path] = file
        changed = files != self._files or last is None or last[0] is not settings
        self._files, self._discovered = files, (settings, folders)
        return changed

    def _load(self) -> Head:
        head = self.store.head()
        if head.revision != self.ledger.revision:
            self.ledger = self.store.load()
        return head

    def _changed_files(self) -> list[DocumentFile]:
        """The documents that are not as the ledger has them."""
        changed = []
        for file in self._files.values():
            file.refresh()
            if file.data is None and self._is_news(file):
                file.refresh(with_data=True)
            if self._is_news(file):
                changed.append(file)
        return changed

    def _is_news(self, file: DocumentFile) -> bool:
        sheet, reading = self.ledger.sheets.get(file.document.path), file.reading
        same = sheet and sheet.digest == reading.digest and sheet.shape == reading.shape
        return not same and not file.error

    def _catch_up(self, now: Now) -> None:
        files = self._changed_files()
        if any(map(self._may_be_mid_save, files)):
            time.sleep(_SAVE_SECONDS)
            files = self._changed_files()
        if not files:
            return
        checkouts = {file: self._checkout(file.document.path) for file in files}
        sights = [self._sight(file, checkout) for file, checkout in checkouts.items()]
        # git and then a writer may both have been at a file since we last looked.
        for (file, checkout), sight in zip(checkouts.items(), sights, strict=True):
            if not sight.by_git and (data := checkout.version_put_meanwhile()):
                with suppress(UnicodeDecodeError, DocumentError):
                    between = sight._replace(reading=file.reader.read(data), data=data, by_git=True)
                    self._commit([between], Intent(), now)
        self._commit([*sights, *self._renamed()], Intent(), now)

    def _checkout(self, path: str) -> Checkout:
        sheet = self.ledger.sheets.get(path)
        return Checkout(path, sheet.reflog_size if sheet else None)

    def _may_be_mid_save(self, file: DocumentFile) -> bool:
        sheet = self.ledger.sheets.get(file.document.path)
        shrank = sheet is not None and len(file.reading.entries) < len(sheet.ids)
        return shrank and not (file.settled and file.reading.digest)

    def _sight(self, file: DocumentFile, checkout: Checkout) -> Sight:
        data = file.data or b""
        sheet, by_git = self.ledger.sheets.get(file.document.path), False
        if sheet and sheet.digest != file.reading.digest:
            found = data if file.reading.digest else None
            returned = bool(found) and file.reading.digest in sheet.shelved  # as by `stash pop`
            by_git = returned or checkout.put_there(found)
        return Sight(file.document, file.reading, data, checkout.reflog_size, by_git)

    def _record(self, now: Now, operation: Operation) -> float:
        """Record what we wrote, not what is on the disk: another writer may be ahead already."""
        sights = []
        for step in operation.steps:
            if file := self._files.get(step.path):
                file.take(step.new)
                if self._is_news(file):
                    reflog_size = Checkout(step.path, None).reflog_size
                    sights.append(Sight(file.document, file.reading, step.new, reflog_size))
        if sights:
            self._commit(sights, operation.intent, now, required=True)
        return now.time

    def _commit(
        self, sights: list[Sight], intent: Intent, now: Now, required: bool = False
    ) -> None:
        while True:
            update = reconcile(self.ledger, sights, now, self.store.text, intent)
            if self.store.commit(self.ledger, update, required=required):
                return
            self.ledger = self.store.load()

    def _renamed(self) -> list[Sight]:
        """Documents that are no longer looked for and no longer there."""
        return [
            Sight(Document(path=path, dialect=Dialect(sheet.role), limits=Limits()), NO_FILE, b"")
            for path, sheet in self.ledger.sheets.items()
            if path not in self._files and sheet.digest and not os.path.lexists(path)
        ]

    def _differs(self, state: JournalState) -> bool:
        pairs = zip(state.documents, self._files.values(), strict=True)
        errors = any(old.error != file.error for old, file in pairs)
        return errors or state.revision != self.ledger.revision

    def _state_of(self, file: DocumentFile) -> DocumentState:
        ids = [] if file.error else self.ledger.sheets[file.document.path].ids
        records = [self.ledger.records[entry_id] for entry_id in ids]
        for old in self._state.documents if self._state else ():
            same = old.document is file.document and old.reading is file.reading
            if same and old.error == file.error and old.records == records:
                return old
        return DocumentState(file.document, file.reading, records, file.error)
