"""Rewrites files so that nothing is lost: not to a crash, a full disk or a writer with no lock.

An operation is stored before any file changes, and its new files are complete before the first is
swapped in. Whoever finds it unfinished drops it if it was still being prepared, and else finishes
it. Each old file is kept until no writer can reach it, and what it gains is carried over.
"""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from praxisd.errors import DocumentError
from praxisd.files import replace_file, sync_folder
from praxisd.journal.ledger import Intent
from praxisd.journal.merge import replay
from praxisd.journal.swap import has_writer, swap_in
from praxisd.store.operations import ArchiveRun, Displaced, Operation, OperationStore, Step

# A writer may have looked the old file up without having opened it yet.
_KEEP_SECONDS = 2
_KEEP_SECONDS_IF_UNKNOWN = 120
_WAIT_FOR_WRITER_SECONDS = 0.3
_MERGE_ROUNDS = 5


class Rewriter:
    """Use it only under the journal's lock. `record` tells the ledger what was written."""

    def __init__(
        self, store: OperationStore, state: Path, record: Callable[[Operation], float]
    ) -> None:
        self._store = store
        self._shelf = state / "displaced"
        self._record = record

    def perform(
        self,
        steps: list[Step],
        intent: Intent,
        *,
        run: ArchiveRun | None = None,
        undoes: int | None = None,
    ) -> None:
        self._begin(Operation(steps, intent, os.urandom(6).hex(), run, undoes))
        self.settle(patient=True)

    def settle(self, *, patient: bool = False, for_good: bool = False) -> None:
        """Finish what is unfinished, and carry over what old files have gained."""
        for _ in range(_MERGE_ROUNDS):
            again = False
            for number, work in self._store.pending():
                if isinstance(work, Displaced):
                    again |= self._carry_over(number, work, patient, for_good)
                elif work.prepared:
                    self._finish(number, work, resumed=True)
                    again = True
                else:
                    self._abandon(number, work)
            if not again:
                return

    def _begin(self, operation: Operation) -> None:
        for step in operation.steps:
            if os.path.exists(step.path) and not os.access(step.path, os.W_OK):
                raise DocumentError(f"{step.path} is read-only, so nothing was changed")
        number = self._store.add(operation)
        try:
            inodes = [_prepare(_Files(step, operation.token), step.new) for step in operation.steps]
            operation = replace(operation, prepared=inodes)
            self._store.update(number, operation)
        except BaseException:
            self._abandon(number, operation)
            raise
        self._finish(number, operation, resumed=False)

    def _abandon(self, number: int, operation: Operation) -> None:
        for step in operation.steps:
            with suppress(OSError):
                _Files(step, operation.token).new.unlink()
        self._store.drop(number)

    def _finish(self, number: int, operation: Operation, *, resumed: bool) -> None:
        displaced = []
        for index, (step, inode) in enumerate(
            zip(operation.steps, operation.prepared, strict=True)
        ):
            files = _Files(step, operation.token)
            waiting = files.new.exists() and files.new.stat().st_ino == inode
            seen = _swap(files, step, resumed) if waiting else step.old
            if files.new.exists():
                files.new.replace(files.kept)
            if step.remove_if_empty and files.target.exists() and not files.target.stat().st_size:
                files.target.unlink()
            # Out of the user's folder, if the state is on the same file system.
            shelved = self._shelf / f"{operation.token}-{index}"
            with suppress(OSError):
                self._shelf.mkdir(exist_ok=True)
                files.kept.rename(shelved)
            places = [str(shelved), str(files.kept)]
            displaced.append(Displaced(step.path, step.dialect, places, seen, time.time(), waiting))
        self._store.finish(number, operation, displaced, self._record(operation))

    def _carry_over(self, number: int, old: Displaced, patient: bool, for_good: bool) -> bool:
        """Returns whether that took another rewrite."""
        kept = next((Path(place) for place in old.kept if os.path.exists(place)), None)
        if kept is None:
            self._store.drop(number)
            return False
        deadline = old.since + _WAIT_FOR_WRITER_SECONDS
        while (written := has_writer(kept)) and patient and 0 < deadline - time.time() < 1:
            time.sleep(0.002)
        data = kept.read_bytes()
        if data == old.seen:
            keep = _KEEP_SECONDS_IF_UNKNOWN if written is None else _KEEP_SECONDS
            if not written and (for_good or abs(time.time() - old.since) > keep):
                kept.unlink()
                self._store.drop(number)
            return False
        if old.exact and data.startswith(old.seen):
            # Only whole lines, while the writer may be in the middle of one.
            data = data[: max(len(old.seen), data.rfind(b"\n") + 1)] if written else data
            gained, current = data[len(old.seen) :], _read(Path(old.path))
            if not gained:
                return False
            # The ledger first: a save that began before this append will wipe it out unseen.
            with suppress(UnicodeDecodeError, DocumentError):
                step = Step(old.path, old.dialect, current, current + gained)
                self._record(Operation([step], Intent(), ""))
            self._store.update(number, replace(old, exact=False))
            _append(old.path, gained)
            self._store.update(number, replace(old, seen=data))
            return False
        if written:
            return False
        current = _read(Path(old.path))
        try:
            merged = replay(old.seen, data, current, old.dialect, trusted=False)
        except DocumentError:
            # What cannot be read cannot be merged, so it goes beside the document.
            replace_file(Path(f"{old.path}.conflict-{number}"), data)
            self._store.update(number, replace(old, seen=data))
            return False
        if merged != current:
            step = Step(old.path, old.dialect, current, merged)
            self._begin(Operation([step], Intent(), os.urandom(6).hex()))
        self._store.update(number, replace(old, seen=data, exact=True))
        return merged != current


class _Files:
    def __init__(self, step: Step, token: str) -> None:
        self.target = Path(os.path.realpath(step.path))
        self.new = self.target.with_name(f".{self.target.name[:100]}.praxisd-{token}")
        self.kept = self.new.with_name(self.new.name + "-old")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _prepare(files: _Files, data: bytes) -> int:
    files.target.parent.mkdir(parents=True, exist_ok=True)
    like = files.target.stat() if files.target.exists() else None
    flags = os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW
    with open(os.open(files.new, flags, 0o600 if like else 0o666), "wb") as file:
        if like:
            with suppress(PermissionError):
                os.fchown(file.fileno(), like.st_uid, like.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(like.st_mode))
        # Over the old content, not after truncating, so that a retry needs no new space.
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
        return os.fstat(file.fileno()).st_ino


def _swap(files: _Files, step: Step, resumed: bool) -> bytes:
    """Returns the content of the old file that the new one accounts for."""
    seen = _read(files.target)
    if resumed or not seen.startswith(step.old):
        _prepare(files, replay(step.old, step.new, seen, step.dialect, trusted=True))
    elif seen != step.old:
        _append(str(files.new), seen[len(step.old) :], durable=False)
    if not files.target.exists():
        files.target.touch()
    swap_in(files.new, files.target, files.kept)
    sync_folder(files.target.parent)
    return seen


def _append(path: str, data: bytes, *, durable: bool = True) -> None:
    with open(path, "ab", buffering=0) as file:
        while data:
            data = data[file.write(data) :]
        if durable:
            os.fsync(file.fileno())
