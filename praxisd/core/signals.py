"""What signals add to a pulse and to the owner's notifications."""

from collections.abc import Iterator

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.findings import Alert, Briefing, Finding, Rank
from praxisd.core.outcomes import Book
from praxisd.core.standing import Standings
from praxisd.core.state import JournalState
from praxisd.outcomes.rates import Weakness
from praxisd.reflection import health
from praxisd.text import inert, quoted

ADVICE = {
    "repetition": "Merge or delete the repeats, and add an entry only when something is new",
    "evidence": "Say what happened, with the file, commit, number or words that show it",
}
# After this, a rut that nobody has added to is no longer the agent's news.
_NEWS_DAYS = 7
_NAMED = 3
# A host may still be writing a transcript's last lines when its session ends.
_SETTLE_AFTER_SECONDS = 3
_NOTHING = Briefing()


def brief(core: Core, state: JournalState, now: Now, docs: str) -> Briefing:
    weak = core.part(Book).weak(state.root, now)

    def compose() -> Briefing:
        if not core.settings.signals.pulse:
            return _NOTHING
        return Briefing(findings=[*_ruts(core, state, now, docs), *_weakest(state, weak, docs)])

    return state.for_today(("signals", docs, *weak[:1]), now, compose)


def alerts(core: Core, state: JournalState, now: Now) -> list[Alert]:
    """The level, so that each change of it is an event. One that was always HEALTHY is no news."""

    def current() -> list[Alert]:
        _, findings, was_alarmed = core.part(Standings).of(state, now)
        where = inert(core.places.abbreviate(state.root))
        if findings:
            finding = findings[0][1]
            level = finding.level
            message = f"Reflection in {where} is at {level}: {_told(core, state, finding)}"
        else:
            level, message = "HEALTHY", f"Reflection in {where} is HEALTHY again"
        alert = Alert("reflection", f"reflection:{state.root}:{level}", message, str(state.root))
        return [alert] if findings or was_alarmed else []

    return state.for_today("signal alerts", now, current)


def sweep(core: Core, now: Now) -> None:
    """The daemon calls this every few seconds, off any hook's path."""
    core.part(Book).settle(now.time - _SETTLE_AFTER_SECONDS)
    core.part(Standings).forget_unused()


def _told(core: Core, state: JournalState, finding: health.Finding) -> str:
    named = [
        f"{quoted(item.record.title, 40)} "
        f"({inert(core.places.abbreviate(item.document.path), 300)}:{item.entry.first + 1})"
        for item in filter(None, map(state.by_id.get, finding.entries))
    ]
    return f"{finding.message}: {', '.join(named[-_NAMED:])}"


def _ruts(core: Core, state: JournalState, now: Now, docs: str) -> Iterator[Finding]:
    for latest, finding in core.part(Standings).of(state, now).findings:
        item = state.by_id.get(latest.entry)
        if item and item.days(now) <= _NEWS_DAYS:
            yield Finding(
                Rank.QUALITY,
                f"reflection:{state.root}:{latest.role}:{finding.kind}",
                f"⚠ {_told(core, state, finding)}. {ADVICE[finding.kind]}: praxisctl reflect{docs}",
            )


def _weakest(state: JournalState, weak: list[Weakness], docs: str) -> Iterator[Finding]:
    for weakness in weak[:1]:
        success = weakness.success
        lesson = f" The latest lesson: {quoted(weakness.lesson, 160)}." if weakness.lesson else ""
        yield Finding(
            Rank.QUALITY,
            f"outcomes:{state.root}:{weakness.domain}",
            f"⚠ {success.stated - success.successes} of the last {success.stated} tasks in "
            f"{quoted(weakness.domain)} did not go as intended.{lesson} "
            f"See praxisctl outcome summary{docs}",
        )
