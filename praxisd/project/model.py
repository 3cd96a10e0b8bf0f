"""The project model: notes about the code, each true only while its evidence is unchanged."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from praxisd.project.errors import ProjectError, require_revision, require_text
from praxisd.project.evidence import FAULTS, Reading, fingerprint
from praxisd.project.lock import Patience
from praxisd.project.projections import CODE
from praxisd.project.schema import SECTION_ID, Model, Section, StaleReason, State, model_of
from praxisd.project.state import Draft, Outcome, editing

Sections: TypeAlias = Mapping[str, Section]
# For each section whose evidence differs now, how it does.
Drift: TypeAlias = Mapping[str, list[StaleReason]]


class Stale(NamedTuple):
    id: str
    title: str
    revision: int
    files: list[StaleReason]  # those that differ, or that did if all match again
    matches_again: bool
    recorded: bool  # False until a hook or a scan has written these reasons


def upsert(
    root: str, name: str, title: str, content: str, paths: list[str], expected: int | None
) -> Outcome:
    _require_id(name)
    require_text("invalid_project_model", title=title, content=content)
    evidence = fingerprint(root, paths)
    with editing(root) as draft:
        # The first save takes a new block to revision 0.
        model = model_of(draft.state) or Model(revision=-1, sections={})
        if old := model["sections"].get(name):
            require_revision("section_conflict", f"section {name}", old["revision"], expected)
        elif expected is not None:
            raise ProjectError(
                "section_conflict",
                f"there is no section {name}; leave out --expected-section-revision to create it",
            )
        model["sections"][name] = Section(
            title=title,
            content=content,
            revision=old["revision"] + 1 if old else 0,
            status="verified" if evidence else "unknown",
            evidence=evidence,
            stale_reasons=[],
        )
        draft.state["project_model"] = model
        return _save(draft)


def remove(root: str, name: str, expected: int) -> Outcome:
    _require_id(name)
    if expected < 0:
        raise ProjectError("invalid_project_model", "a revision cannot be negative")
    with editing(root) as draft:
        sections = sections_of(draft.state)
        if name not in sections:
            raise ProjectError(
                "unknown_section",
                f"there is no section {name}; `praxisctl project map-status` lists them",
            )
        require_revision(
            "section_conflict", f"section {name}", sections[name]["revision"], expected
        )
        del draft.state["project_model"]["sections"][name]
        return _save(draft)


def sections_of(state: State | None) -> Sections:
    """Sorted by id."""
    model = model_of(state)
    return dict(sorted(model["sections"].items())) if model else {}


def drift_of(sections: Sections, readings: Mapping[str, Reading]) -> Drift:
    drift: dict[str, list[StaleReason]] = {}
    for name, section in sections.items():
        for item in section["evidence"]:
            if (reading := readings[item["path"]]) != item["sha256"]:
                reason = reading if reading in FAULTS else "changed"
                drift.setdefault(name, []).append(StaleReason(path=item["path"], reason=reason))
    return drift


def stale_of(sections: Sections, drift: Drift) -> list[Stale]:
    return [
        Stale(
            name,
            section["title"],
            section["revision"],
            drift.get(name) or _reasons(section),
            matches_again=bool(section["evidence"]) and name not in drift,
            recorded=name not in drift or drift[name] == _reasons(section),
        )
        for name, section in sections.items()
        if name in drift or section["status"] == "stale"
    ]


def mark_stale(root: str, scanned: Sections, stale: list[Stale], patience: Patience) -> Outcome:
    """Record what a scan found. It hashed without the lock, so each section is compared first."""
    with editing(root, patience) as draft:
        sections = sections_of(draft.state)
        due = [s for s in stale if not s.recorded and sections.get(s.id) == scanned[s.id]]
        for found in due:
            sections[found.id]["status"] = "stale"
            sections[found.id]["stale_reasons"] = found.files
        return _save(draft) if due else draft.outcome


def _reasons(section: Section) -> list[StaleReason]:
    return [StaleReason(path=r["path"], reason=r["reason"]) for r in section["stale_reasons"]]


def _save(draft: Draft) -> Outcome:
    draft.state["project_model"]["revision"] += 1
    return draft.save(CODE)


def _require_id(name: str) -> None:
    if not re.fullmatch(SECTION_ID, name):
        raise ProjectError(
            "invalid_project_model",
            f"--section-id takes lower-case letters, digits and inner hyphens, not {name!r}",
        )
