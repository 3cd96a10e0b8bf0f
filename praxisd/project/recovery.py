"""Which task a conversation was on. Finding that out adopts nothing and decides nothing."""

from typing import Literal, NamedTuple

from praxisd.project import decisions, tasks
from praxisd.project.reader import Survey
from praxisd.project.schema import Decision, State, Task


class Resolution(NamedTuple):
    kind: Literal["exact", "exact_ambiguous", "candidate", "candidate_ambiguous", "none"]
    tasks: dict[str, Task]
    decisions: dict[str, Decision]  # those of the task, if there is just one


def resolve(state: State | None, host: str, conversation: str | None) -> Resolution:
    pending = tasks.pending(state["tasks"]) if state and state["enabled"] else {}
    own = {
        name: task
        for name, task in pending.items()
        if conversation
        and (task["host"].casefold(), task.get("conversation_id"))
        == (host.casefold(), conversation)
    }
    found = own or pending
    if len(found) == 1:
        (name,) = found
        return Resolution("exact" if own else "candidate", found, decisions.of_task(state, name))
    if found:
        return Resolution("exact_ambiguous" if own else "candidate_ambiguous", found, {})
    return Resolution("none", {}, {})


def snapshot(survey: Survey | None, host: str, conversation: str | None) -> dict[str, object]:
    state = survey.state if survey else None
    kind, found, records = resolve(state, host, conversation)
    summaries = [tasks.summary(name, task) for name, task in found.items()]
    return {
        "initialized": state is not None,
        "enabled": bool(state and state["enabled"]),
        "revision": state["revision"] if state else None,
        "task_resolution": {
            "kind": kind,
            "task": summaries[0] if len(summaries) == 1 else None,
            "candidates": summaries if len(summaries) > 1 else [],
        },
        "open_decisions": decisions.summaries(decisions.still_open(records)),
        "blocked_scopes": decisions.blocked_scopes(records),
        "project_model": {
            "stale_sections": [section.id for section in survey.stale] if survey else [],
            "unknown_sections": survey.unknown if survey else [],
        },
    }
