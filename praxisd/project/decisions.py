"""Decisions: what was proposed, chosen, built and checked, and who said which."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, cast, get_args

from praxisd.project.errors import ProjectError, require_choice, require_revision, require_text
from praxisd.project.projections import DECISIONS
from praxisd.project.schema import Decision, DecisionClass, DecisionStatus, State, records_of
from praxisd.project.state import Draft, Outcome, editing, new_id
from praxisd.project.tasks import no_such_task

CLASSES: tuple[str, ...] = get_args(DecisionClass)
_LEGAL_FROM: dict[DecisionStatus, tuple[DecisionStatus, ...]] = {
    "selected": ("open",),
    "implemented": ("selected",),
    "verified": ("implemented",),
    "superseded": ("open", "selected", "implemented", "verified"),
    "abandoned": ("open", "selected", "implemented"),
}


class Target(NamedTuple):
    """A decision, as the caller last saw it."""

    root: str
    name: str
    revision: int


def create(
    root: str,
    task: str,
    kind: str,
    title: str,
    context: str,
    *,
    proposal: str | None,
    challenge: str | None,
    constraints: list[str],
    alternatives: list[str],
    scopes: list[str],
) -> tuple[Outcome, str]:
    require_choice("invalid_decision", "class", kind, CLASSES)
    require_text(
        "invalid_decision",
        title=title,
        context=context,
        user_proposal=proposal,
        praxis_challenge=challenge,
        verified_constraint=constraints,
        alternative=alternatives,
        blocked_scope=scopes,
    )
    with editing(root) as draft:
        if task not in draft.state["tasks"]:
            raise ProjectError("unknown_task", no_such_task(task))
        name = new_id("decision")
        # The first save takes a new block to revision 0.
        draft.state.setdefault("decisions", {"revision": -1, "records": {}})["records"][name] = {
            "revision": 0,
            "task_id": task,
            "class": cast(DecisionClass, kind),
            "status": "open",
            "title": title,
            "context": context,
            "user_proposal": proposal,
            "praxis_challenge": challenge,
            "verified_constraints": constraints,
            "alternatives": alternatives,
            "blocked_scopes": scopes,
            "selected_decision": None,
            "user_reasoning": None,
            "accepted_tradeoffs": [],
            "implementation_result": None,
            "verification": None,
            "later_evidence": [],
        }
        return _save(draft), name


def select(target: Target, choice: str, reasoning: str | None, tradeoffs: list[str]) -> Outcome:
    require_text(
        "invalid_decision",
        selected_decision=choice,
        user_reasoning=reasoning,
        accepted_tradeoff=tradeoffs,
    )
    with _changing(target, "selected") as (draft, record):
        record["selected_decision"] = choice
        record["user_reasoning"] = reasoning
        record["accepted_tradeoffs"] = tradeoffs
        return _save(draft, record)


def implement(target: Target, result: str) -> Outcome:
    require_text("invalid_decision", result=result)
    with _changing(target, "implemented") as (draft, record):
        record["implementation_result"] = result
        return _save(draft, record)


def verify(target: Target, result: str) -> Outcome:
    require_text("invalid_decision", result=result)
    with _changing(target, "verified") as (draft, record):
        record["verification"] = result
        return _save(draft, record)


def abandon(target: Target) -> Outcome:
    with _changing(target, "abandoned") as (draft, record):
        return _save(draft, record)


def supersede(target: Target, successor: str) -> Outcome:
    if successor == target.name:
        raise ProjectError("invalid_decision", "a decision cannot supersede itself")
    with _changing(target, "superseded") as (draft, record):
        if target.name in _succession(draft.state, successor):
            raise ProjectError(
                "invalid_decision",
                f"{successor} is itself superseded by {target.name}, so neither would stand. "
                "To go back to an old choice, record it as a new decision",
            )
        record["superseding_decision_id"] = successor
        return _save(draft, record)


def add_evidence(target: Target, texts: list[str]) -> Outcome:
    require_text("invalid_decision", evidence=texts)
    with _changing(target) as (draft, record):
        new = [text for text in dict.fromkeys(texts) if text not in record["later_evidence"]]
        record["later_evidence"] += new
        return _save(draft, record) if new else draft.outcome


def of_task(state: State | None, task: str | None) -> dict[str, Decision]:
    """Sorted by id. With no task, all of them."""
    records = sorted(records_of(state).items())
    return {name: record for name, record in records if task in (None, record["task_id"])}


def still_open(records: Mapping[str, Decision]) -> dict[str, Decision]:
    return {name: record for name, record in records.items() if record["status"] == "open"}


def blocked_scopes(records: Mapping[str, Decision]) -> list[str]:
    return sorted({s for record in still_open(records).values() for s in record["blocked_scopes"]})


def summaries(records: Mapping[str, Decision]) -> list[dict[str, object]]:
    keys = ("task_id", "class", "status", "title", "revision")
    return [{"id": name, **{key: r.get(key) for key in keys}} for name, r in records.items()]


@contextmanager
def _changing(
    target: Target, status: DecisionStatus | None = None
) -> Iterator[tuple[Draft, Decision]]:
    with editing(target.root) as draft:
        record = _find(draft.state, target.name)
        require_revision("decision_conflict", target.name, record["revision"], target.revision)
        if status:
            if record["status"] not in _LEGAL_FROM[status]:
                raise ProjectError(
                    "invalid_transition",
                    f"{target.name} is {record['status']}; only a decision that is "
                    f"{' or '.join(_LEGAL_FROM[status])} can become {status}",
                )
            record["status"] = status
        yield draft, record


def _save(draft: Draft, changed: Decision | None = None) -> Outcome:
    if changed:
        changed["revision"] += 1
    draft.state["decisions"]["revision"] += 1
    return draft.save(DECISIONS)


def _find(state: State, name: str) -> Decision:
    if name not in records_of(state):
        raise ProjectError(
            "unknown_decision",
            f"there is no decision {name!r}; `praxisctl project decision-status` lists them",
        )
    return records_of(state)[name]


def _succession(state: State, first: str) -> set[str]:
    """A decision and all that replaced it. Praxis may have stored a cycle."""
    seen: set[str] = set()
    name: str | None = first
    while name is not None and name not in seen:
        seen.add(name)
        name = _find(state, name).get("superseding_decision_id")
    return seen
