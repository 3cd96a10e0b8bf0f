"""The page's sections on reflection and outcomes."""

from praxisd.clock import Now
from praxisd.core.signals import ADVICE
from praxisd.core.state import JournalState
from praxisd.outcomes.rates import Rate
from praxisd.outcomes.summary import Group, Summary, confidence_in_words, cost_in_words
from praxisd.reflection.health import Finding, Health, in_words
from praxisd.reflection.signals import DESCRIPTIONS, Signal, ceiling, shown
from praxisd.report import charts
from praxisd.report.markup import Child, Markup, card, nothing, section, table, tag, theirs
from praxisd.report.pipeline import place_of
from praxisd.text import counted

LEVEL_STYLES = {"HEALTHY": "good", "WATCH": "warn", "CONCERN": "bad", "ALERT": "bad", None: "plain"}
_RESULT_STYLES = {"failed": "bad", "partial": "warn", "surprising": "plain"}
_MOST_GROUPS = 12


def reflection(state: JournalState, health: Health) -> Markup:
    return section(
        "Reflection",
        f"{in_words(health)}. Each is scored against its writer's own past.",
        (_finding(state, finding) for finding in health.findings),
        tag("div.grid", (_signal(name, signal) for name, signal in health.signals.items())),
    )


def _finding(state: JournalState, finding: Finding) -> Markup:
    items = filter(None, map(state.by_id.get, finding.entries))
    rows = ([theirs(i.record.title), place_of(i), tag("code", i.record.id)] for i in items)
    return card(
        [finding.message, tag(f"span.badge.{LEVEL_STYLES[finding.level]}", finding.level)],
        table(["Entry", "Where", "Id"], rows),
        tag("p.note", f"{ADVICE[finding.kind]}."),
    )


def _signal(name: str, signal: Signal) -> Markup:
    title, meaning = DESCRIPTIONS[name]
    if signal.value is None:
        return card(title, tag("p.note", "Too little to measure."))
    top, reading = ceiling(name, signal), f"{shown(name, signal.value)} {meaning}"
    span = ("day", "days") if name == "thought_lifecycle" else ("entry", "entries")
    return card(
        [title, tag("span.figure", signal.trend)],
        tag("p.note", reading),
        charts.line_chart(
            f"{title}: {reading}",
            signal.history,
            top,
            top_label=shown(name, top),
            ends=(f"{counted(len(signal.history) - 1, *span)} ago", "now"),
        ),
    )


def outcomes(summary: Summary, now: Now) -> Markup:
    about = "The dot is the share that succeeded, and the bar is where the true rate likely lies."
    if summary.cost.tokens:
        about += f" Together they took {cost_in_words(summary.cost)}."
    if summary.unstated_sessions:
        sessions = counted(summary.unstated_sessions, "session")
        about += f" {sessions} stated no result ({cost_in_words(summary.unstated_cost)})."
    if not summary.count:
        return section("Outcomes", about, nothing("None yet: praxisctl outcome record adds one."))
    weak = {weakness.domain for weakness in summary.weak}
    setbacks = [
        [
            tag("time", str(now.day_at(outcome.time))),
            tag(f"span.badge.{_RESULT_STYLES[outcome.result]}", outcome.result),
            [theirs(outcome.intended, 300), tag("p.note", theirs(outcome.happened, 300))],
            theirs(outcome.lesson, 400),
        ]
        for outcome in summary.failures
    ]
    cards = [_groups("Domain", summary.domains, weak), _groups("Type", summary.types, set())]
    if confidence := summary.confidence:
        bands = (
            [f"{b.expected:.0%}", charts.interval(b.success, b.expected), _successes(b.success)]
            for b in confidence.bands
        )
        headings = ["Expected", "Success, with a tick at what was expected", "Succeeded"]
        cards.append(card(confidence_in_words(confidence), table(headings, bands)))
    if setbacks:
        cards.append(card("Recent setbacks", table(["Day", "Result", "Task", "Lesson"], setbacks)))
    return section("Outcomes", about, cards)


def _groups(kind: str, groups: list[Group], weak: set[str]) -> Markup:
    def row(group: Group) -> list[Child]:
        mark = tag("span.badge.bad", "weak") if group.name in weak else None
        return [
            [theirs(group.name or "(none)"), " ", mark],
            charts.interval(group.success),
            _successes(group.success),
            cost_in_words(group.usual_cost) if group.usual_cost else "–",
        ]

    shown = [g for n, g in enumerate(groups) if n < _MOST_GROUPS or g.name in weak]
    more = len(groups) - len(shown)
    return card(
        f"By {kind.lower()}",
        table([kind, "Success, 0 to 100%", "Succeeded", "Usual cost"], map(row, shown)),
        tag("p.note", f"And {more:,} more, with fewer outcomes.") if more else None,
    )


def _successes(success: Rate) -> str:
    return f"{success.successes:,} of {success.stated:,}" if success.stated else "none stated"
