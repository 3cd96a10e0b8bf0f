"""Reading `state.json`, and changing it under the lock."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from praxisd.project import projections
from praxisd.project.errors import ProjectError, require_revision
from praxisd.project.folder import PRAXIS, Folder, failing_as, has_praxis, opened
from praxisd.project.lock import COMMAND, Patience, write_lock
from praxisd.project.schema import FORMAT, State, checked

STATE = "state.json"


@dataclass
class Outcome:
    """What a command leaves behind."""

    state: State | None
    saved: bool = False
    warnings: list[str] = field(default_factory=list)  # what went wrong after the save


class Draft:
    """The state as it is under the lock. Nothing is written unless `save` is called."""

    def __init__(self, folder: Folder, state: State) -> None:
        self.state = state
        self.outcome = Outcome(state)
        self._folder = folder

    def expect(self, revision: int) -> None:
        require_revision("revision_conflict", "the state", self.state["revision"], revision)

    def save(self, changed: projections.Projection | None = None) -> Outcome:
        """`changed` is the projection of the block that was edited."""
        self.state["revision"] += 1
        _store(self._folder, self.state)
        self.outcome = Outcome(
            self.state, True, projections.follow(self._folder, self.state, changed)
        )
        return self.outcome


def serialised(value: object) -> bytes:
    # Half a surrogate pair has no UTF-8, and goes back as the escape that it was read from.
    line = json.dumps(value, ensure_ascii=False, sort_keys=True)
    return f"{line}\n".encode(errors="backslashreplace")


def load(root: str) -> State | None:
    """None if the project was never enabled."""
    if not has_praxis(root):
        return None
    unreadable = failing_as("state_read_failed", f"{root}/{PRAXIS} cannot be read")
    with unreadable, opened(root, PRAXIS) as folder:
        return _read(folder)


@contextmanager
def editing(root: str, patience: Patience = COMMAND) -> Iterator[Draft]:
    if not has_praxis(root):
        raise not_enabled(root)
    with _writing(root) as folder:
        if folder.file_mode(STATE, "unsafe_state_path") is None:
            raise not_enabled(root)
        with write_lock(folder, patience):
            if (state := _read(folder)) is None:
                raise not_enabled(root)
            yield Draft(folder, state)


def not_enabled(root: str) -> ProjectError:
    return ProjectError(
        "state_not_initialized", f"{root} was never enabled; `praxisctl project enable` does that"
    )


def enable(root: str, expected: int | None) -> Outcome:
    if load(root) is None:
        with _writing(root, create=True) as folder, write_lock(folder):
            if _read(folder) is None:
                state = State(format_version=FORMAT, revision=0, enabled=True, tasks={})
                _store(folder, state)
                return Outcome(state, saved=True)
    return switch(root, expected, on=True)


def switch(root: str, expected: int | None, *, on: bool) -> Outcome:
    """Resume or pause, unless that is how it is already."""
    state = load(root)
    if state is None or state["enabled"] == on:
        return Outcome(state)
    with editing(root) as draft:
        if draft.state["enabled"] == on:
            return draft.outcome
        if expected is not None:
            draft.expect(expected)
        draft.state["enabled"] = on
        return draft.save()


def pause(root: str, expected: int) -> Outcome:
    with editing(root) as draft:
        draft.expect(expected)
        draft.state["enabled"] = False
        return draft.save()


def new_id(kind: str) -> str:
    return f"{kind}_{os.urandom(8).hex()}"


@contextmanager
def _writing(root: str, *, create: bool = False) -> Iterator[Folder]:
    with failing_as("state_write_failed", f"nothing was saved in {root}/{PRAXIS}"):
        if create:
            with suppress(FileExistsError):
                os.mkdir(f"{root}/{PRAXIS}", 0o700)
        with opened(root, PRAXIS) as folder:
            yield folder


def _store(folder: Folder, state: State) -> None:
    folder.replace(STATE, serialised(checked(state)), "unsafe_state_path")


def _read(folder: Folder) -> State | None:
    path = f"{folder.path}/{STATE}"
    with failing_as("state_read_failed", f"{path} cannot be read"):
        data = folder.read(STATE, "unsafe_state_path")
    if data is None:
        return None
    try:
        parsed = json.loads(data.decode())
    except UnicodeDecodeError:
        raise ProjectError("state_read_failed", f"{path} is not UTF-8; save it as that") from None
    except (ValueError, RecursionError) as error:
        raise ProjectError("malformed_state", f"{path} {_fault(data, error)}") from None
    return checked(parsed)


def _fault(data: bytes, error: Exception) -> str:
    if data.startswith(b"\xef\xbb\xbf"):
        return "begins with a byte-order mark; save it as UTF-8 without one"
    if b"\n<<<<<<< " in b"\n" + data:
        return "holds a merge conflict; resolve it"
    return f"is not JSON: {error}"
