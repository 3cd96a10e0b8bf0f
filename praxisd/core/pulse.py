"""Composes a pulse, and keeps track of what each context has heard."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from operator import attrgetter
from zlib import crc32

from praxisd.clock import Now
from praxisd.core import briefing, intents, projects, sessions, signals, upkeep
from praxisd.core.briefing import docs_argument
from praxisd.core.core import Core
from praxisd.core.findings import Briefing, Finding, Listener, Rank
from praxisd.core.recovery import listed
from praxisd.core.state import JournalState
from praxisd.errors import SettingsError
from praxisd.files import locked
from praxisd.text import inert

MAX_CHARACTERS = 3000
STATE_HEADER = "[PRAXIS — Pipeline State]"
NEWS_HEADER = "[PRAXIS — News]"
FOOTER = "[END PRAXIS]"
_DELIVERY_LOCKS = 32
_KEPT_FOR_RECOVERY = 2000

# Each has `brief(core, state, now, docs)`. `docs` is the argument that names the journal to a
# command, where a pulse covers several.
SUBJECTS = (briefing, upkeep, intents, signals)


def briefings_of(core: Core, states: list[JournalState], now: Now) -> list[Briefing]:
    named = sum(bool(state.present) for state in states) > 1
    briefings: list[Briefing] = []
    for state in states:
        docs = docs_argument(state.root, core.places) if named else ""
        briefings += (subject.brief(core, state, now, docs) for subject in SUBJECTS)
    return briefings


def full_pulse(briefings: list[Briefing], without: Iterable[str] = ()) -> str:
    overview = [line for part in briefings for line in part.overview]
    lists = [part.findings for part in briefings]
    if unwanted := set(without):
        lists = [[finding for finding in found if finding.key not in unwanted] for found in lists]
    return _render(STATE_HEADER, overview, lists)


def tell(
    core: Core,
    listener: Listener,
    find_states: Callable[[], list[JournalState]],
    now: Now,
    deliver: Callable[[str], bool],
) -> None:
    """Give a context its first pulse, or else its news, or else nothing.

    `deliver` says whether the text arrived. Until it has, it is still news.
    """
    try:
        states = find_states()
        briefings = briefings_of(core, states, now)
    except SettingsError as error:
        text = f"⚠ praxisd checks nothing until its settings are fixed: {inert(str(error), 400)}"
        states, briefings = [], [Briefing(findings=[Finding(Rank.BROKEN, "settings", text)])]
    project = projects.brief(core, listener, now)
    sessions.attend(core, listener, states, now)
    arrived = _tell_news(core, listener, [*briefings, project], now, deliver)
    projects.note_hook(listener, project, arrived, now)


def _tell_news(
    core: Core,
    listener: Listener,
    briefings: list[Briefing],
    now: Now,
    deliver: Callable[[str], bool],
) -> bool | None:
    """Whether the text arrived, or None if there was none."""
    store, session = core.sessions, listener.session
    digest = "".join(part.digest for part in briefings)
    if store.told_digest(session, listener.agent) == digest:
        return None
    with _one_at_a_time(core, session):
        told = store.told(session, listener.agent)
        if told is None and listener.agent:
            told = store.told(session, "") or set()
        findings = [finding for part in briefings for finding in part.findings]
        once = [finding.key for finding in findings if finding.once]
        heard = store.mentioned(once) if once else set()
        heard |= {f.key for f in findings if f.corrects and f.corrects not in (told or ())}
        if told is None:
            text = full_pulse([*briefings, damage_briefing(core)], without=heard)
        else:
            heard |= told | {key.replace("hard:", "soft:", 1) for key in told}
            news = [[f for f in part.findings if f.key not in heard] for part in briefings]
            text = _render(NEWS_HEADER, [], news)
        arrived = deliver(text) if text else None
        if arrived is not False:
            keys = [finding.key for finding in findings]
            spent = [f.key for f in findings if f.once and f.text in text and not listener.agent]
            store.record_told(session, listener.agent, digest, keys, spent, now.time)
        return arrived


def damage_briefing(core: Core) -> Briefing:
    return Briefing(
        findings=[
            Finding(
                Rank.BROKEN,
                "damage",
                f"⚠ praxisd's database was damaged, so entry history began again. Documents are "
                f"untouched. It was kept as {inert(core.places.abbreviate(path))}; delete that "
                "to end this notice",
            )
            for path in core.database.damaged_files()[-1:]
        ]
    )


def _one_at_a_time(core: Core, session: str) -> AbstractContextManager[object]:
    """Two hooks for one event, in any processes, must not both deliver."""
    if core.database.unwritable:
        return nullcontext()
    folder = core.places.state / "locks"
    folder.mkdir(exist_ok=True)
    return locked(folder / f"delivery-{crc32(session.encode()) % _DELIVERY_LOCKS}")


def _render(header: str, overview: list[str], findings: list[list[Finding]]) -> str:
    left = sum(map(len, findings))
    if not overview and not left:
        return ""
    closing = [found[-1] for found in findings if found and found[-1].rank is Rank.CLOSING]
    ending = [f"  {finding.text}" for finding in closing]
    left -= len(closing)
    omission = "  … and {:,} more: praxisctl status"
    if any(found and projects.is_about_project(found[-1]) for found in findings):
        omission += ", praxisctl project show"
    room = MAX_CHARACTERS - len(header + FOOTER + omission + "\n".join(ending)) - 16
    lines = []
    # However many documents there are, warnings keep at least half of the room.
    for number, line in enumerate(overview):
        if room - len(line) - 3 < (_KEPT_FOR_RECOVERY if closing else MAX_CHARACTERS // 2):
            left += len(overview) - number
            break
        lines.append(f"  {line}")
        room -= len(line) + 3
    for line, count in _lines(heapq.merge(*findings, key=attrgetter("rank"))):
        room -= len(line) + 3
        if room < 0:
            break
        lines.append(f"  {line}")
        left -= count
    return "\n".join([header, *lines, *([omission.format(left)] if left else []), *ending, FOOTER])


def _lines(findings: Iterable[Finding]) -> Iterator[tuple[str, int]]:
    """Each line, and how many findings it stands for."""
    for label, neighbours in groupby(findings, attrgetter("label")):
        if label:
            items = [finding.text for finding in neighbours]
            yield f"{label}: {listed(items)}", len(items)
        else:
            yield from ((f.text, 1) for f in neighbours if f.rank is not Rank.CLOSING)
