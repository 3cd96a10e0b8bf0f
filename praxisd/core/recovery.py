"""What a pulse says about a project."""

import shlex
from collections.abc import Iterator
from itertools import accumulate

from praxisd.core.findings import Finding, Listener, Rank
from praxisd.journal.source import digest
from praxisd.project import decisions
from praxisd.project.errors import ProjectError
from praxisd.project.model import Stale
from praxisd.project.reader import Survey
from praxisd.project.recovery import Resolution, resolve
from praxisd.project.schema import Task
from praxisd.text import inert

KIND = "project-"
PAUSED = f"{KIND}paused"
FAILED = f"{KIND}failed"

# So many of each kind come before a journal's warnings; the rest come after the urgent ones.
_FOREMOST = 3
_TASK_LINES = 6
_LIST_CHARACTERS = 240
_TITLE_CHARACTERS = 100


def listed(items: list[str], characters: int = _LIST_CHARACTERS) -> str:
    """As many as fit, and the number of the rest."""
    fitting = sum(end <= characters for end in accumulate(len(item) + 2 for item in items)) or 1
    rest = len(items) - fitting
    return ", ".join(items[:fitting]) + (f" and {rest:,} more" if rest > 0 else "")


def cause(section: Stale) -> str:
    """Why a section is stale, on one line."""
    files = listed([f"{inert(f['path'], 120)} ({inert(f['reason'], 20)})" for f in section.files])
    if section.matches_again:
        return f"{files or 'it was marked stale'}, but the bytes match again"
    return files or "it was marked stale"


class Voice:
    def __init__(self, root: str, shown: str, listener: Listener) -> None:
        self._root = root
        self._shown = inert(shown, 160)
        self._listener = listener

    def failure(self, error: ProjectError) -> Finding:
        return self._finding(
            Rank.RECOVERY,
            "failed",
            error.code,
            f"⚠ Automatic recovery of project {self._shown} failed ({error.code}: "
            f"{inert(str(error), 300)}). Tell the user, and use the praxis skill by hand. "
            "Presume nothing restored and nothing approved. Do not reset the state.",
        )

    def paused(self) -> Finding:
        text = (
            f"Praxis is paused in project {self._shown}. Tutoring waits until the user "
            "explicitly resumes it."
        )
        return self._finding(Rank.RECOVERY, "paused", "", text)

    def recovery(self, survey: Survey) -> Iterator[Finding]:
        host, session = self._listener.host, self._listener.session
        resolution = resolve(survey.state, host, session)
        lines = [
            f"Praxis is enabled in project {self._shown}.",
            "Load the Tutor skill, `praxis`, before software work here.",
            f"This conversation: --host {host} --conversation-id "
            + inert(shlex.quote(session), 200),
        ]
        if host == "codex":
            lines[1] += (
                " Load it before you propose or edit. A preference is not a design selection. "
                "Important choices go to the user; delegated routine work needs no new consent."
            )
        for number, line in enumerate(lines):
            yield self._finding(Rank.RECOVERY, "enabled", str(number), line)
        yield from self._tasks(resolution)
        yield from self.stale(survey)
        yield from self._decisions(resolution)
        for name in survey.unknown:
            yield self._item(Rank.PROJECT_DETAIL, "Unknown project sections", name)
        closing = "Recovery approves nothing. The praxis skill says how to go on."
        yield self._finding(Rank.CLOSING, "closing", "", closing)

    def stale(self, survey: Survey) -> Iterator[Finding]:
        for section in survey.stale:
            yield self._item(Rank.RECOVERY, "Stale project sections", section.id, section.revision)
        differing_first = sorted(survey.stale, key=lambda section: section.matches_again)
        for number, section in enumerate(differing_first):
            text = (
                f"⚠ Stale section {inert(section.id, 80)}: {cause(section)}. Check it before you "
                f"rely on it, and refresh it (revision {section.revision}): "
                "praxisctl project map-upsert"
            )
            yield self._finding(_rank(number), "stale", digest(text.encode()), text)

    def _tasks(self, resolution: Resolution) -> Iterator[Finding]:
        described = [_task(name, task) for name, task in resolution.tasks.items()]
        match resolution.kind:
            case "none":
                lines = []
            case "exact":
                lines = [f"Recovered task: {described[0]}"]
            case "candidate":
                lines = [
                    f"Recoverable task candidate: {described[0]}",
                    "Do not adopt it unless the user chooses it: praxisctl project task-rebind",
                ]
            case _:
                lines = [
                    f"{len(described):,} tasks are pending. Ask the user which, if any, to resume:",
                    *(f"- {task}" for task in described),
                ]
        # The lines make sense only together, so a change in one repeats them all.
        whole = digest("\n".join(lines).encode())
        for number, line in enumerate(lines[:_TASK_LINES]):
            yield self._finding(Rank.RECOVERY, "task", f"{whole}:{number}", line)
        if rest := len(lines[_TASK_LINES:]):
            line = f"- and {rest:,} more: praxisctl project show"
            yield self._finding(Rank.RECOVERY, "task", whole, line)

    def _decisions(self, resolution: Resolution) -> Iterator[Finding]:
        waiting = decisions.still_open(resolution.decisions)
        for number, (name, record) in enumerate(waiting.items()):
            title = inert(record["title"], _TITLE_CHARACTERS)
            text = f"Open decision: {inert(name, 80)} — {title} [class={record['class']}]"
            yield self._finding(_rank(number), "open", name, text)
        for scope in decisions.blocked_scopes(waiting):
            yield self._item(Rank.PROJECT, "Blocked scopes", scope)
        for name, record in resolution.decisions.items():
            if name not in waiting:
                text = f"Decision {inert(name, 80)} is now {record['status']}."
                settled = self._finding(Rank.PROJECT_DETAIL, "settled", name, text)
                yield settled._replace(corrects=self._key("open", name))

    def _item(self, rank: Rank, label: str, item: str, version: int = 0) -> Finding:
        text = inert(item, 80)
        return Finding(rank, self._key("list", f"{label}:{text}:{version}"), text, label=label)

    def _finding(self, rank: Rank, kind: str, which: str, text: str) -> Finding:
        return Finding(rank, self._key(kind, which), text)

    def _key(self, kind: str, which: str) -> str:
        return f"{KIND}{kind}:{self._root!a}:{which}"


def _rank(number: int) -> Rank:
    return Rank.PROJECT if number < _FOREMOST else Rank.PROJECT_DETAIL


def _task(name: str, task: Task) -> str:
    title = inert(task.get("title", "(untitled)"), _TITLE_CHARACTERS)
    return f"{inert(name, 80)} — {title} [stage={task['stage']}, status={task['status']}]"
