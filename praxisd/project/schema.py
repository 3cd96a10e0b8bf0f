"""What `state.json` may hold.

The state stays the plain data that was read, so keys that we do not know survive a write.
"""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Literal, NotRequired, TypeAlias, TypedDict, cast

import msgspec
from msgspec import Meta

from praxisd.project.errors import Code, ProjectError

FORMAT = 1
SECTION_ID = "[a-z0-9][a-z0-9-]*"

Text: TypeAlias = Annotated[str, Meta(pattern=r"\S")]
Filled: TypeAlias = Annotated[str, Meta(min_length=1)]
Revision: TypeAlias = Annotated[int, Meta(ge=0)]
Stage: TypeAlias = Literal[
    "understanding",
    "design",
    "awaiting_decision",
    "implementation",
    "verification",
    "complete",
    "blocked",
]
TaskStatus: TypeAlias = Literal["active", "blocked", "complete"]
DecisionClass: TypeAlias = Literal["engineering", "architectural"]
DecisionStatus: TypeAlias = Literal[
    "open", "selected", "implemented", "verified", "superseded", "abandoned"
]


class Task(TypedDict):
    host: Text
    stage: Stage
    status: TaskStatus
    pending_choices: list[Filled]
    conversation_id: NotRequired[Text]
    title: NotRequired[Text]


_Classed = TypedDict("_Classed", {"class": DecisionClass})


class Decision(_Classed):
    revision: Revision
    task_id: str
    status: DecisionStatus
    title: Text
    context: Text
    user_proposal: Text | None
    praxis_challenge: Text | None
    selected_decision: Text | None
    user_reasoning: Text | None
    implementation_result: Text | None
    verification: Text | None
    verified_constraints: list[Text]
    alternatives: list[Text]
    accepted_tradeoffs: list[Text]
    blocked_scopes: list[Text]
    later_evidence: list[Text]
    superseding_decision_id: NotRequired[str | None]


class Evidence(TypedDict):
    path: Filled
    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class StaleReason(TypedDict):
    path: Filled
    reason: Filled


class Section(TypedDict):
    title: Text
    content: Text
    revision: Revision
    status: Literal["verified", "unknown", "stale"]
    evidence: list[Evidence]
    stale_reasons: list[StaleReason]


class Decisions(TypedDict):
    revision: Revision
    records: dict[str, Decision]


class Model(TypedDict):
    revision: Revision
    sections: dict[str, Section]


class State(TypedDict):
    format_version: int
    revision: Revision
    enabled: bool
    tasks: dict[str, Task]
    decisions: NotRequired[Decisions]
    project_model: NotRequired[Any]  # read it with `model_of`


# How many of selection, implementation and verification a decision has in each status.
_STEPS_TAKEN = {"open": 0, "selected": 1, "implemented": 2, "verified": 3}


def checked(data: object) -> State:
    """Everything but the model, whose faults must not stop work on tasks and decisions."""
    version = data.get("format_version") if isinstance(data, dict) else None
    if type(version) is int and version != FORMAT:
        raise ProjectError(
            "unsupported_format", f"state.json is in format {version}; only {FORMAT} is known"
        )
    state = cast(State, data)
    _check_shape("invalid_state", data, State)
    _check_ids("invalid_state", state["tasks"], "task_[0-9a-f]+")
    records = records_of(state)
    _check_ids("invalid_state", records, "decision_[0-9a-f]+")
    for name, record in records.items():
        if fault := _decision_fault(state, name, record):
            raise ProjectError("invalid_state", f"in state.json, {name} {fault}")
    return state


def records_of(state: State | None) -> dict[str, Decision]:
    return state["decisions"]["records"] if state and "decisions" in state else {}


def model_of(state: State | None) -> Model | None:
    if state is None or "project_model" not in state:
        return None
    model: Model = state["project_model"]
    _check_shape("invalid_project_model", model, Model, " project_model")
    _check_ids("invalid_project_model", model["sections"], SECTION_ID)
    for name, section in model["sections"].items():
        if fault := _section_fault(section):
            raise ProjectError("invalid_project_model", f"in state.json, section {name} {fault}")
    return model


def _check_shape(code: Code, data: object, shape: type, part: str = "") -> None:
    try:
        msgspec.convert(data, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ProjectError(code, f"state.json has an invalid{part or ' value'}: {error}") from None


def _check_ids(code: Code, records: Mapping[str, object], pattern: str) -> None:
    for name in records:
        if not re.fullmatch(pattern, name):
            raise ProjectError(code, f"in state.json, the id {name!r} does not match {pattern}")


def _decision_fault(state: State, name: str, record: Decision) -> str:
    status, successor = record["status"], record.get("superseding_decision_id")
    steps = (record["selected_decision"], record["implementation_result"], record["verification"])
    taken = sum(map(bool, steps))
    if record["task_id"] not in state["tasks"]:
        return "belongs to a task that does not exist"
    if not all(steps[:taken]) or taken != _STEPS_TAKEN.get(status, taken):
        return f"is {status}, which its selection, implementation and verification do not fit"
    if not taken and (record["user_reasoning"] or record["accepted_tradeoffs"]):
        return "has reasoning or tradeoffs but no selection"
    if status != "superseded":
        return "" if successor is None else "has a replacement but is not superseded"
    if successor == name or successor not in records_of(state):
        return "is not superseded by another decision that exists"
    return ""


def _section_fault(section: Section) -> str:
    status, evidence = section["status"], section["evidence"]
    reasons = [(reason["path"], reason["reason"]) for reason in section["stale_reasons"]]
    if status == ("unknown" if evidence else "verified"):
        return f"is {status} but has {'' if evidence else 'no '}evidence"
    if any(one["path"] >= following["path"] for one, following in pairwise(evidence)):
        return "has evidence that is repeated or not sorted by path"
    if reasons and status != "stale":
        return "has stale reasons but is not stale"
    return "" if reasons == sorted(reasons) else "has stale reasons that are not sorted"
