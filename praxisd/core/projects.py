"""The projects that a process knows, and what they add to pulses and notifications."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from praxisd.clock import Now
from praxisd.core import recovery
from praxisd.core.core import Core
from praxisd.core.findings import Alert, Briefing, Finding, Listener
from praxisd.errors import StateError
from praxisd.project import decisions, lock, model, observations, tasks
from praxisd.project.errors import ProjectError
from praxisd.project.evidence import Remembered
from praxisd.project.folder import find_root, has_praxis
from praxisd.project.model import Sections, Stale
from praxisd.project.reader import Reader, Survey
from praxisd.project.schema import Decision, State, Task
from praxisd.store.projects import ProjectStore
from praxisd.text import inert, quoted

_NOTHING = Briefing()


class Overview(NamedTuple):
    """A project at a glance. Each mapping is sorted by id."""

    root: str
    enabled: bool
    revision: int
    tasks: dict[str, Task]
    decisions: dict[str, Decision]
    sections: Sections
    stale: list[Stale]  # by the files as they are now, whether or not that is recorded yet

    @property
    def pending(self) -> dict[str, Task]:
        return tasks.pending(self.tasks)


class Projects:
    def __init__(self, core: Core) -> None:
        self._store = ProjectStore(core.database)
        self._readers: dict[str, Reader] = {}
        self._kept: dict[str, Remembered] = {}  # the fingerprints that the store has

    def reader(self, root: str) -> Reader:
        if root not in self._readers and has_praxis(root):
            self._readers.setdefault(root, Reader(root))
        return self._readers.get(root) or Reader(root)

    def survey(self, root: str, state: State) -> Survey:
        if root not in self._kept:
            self._kept[root] = {}
            self.watch(root)
            with _dispensable():
                self._kept[root] = self._store.fingerprints(root)
        reader, kept = self.reader(root), self._kept.get(root, {})
        survey = reader.survey(state, kept)
        if (remembered := reader.fingerprints.remembered) is not kept:
            self._kept[root] = remembered
            if remembered != kept:
                with _dispensable():
                    self._store.keep_fingerprints(root, remembered)
        return survey

    def watch(self, root: str) -> None:
        with _dispensable():
            self._store.add(root)

    def watched(self) -> Iterator[Reader]:
        for root in self._store.roots():
            # The state may be missing only on the branch that is checked out now.
            if has_praxis(root):
                yield self.reader(root)
            elif not os.path.isdir(root):
                self._store.forget(root)
                self._readers.pop(root, None)
                self._kept.pop(root, None)


def overview(core: Core, directory: str) -> Overview | None:
    """The project that holds `directory`, if it was ever enabled. Writes nothing in it."""
    root, projects = find_root(os.path.realpath(directory)), core.part(Projects)
    state = projects.reader(root).state()
    if state is None:
        return None
    survey = projects.survey(root, state)
    return Overview(
        root,
        state["enabled"],
        state["revision"],
        dict(sorted(state["tasks"].items())),
        decisions.of_task(state, None),
        survey.sections,
        survey.stale,
    )


def brief(core: Core, listener: Listener, now: Now) -> Briefing:
    root = find_root(listener.directory)
    if not has_praxis(root):
        return _NOTHING
    projects = core.part(Projects)
    voice = recovery.Voice(root, core.places.abbreviate(root), listener)
    try:
        state = projects.reader(root).state()
        if state is None:
            return _NOTHING
        if not state["enabled"]:
            return _NOTHING if listener.agent else Briefing(findings=[voice.paused()])
        projects.watch(root)
        survey = projects.survey(root, state)
    except ProjectError as error:
        return _NOTHING if listener.agent else Briefing(findings=[voice.failure(error)])
    if survey.has_unrecorded:
        # The agent is warned either way, and the next hook tries again.
        with suppress(ProjectError):
            model.mark_stale(root, survey.sections, survey.stale, lock.HOOK)
    # A subagent has no user to tutor or to ask, but it does read the notes.
    return Briefing(findings=voice.stale(survey) if listener.agent else voice.recovery(survey))


def is_about_project(finding: Finding) -> bool:
    return finding.key.startswith(recovery.KIND)


def note_hook(listener: Listener, briefing: Briefing, arrived: bool | None, now: Now) -> None:
    """Codex skips an unreviewed hook in silence, so `project doctor` needs to see that one ran."""
    if listener.host != "codex" or not listener.event or not briefing.findings:
        return
    status: observations.Status = "no_context" if arrived is None else "context_emitted"
    if arrived is False:
        status = "output_failed"
    elif briefing.findings[0].key.startswith(recovery.PAUSED):
        status = "paused"
    elif briefing.findings[0].key.startswith(recovery.FAILED):
        status = "recovery_failed"
    root, source = find_root(listener.directory), listener.source or None
    with suppress(ProjectError, OSError):
        observations.record(root, listener.host, listener.event, source, status, now.time)


def alerts(core: Core, now: Now) -> list[Alert]:
    """Records no staleness, so a branch that is checked out between two prompts leaves no mark."""
    projects, found = core.part(Projects), []
    for reader in projects.watched():
        root = reader.root
        shown = inert(core.places.abbreviate(root))
        source = os.fsencode(root).decode(errors="replace")
        try:
            state = reader.state()
            stale = projects.survey(root, state).stale if state and state["enabled"] else []
        except ProjectError as error:
            message = f"Project {shown} cannot be recovered: {inert(str(error), 300)}"
            found.append(Alert("project_broken", f"project_broken:{root!a}", message, source))
            continue
        for section in stale:
            key = f"section_stale:{root!a}:{section.id}:{section.revision}"
            message = (
                f"Section {inert(section.id, 80)} ({quoted(section.title)}) of project {shown} is "
                f"stale: {recovery.cause(section)}"
            )
            found.append(Alert("section_stale", key, message, source))
    return found


def watched_files(core: Core) -> list[str]:
    """An edit to one of these may change the alerts."""
    projects, files = core.part(Projects), []
    for reader in projects.watched():
        files.append(reader.path)
        with suppress(ProjectError):
            if (state := reader.state()) and state["enabled"]:
                files += reader.evidence_files(state)
    return files


def _dispensable() -> AbstractContextManager[None]:
    """A project is whole in its own folder, so it works whatever state ours is in."""
    return suppress(StateError, sqlite3.Error, OSError, OverflowError)
