"""`project show`: a project at a glance."""

from collections import Counter
from collections.abc import Iterator

from praxisd.commands.call import Call
from praxisd.core.projects import Overview, overview
from praxisd.core.recovery import cause
from praxisd.project import decisions, tasks
from praxisd.text import counted, one_line


def report(call: Call, root: str) -> dict[str, object]:
    found = overview(call.core, root)
    waiting = decisions.still_open(found.decisions) if found else {}
    return {
        "active": bool(found and found.enabled),
        "revision": found.revision if found else None,
        "tasks": [tasks.summary(*task) for task in found.pending.items()] if found else [],
        "open_decisions": decisions.summaries(waiting),
        "blocked_scopes": decisions.blocked_scopes(waiting),
        "stale_evidence": [section._asdict() for section in found.stale] if found else [],
    }


def lines(call: Call, root: str) -> list[str]:
    found = overview(call.core, root)
    if found is None:
        return [f"{call.shown(root)} is not enabled. `praxisctl project enable` begins there."]
    switch = "enabled" if found.enabled else "paused; `praxisctl project enable` resumes it"
    title = call.paint(f"Project {call.shown(root)}", bold=True)
    parts = {
        "Tasks": _tasks(call, found),
        "Open decisions": _decisions(call, found),
        "Stale sections": _stale(call, found),
    }
    text = [f"{title} ({switch}, revision {found.revision})"]
    for heading, part in parts.items():
        text += ["", call.paint(heading, bold=True), *(f"  {line}" for line in [*part] or ["none"])]
    return [*text, "", call.paint(_totals(found), "dim")]


def _tasks(call: Call, found: Overview) -> Iterator[str]:
    for name, task in found.pending.items():
        stage = task["stage"].replace("_", " ")
        blocked = task["status"] == "blocked" != task["stage"]
        progress = f"{stage}, {call.paint('blocked', 'red')}" if blocked else stage
        yield f"{one_line(task.get('title', '(untitled)'))}: {progress}"
        where = one_line(f"{task['host']} {task.get('conversation_id', '')}")
        yield call.paint(f"  {name}, in {where}", "dim")
        yield from (f"  To choose: {one_line(choice)}" for choice in task["pending_choices"])


def _decisions(call: Call, found: Overview) -> Iterator[str]:
    for name, record in decisions.still_open(found.decisions).items():
        yield f"{call.paint(one_line(record['title']), 'yellow')}: {one_line(record['context'])}"
        task = found.tasks[record["task_id"]].get("title", record["task_id"])
        yield call.paint(f"  {name}, {record['class']}, for {one_line(task)}", "dim")
        if record["blocked_scopes"]:
            yield f"  Blocks: {one_line(', '.join(record['blocked_scopes']), 400)}"


def _stale(call: Call, found: Overview) -> Iterator[str]:
    for section in found.stale:
        yield f"{call.paint(one_line(section.title), 'red')}: {cause(section)}"
        yield call.paint(f"  {section.id}, revision {section.revision}", "dim")
    if found.stale:
        yield "Check each against the code, then refresh it with `praxisctl project map-upsert`."


def _totals(found: Overview) -> str:
    stale = {section.id for section in found.stale}
    statuses: dict[str, list[str]] = {
        "task": [task["status"] for task in found.tasks.values()],
        "decision": [record["status"] for record in found.decisions.values()],
        "section": [
            "stale" if name in stale else s["status"] for name, s in found.sections.items()
        ],
    }
    return "\n".join(
        counted(len(each), noun)
        + (": " if each else "")
        + ", ".join(f"{count} {status}" for status, count in sorted(Counter(each).items()))
        for noun, each in statuses.items()
    )
