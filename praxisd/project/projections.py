"""`code.md` and `decisions.md`: the state for people to read. Only their revision is read back."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from praxisd.project.errors import Code, ProjectError
from praxisd.project.folder import PRAXIS, Folder, failing_as, opened
from praxisd.project.schema import State, model_of, records_of

_HEADINGS = {
    "context": "Context",
    "user_proposal": "User proposal",
    "verified_constraints": "Verified constraints",
    "praxis_challenge": "Praxis challenge",
    "alternatives": "Alternatives discussed",
    "selected_decision": "Selected decision",
    "user_reasoning": "User reasoning",
    "accepted_tradeoffs": "Accepted tradeoffs",
    "blocked_scopes": "Blocked scopes",
    "implementation_result": "Implementation result",
    "verification": "Verification",
    "later_evidence": "Later evidence",
}


class Projection(NamedTuple):
    file: str
    title: str
    marker: str
    revision: Callable[[State], int | None]  # None if the state has no such block
    entries: Callable[[State], Iterator[str]]
    failed: Code
    absent: Code


def _model_revision(state: State) -> int | None:
    model = model_of(state)
    return model["revision"] if model else None


def _decisions_revision(state: State) -> int | None:
    return state["decisions"]["revision"] if "decisions" in state else None


def _sections(state: State) -> Iterator[str]:
    for name, section in sorted(state["project_model"]["sections"].items()):
        evidence = [f"- `{e['path']}` — `sha256:{e['sha256']}`" for e in section["evidence"]]
        lines = [
            f"## {section['title']}",
            f'<!-- praxis:section id="{name}" revision="{section["revision"]}" '
            f'status="{section["status"]}" -->',
            "",
            section["content"].rstrip(),
            "",
            *(["Evidence:", *evidence] if evidence else ["Evidence: none (unknown)"]),
        ]
        if section["status"] == "stale":
            lines += ["", "Stale reasons:"]
            lines += (f"- `{r['path']}` — `{r['reason']}`" for r in section["stale_reasons"])
        yield "\n".join(lines)


def _decisions(state: State) -> Iterator[str]:
    for name, record in sorted(records_of(state).items()):
        parts = [
            f"## {record['title']}\n"
            f'<!-- praxis:decision id="{name}" revision="{record["revision"]}" '
            f'status="{record["status"]}" class="{record["class"]}" task="{record["task_id"]}" -->'
        ]
        for key, heading in _HEADINGS.items():
            value = record.get(key)
            text = "\n".join(f"- {item}" for item in value) if isinstance(value, list) else value
            parts.append(f"### {heading}\n{text or 'Not recorded'}")
        if successor := record.get("superseding_decision_id"):
            parts.append(f"### Superseded by\n{successor}")
        yield "\n\n".join(parts)


CODE = Projection(
    "code.md",
    "Praxis Verified Project Model",
    "project-model",
    _model_revision,
    _sections,
    "project_model_render_failed",
    "invalid_project_model",
)
DECISIONS = Projection(
    "decisions.md",
    "Praxis Decision Trail",
    "decisions",
    _decisions_revision,
    _decisions,
    "decision_render_failed",
    "invalid_decision",
)


def render(root: str, state: State | None, projection: Projection) -> str:
    """Write the file, and return its path."""
    revision = projection.revision(state) if state else None
    if state is None or revision is None:
        raise ProjectError(projection.absent, f"nothing is recorded for {projection.file} yet")
    with opened(root, PRAXIS) as folder:
        _write(folder, state, projection, revision)
        return f"{folder.path}/{projection.file}"


def render_required(root: str, projection: Projection, revision: int) -> bool:
    with opened(root, PRAXIS) as folder:
        return _is_behind(folder, projection, revision)


def follow(folder: Folder, state: State, changed: Projection | None) -> list[str]:
    """Bring both files up to a state that is saved already, so failures are only warnings."""
    warnings = []
    for projection in (CODE, DECISIONS):
        try:
            revision = projection.revision(state)
            if revision is None:
                continue
            if projection is changed or _is_behind(folder, projection, revision):
                _write(folder, state, projection, revision)
        except ProjectError as error:
            warnings.append(f"The state was saved, but not {projection.file}: {error}")
    return warnings


def _is_behind(folder: Folder, projection: Projection, revision: int) -> bool:
    with failing_as(projection.failed, f"{folder.path}/{projection.file} cannot be read"):
        data = folder.read(projection.file, projection.failed) or b""
    found = re.search(rb'<!-- praxis:%b revision="(\d+)" -->' % projection.marker.encode(), data)
    return not found or found[1] != b"%d" % revision


def _write(folder: Folder, state: State, projection: Projection, revision: int) -> None:
    header = f'# {projection.title}\n\n<!-- praxis:{projection.marker} revision="{revision}" -->'
    text = (header + "\n\n" + "\n\n\n".join(projection.entries(state))).rstrip() + "\n"
    with failing_as(projection.failed, f"{folder.path}/{projection.file} cannot be written"):
        folder.replace(projection.file, text.encode(errors="replace"), projection.failed)
