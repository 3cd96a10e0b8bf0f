"""Tasks: pieces of work, each tied to the conversation that is doing it."""

from typing import cast, get_args

from praxisd.project.errors import ProjectError, require_choice, require_text
from praxisd.project.schema import Stage, State, Task, TaskStatus
from praxisd.project.state import Outcome, editing, new_id

STAGES: tuple[str, ...] = get_args(Stage)
STATUSES: tuple[str, ...] = get_args(TaskStatus)


def create(
    root: str, expected: int, host: str, conversation: str | None, title: str | None
) -> tuple[Outcome, str]:
    require_text("invalid_task", host=host, conversation_id=conversation, title=title)
    task = Task(host=host, stage="understanding", status="active", pending_choices=[])
    _assign(task, conversation_id=conversation, title=title)
    with editing(root) as draft:
        draft.expect(expected)
        name = new_id("task")
        draft.state["tasks"][name] = task
        return draft.save(), name


def update(
    root: str,
    expected: int,
    name: str,
    *,
    stage: str | None = None,
    status: str | None = None,
    choices: list[str] | None = None,
    title: str | None = None,
) -> Outcome:
    require_choice("invalid_task", "stage", stage, STAGES)
    require_choice("invalid_task", "status", status, STATUSES)
    require_text("invalid_task", title=title)
    if "" in (choices or ()):
        raise ProjectError("invalid_task", "--pending-choice must not be empty")
    with editing(root) as draft:
        draft.expect(expected)
        task = _find(draft.state, name)
        _assign(task, stage=stage, status=status, pending_choices=choices, title=title)
        return draft.save()


def rebind(root: str, expected: int, name: str, host: str, conversation: str | None) -> Outcome:
    """Hand a task to another conversation. Nothing but this command does."""
    require_text("invalid_task", host=host, conversation_id=conversation)
    with editing(root) as draft:
        draft.expect(expected)
        task = _find(draft.state, name)
        task.pop("conversation_id", None)
        _assign(task, host=host, conversation_id=conversation)
        return draft.save()


def pending(tasks: dict[str, Task]) -> dict[str, Task]:
    return {name: t for name, t in sorted(tasks.items()) if t["status"] != "complete"}


def summary(name: str, task: Task) -> dict[str, object]:
    keys = ("host", "stage", "status", "conversation_id", "title")
    return {"id": name, **{key: value for key, value in task.items() if key in keys}}


def _assign(task: Task, **given: object) -> None:
    task.update(cast(Task, {key: value for key, value in given.items() if value is not None}))


def _find(state: State, name: str) -> Task:
    if name not in state["tasks"]:
        raise ProjectError("invalid_task", no_such_task(name))
    return state["tasks"][name]


def no_such_task(name: str) -> str:
    return f"there is no task {name!r}; `praxisctl project show` lists them"
