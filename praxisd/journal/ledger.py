"""What is known about a journal that its files do not say."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from praxisd.clock import Stamp
from praxisd.journal.age import Age
from praxisd.journal.reading import Reading
from praxisd.journal.roles import Document, RoleName

Change: TypeAlias = Literal[
    "seen", "added", "edited", "developed", "closed", "reopened", "moved", "promoted",
    "vanished", "returned", "archived",
]  # fmt: skip
MOVEMENT: frozenset[Change] = frozenset({"added", "developed", "closed", "promoted"})

# Why an entry is in no document. Only "lost" raises an alarm; any of them can be restored.
Fate: TypeAlias = Literal["lost", "dismissed", "deleted", "absorbed", "archived", "git", "reread"]


class Record(Struct, frozen=True, gc=False, kw_only=True):
    """An entry as it was last seen."""

    id: str
    path: str
    role: RoleName
    section: str
    title: str
    digest: str
    substance: str
    closed: str
    age: Age
    born: float
    born_closed: bool = False  # it was written straight into a closed section
    cut_from: str = ""  # the digest of its whole text, if a write has cut it short
    undone: float | None = None  # when its archiving was taken back
    pinned: bool = False
    snoozed_until: Stamp | None = None
    gone: float | None = None
    fate: Fate | None = None
    frame: str = ""  # the key of the frame that it was last in
    archive: str = ""  # the file that it was archived to
    # Undoing the last change gives the earlier age back.
    earlier: tuple[str, Age] | None = None

    @property
    def is_loose_text(self) -> bool:
        """Whether it stands for a document's text outside any entry, which was lost."""
        return not self.substance

    @property
    def is_loss(self) -> bool:
        return self.fate == "lost" or bool(self.cut_from and not self.gone)


class Version(Struct, frozen=True, gc=False):
    entry: str
    time: float
    change: Change
    path: str
    section: str
    title: str
    closed: str
    digest: str


class Sheet(Struct, frozen=True):
    """A document as it was last seen: its entries in order, and the text around them."""

    path: str
    role: RoleName
    digest: str  # of its bytes; empty if there was no file
    shape: str
    ids: list[str]
    gaps: list[bytes]
    reflog_size: int = 0  # how much of git's reflog there was
    shelved: list[str] = []  # the digests of the last versions that git took away


class Sight(NamedTuple):
    """A document whose reading differs from its sheet."""

    document: Document
    reading: Reading
    data: bytes
    reflog_size: int = 0
    by_git: bool = False

    def is_writing(self, before: Sheet | None) -> bool:
        """Whether this is somebody's work: not git's, our first look or a new setting."""
        return before is not None and before.digest != self.reading.digest and not self.by_git


class Frame(Struct, frozen=True):
    """A document just before entries vanished from it, so that they can go back in place."""

    ids: list[str]
    digests: list[str]
    gaps: list[bytes]
    digest_after: str
    lines_after: list[bytes]  # the text outside entries that the same write spared


class Intent(Struct, frozen=True):
    """What one of our own rewrites meant, which would otherwise have to be inferred."""

    ids: dict[str, list[str]] = {}  # of the entries written, by their digest
    archived: dict[str, str] = {}  # the archive file, by id
    erased: list[str] = []


class Flow(Struct, frozen=True):
    movements: int = 0
    last_movement: float | None = None
    graduations: int = 0
    dissolutions: int = 0
    archival_ops: int = 0
    frozen_sessions: int = 0


class Update(Struct):
    """What one look at the files adds to a ledger."""

    time: float
    sheets: dict[str, Sheet] = {}
    records: dict[str, Record] = {}
    versions: list[Version] = []
    texts: dict[str, bytes] = {}
    frames: dict[str, Frame] = {}
    merged: dict[str, str] = {}  # the id of a copy, and that of the entry it turned out to be
    movements: int = 0
    graduations: int = 0
    dissolutions: int = 0

    def note(self, record: Record, change: Change) -> None:
        self.records[record.id] = record
        place = (record.path, record.section, record.title, record.closed, record.digest)
        self.versions.append(Version(record.id, self.time, change, *place))


class Ledger(Struct):
    revision: str = ""
    sheets: dict[str, Sheet] = {}
    records: dict[str, Record] = {}

    def frame_of(self, old: Sheet, new: Sheet) -> Frame:
        digests = [self.records[entry_id].digest for entry_id in old.ids]
        spared = [line for gap in new.gaps for line in gap.splitlines() if line.strip()]
        return Frame(old.ids, digests, old.gaps, new.digest, spared)

    def apply(self, update: Update, revision: str) -> None:
        self.revision = revision
        self.sheets.update(update.sheets)
        self.records.update(update.records)
        for copy in update.merged:
            del self.records[copy]
