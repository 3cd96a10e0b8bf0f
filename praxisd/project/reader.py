"""A project as it is now, at the cost of a stat for each file that has not changed."""

import os
import threading
from typing import NamedTuple

from praxisd.files import Signature, signature
from praxisd.project import model
from praxisd.project.evidence import Fingerprints, Remembered
from praxisd.project.folder import PRAXIS
from praxisd.project.model import Sections, Stale
from praxisd.project.schema import State
from praxisd.project.state import STATE, load


class Survey(NamedTuple):
    """Shared between callers, so never to be changed."""

    state: State
    sections: Sections
    stale: list[Stale]

    @property
    def has_unrecorded(self) -> bool:
        return not all(section.recorded for section in self.stale)

    @property
    def unknown(self) -> list[str]:
        return [name for name, section in self.sections.items() if section["status"] == "unknown"]


class Reader:
    """Takes no lock in the project and writes nothing. Safe to share between threads."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.path = os.path.join(root, PRAXIS, STATE)
        self.fingerprints = Fingerprints(root, (), {})
        self._stored: tuple[Signature | None, State | None] = (None, None)
        self._checked: tuple[State | None, Sections] = (None, {})
        self._survey: Survey | None = None
        self._hashing = threading.Lock()

    def state(self) -> State | None:
        seen = None if os.path.islink(os.path.dirname(self.path)) else signature(self.path)
        before, state = self._stored
        if not seen or seen != before:
            state = load(self.root)
            self._stored = (seen, state)
        return state

    def sections(self, state: State | None) -> Sections:
        source, sections = self._checked
        if source is not state:
            sections = model.sections_of(state)
            self._checked = (state, sections)
        return sections

    def survey(self, state: State, remembered: Remembered | None = None) -> Survey:
        """Compare the evidence with the files. `remembered` is what an earlier process knew."""
        sections = self.sections(state)
        with self._hashing:
            survey, self._survey = self._survey, None
            if survey is None or survey.state is not state:
                known = self.fingerprints.remembered or remembered or {}
                self.fingerprints = Fingerprints(self.root, _paths(sections), known)
            if self.fingerprints.refresh() or survey is None:
                drift = model.drift_of(sections, self.fingerprints.readings)
                survey = Survey(state, sections, model.stale_of(sections, drift))
            self._survey = survey
            return survey

    def evidence_files(self, state: State) -> list[str]:
        survey = self._survey
        if survey and survey.state is state:
            return self.fingerprints.files
        return Fingerprints(self.root, _paths(self.sections(state)), {}).files

    def as_stored(self, state: State) -> Survey:
        """With no look at the evidence, as for a paused project."""
        sections = self.sections(state)
        stale = [s._replace(matches_again=False) for s in model.stale_of(sections, {})]
        return Survey(state, sections, stale)


def _paths(sections: Sections) -> list[str]:
    return [item["path"] for section in sections.values() for item in section["evidence"]]
