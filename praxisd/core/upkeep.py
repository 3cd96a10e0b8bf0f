"""What praxisd does for a journal by itself, and what it says about losses and archiving."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.findings import Alert, Briefing, Finding, Rank
from praxisd.core.losses import lost
from praxisd.core.state import JournalState
from praxisd.errors import PraxisError
from praxisd.journal.ledger import Record
from praxisd.store import forgetting
from praxisd.store.operations import ArchiveRun
from praxisd.store.sessions import MANUAL, Session
from praxisd.text import counted, inert, quoted

_NOTHING = Briefing()
_NAMED_TITLES = 3
_RECENT_SECONDS = 24 * 3600


def brief(core: Core, state: JournalState, now: Now, docs: str) -> Briefing:
    records = lost(core, state, now)
    if not (records or state.gone):
        return _NOTHING
    runs = core.journal(state.root).operations.runs(untold=True)

    def compose() -> Briefing:
        findings = []
        for group in _by_write(records):
            which = group[0].id if len(group) == 1 else f"--all{docs}"
            text = (
                f"⚠ LOST: {_loss(core, group)}. Put back: praxisctl restore {which}. "
                f"If it was meant: praxisctl dismiss {which}"
            )
            if not os.path.exists(group[0].path):
                text += f". If the file was renamed: praxisctl track FILE --as {group[0].role}"
            findings.append(Finding(Rank.LOSS, _key(group[0]), text))
        for number, run in runs:
            text = (
                f"Archived between sessions: {_run(core, state, run)}. "
                f"To undo: praxisctl archive --undo{docs}"
            )
            findings.append(Finding(Rank.DUE, f"archived:{state.root}:{number}", text, once=True))
        return Briefing(findings=findings)

    return state.for_today(("upkeep", docs, len(records), len(runs)), now, compose)


def alerts(core: Core, state: JournalState, now: Now) -> list[Alert]:
    root = str(state.root)
    losses = [
        Alert("lost", _key(group[0]), f"{_loss(core, group)}. See praxisctl lost", root)
        for group in _by_write(lost(core, state, now))
    ]
    runs = core.journal(state.root).operations.runs(since=now.time - _RECENT_SECONDS)
    return losses + [
        Alert("archived", f"archived:{root}:{number}", f"Archived {_run(core, state, run)}", root)
        for number, run in runs
    ]


def after_session(core: Core, root: Path, ended: Session, now: Now) -> None:
    """If no other session is open, archive what the settings allow, and drop old history."""
    journal = core.journal(root)
    journal.operations.mark_told(before=ended.started)
    if core.database.unwritable:
        return
    with journal.exclusive():
        if any(session.host != MANUAL for session in core.sessions.open(str(root))):
            return
        state = core.refresh(root, now, asked=False)
        if any(found.document.auto_archive for found in state.present):
            # The documents are as they were, and the pulse goes on warning of their limits.
            with suppress(PraxisError, OSError):
                _archive(core, state, ended, now)
    _prune(core, root, now)


def sweep(core: Core, now: Now) -> None:
    for journal in core.loaded():
        _prune(core, journal.root, now)


class _Pruned(dict[Path, float]):
    """When this process last dropped each journal's old history."""

    def __init__(self, _: Core) -> None:
        super().__init__()


def _prune(core: Core, root: Path, now: Now) -> None:
    pruned, journal = core.part(_Pruned), core.journal(root)
    if abs(now.time - pruned.get(root, 0)) > _RECENT_SECONDS:
        pruned[root] = now.time
        with journal.exclusive():
            core.refresh(root, now, asked=False)
            before = now.time - core.settings.history_days * 24 * 3600
            forgetting.prune(core.database, str(root), journal.ledger, before)


def _archive(core: Core, state: JournalState, ended: Session, now: Now) -> None:
    from praxisd.core import archiving
    from praxisd.core.editing import Desk

    # The agent must have had a whole session in which to act on the warning.
    sessions = (session for session, _ in core.sessions.latest(str(state.root), 20))
    earlier = next((s for s in sessions if s.id != ended.id and s.host != MANUAL), None)
    warned = core.sessions.told(earlier.id, "") if earlier else None
    if moves := archiving.plan(state, now, warned or ()).moves:
        desk = Desk(core, state.root, now)
        if desk.state.revision == state.revision:
            archiving.carry_out(desk, moves, automatic=True)


def _key(record: Record) -> str:
    return f"lost:{record.frame}" if record.gone else f"lost:{record.path}:cut"


def _by_write(records: list[Record]) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[_key(record)].append(record)
    return list(groups.values())


def _titles(titles: list[str]) -> str:
    more = len(titles) - _NAMED_TITLES
    named = ", ".join(quoted(title, 50) for title in titles[:_NAMED_TITLES])
    return f"{named} and {more:,} more" if more > 0 else named


def _loss(core: Core, records: list[Record]) -> str:
    where = inert(core.places.abbreviate(records[0].path), 300)
    titles = _titles([record.title for record in records])
    if records[0].is_loose_text:
        return f"the text of {where} vanished"
    what = "vanished from" if records[0].gone else "cut short in"
    return f"{counted(len(records), 'entry', 'entries')} {what} {where} ({titles})"


def _run(core: Core, state: JournalState, run: ArchiveRun) -> str:
    titles = state.for_today("gone titles", Now(0), lambda: {r.id: r.title for r in state.gone})
    parts = []
    for file in run.files:
        source, archive = (
            inert(core.places.abbreviate(p), 300) for p in (file.document, file.path)
        )
        named = _titles([titles[key] for key in file.ids if key in titles])
        parts.append(
            f"{counted(len(file.ids), 'entry', 'entries')} from {source} to {archive} ({named})"
        )
    return "; ".join(parts)[:1200]
