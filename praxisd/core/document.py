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
        self.error = ""
        self._signature: Signature | None = saved.signature if saved else None
        self._reader = Reader(document.dialect, self.reading)

    def refresh(self) -> bytes | None:
        """Read the file if it may have changed. Returns its bytes if it was read."""
        found = signature(self.document.path)
        if found is not None and found == self._signature:
            return None
        self._signature = None
        data = None
        try:
            if self.document.refusal:
                raise DocumentError(self.document.refusal)
            data = load(self.document.path)
            if data is None:
                self.reading = NO_FILE
            elif digest(data) != self.reading.digest:
                self.reading = self._reader.read(data)
            self.error = ""
        except DocumentError as error:
            self.reading, self.error = NO_FILE, str(error)
        self._signature = found
        return data or b""

    def distrust(self) -> None:
        """Have the next refresh read the file, whatever its signature."""
        self._signature = None

    def saved(self) -> Saved:
        return Saved(self.document.dialect, None if self.error else self._signature, self.reading)
