"""Keeps the reading of one file current."""

from praxisd.errors import DocumentError
from praxisd.files import Signature, signature
from praxisd.journal.reading import NO_FILE, Reader, Reading
from praxisd.journal.roles import Document
from praxisd.journal.source import digest, load
from praxisd.store.snapshots import Saved


class DocumentFile:
    def __init__(self, document: Document, saved: Saved | None = None) -> None:
        if saved and saved.dialect != document.dialect:
            saved = None
        self.document = document
        self.reading: Reading = saved.reading if saved else NO_FILE
        self.data: bytes | None = None  # None while the reading is from a snapshot
        self.error = ""
        self.settled = True  # false if it was read within an instant of being written
        self.unsaved = False
        self._signature: Signature | None = saved.signature if saved else None
        self.reader = Reader(document.dialect, self.reading)

    def refresh(self, *, with_data: bool = False) -> None:
        """Read the file if it may have changed, or if `data` is wanted and not at hand."""
        found = signature(self.document.path)
        if (
            found is not None
            and found == self._signature
            and (self.data is not None or not with_data)
        ):
            return
        self._signature, self.unsaved = None, True
        try:
            if self.document.escapes():
                raise DocumentError(
                    "it links to a file outside this repository; `praxisctl track` allows that"
                )
            self.take(load(self.document.path))
        except DocumentError as error:
            self.reading, self.data, self.error = NO_FILE, b"", str(error)
        self._signature, self.settled = found, found is not None

    def take(self, data: bytes | None) -> None:
        """Read these bytes as the document, until the next refresh."""
        if data is None:
            self.reading = NO_FILE
        elif digest(data) != self.reading.digest:
            self.reading = self.reader.read(data)
        self.data, self.error, self._signature = data or b"", "", None

    def saved(self) -> Saved:
        return Saved(self.document.dialect, None if self.error else self._signature, self.reading)
