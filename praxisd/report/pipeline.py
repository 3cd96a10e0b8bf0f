"""The page's sections on the pipeline: flow, waiting and limits."""

import os
from collections import Counter
from collections.abc import Sequence
from statistics import median

from praxisd.clock import Now
from praxisd.core.state import DocumentState, Item, JournalState
from praxisd.journal.roles import ROLES, RoleName
from praxisd.outcomes.stays import Occupancy, Stay
from praxisd.report import charts
from praxisd.report.markup import Child, Markup, card, nothing, section, table, tag, theirs
from praxisd.text import counted, one_line

_DAY = 24 * 3600
_HISTORY_DAYS = 180
_SAMPLES = 120
_LONGEST_SHOWN = 8
_STALE = tag("span.badge.warn", "stale")
_FATES = {
    "waiting": "still there",
    "moved": "moved to another stage",
    "graduated": "graduated",
    "closed": "closed",
    "archived": "archived",
    "removed": "deleted",
}


def staged(state: JournalState) -> list[DocumentState]:
    """The documents that ideas pass through, from the first stage to the last."""
    documents = (d for d in state.present if d.document.role not in ("log", "self"))
    return sorted(documents, key=lambda document: ROLES[document.document.role].stage)


def place_of(item: Item) -> Markup:
    name = one_line(os.path.basename(item.document.path), 40)
    return tag("code", theirs(f"{name}:{item.entry.first + 1}"))


def flow(state: JournalState, stays: Sequence[Stay]) -> Markup:
    role_at = {document.document.path: document.document.role for document in staged(state)}
    fates: dict[RoleName, Counter[str]] = {role: Counter() for role in role_at.values()}
    roles = list(fates)
    moves: Counter[tuple[int, int]] = Counter()
    for stay in stays:
        role, target = role_at.get(stay.path), role_at.get(stay.next_path)
        if role and role != target:
            fates[role][stay.exit or "waiting"] += 1
            if target:
                moves[roles.index(role), roles.index(target)] += 1
    about = "What became of every entry that reached each stage. Arrows are moves between stages."
    if not any(fates.values()):
        return section("Flow", about, nothing("No entries yet."))
    stages = [
        charts.Stage(role.title(), {fate: seen[fate] for fate in _FATES if seen[fate]})
        for role, seen in fates.items()
    ]
    used = (fate for fate in _FATES if any(seen[fate] for seen in fates.values()))
    legend = tag("ul.legend", (tag("li", tag(f"span.{fate}"), _FATES[fate]) for fate in used))
    return section("Flow", about, tag("div.card", charts.flow_chart(stages, moves), legend))


def waiting(state: JournalState, stays: Sequence[Stay], now: Now) -> Markup:
    about = "How long each live entry has gone untouched. The dashed line is where it turns stale."
    live = {d: [item for item in d.items if not item.entry.closed] for d in staged(state)}
    items = sorted((i for found in live.values() for i in found), key=lambda i: -i.days(now))
    if not items:
        return section("Waiting", about, nothing("Nothing is waiting."))
    longest = items[0].days(now)

    def row(document: DocumentState) -> list[Child]:
        days = [item.days(now) for item in live[document]]
        finished = [
            (stay.end - stay.start) / _DAY
            for stay in stays
            if stay.path == document.document.path and stay.arrived
            if stay.end is not None and stay.end > stay.start
        ]
        return [
            theirs(os.path.basename(document.document.path)),
            "unsure" if document.doubt else f"{len(days):,}",
            charts.age_strip(Counter(days), longest, document.document.limits.stale_days),
            _days(median(days)) if days else "–",
            _days(median(finished)) if finished else "–",
        ]

    scale = f"Untouched, 0 to {counted(longest, 'day')}"
    stages = table(
        ["Document", "Live", scale, "Median", "Usual stay before leaving"], map(row, live)
    )
    # Rules and lessons are meant to stay, so only what can turn stale is listed by name.
    ageing = [item for item in items if item.document.limits.stale_days][:_LONGEST_SHOWN]
    oldest = (
        [
            theirs(item.record.title),
            place_of(item),
            tag("time", _days(item.days(now)), " ", _STALE if item.is_stale(now) else None),
            tag("code", item.record.id),
        ]
        for item in ageing
    )
    named = card("Waiting longest", table(["Entry", "Where", "Untouched", "Id"], oldest))
    return section("Waiting", about, tag("div.card", stages), named if ageing else None)


def limits(state: JournalState, stays: Sequence[Stay], now: Now) -> Markup:
    first = min((stay.start for stay in stays), default=now.time)
    began = max(first, now.time - _HISTORY_DAYS * _DAY)
    times = [began + (now.time - began) * n / _SAMPLES for n in range(_SAMPLES)]

    def chart(state: DocumentState) -> Markup:
        name, bounds = os.path.basename(state.document.path), state.document.limits
        if state.doubt:
            return card(theirs(name), tag("p.note", "Not counted: ", theirs(state.doubt, 400)))
        counts = [*map(Occupancy(stays, state.document.path).at, times), state.live]
        rules = [
            charts.Rule(limit, f"{kind} {limit}", style)
            for kind, limit, style in (("soft", bounds.soft, "warn"), ("hard", bounds.hard, "bad"))
            if limit
        ]
        top = int(max(*counts, bounds.soft, bounds.hard) * 1.15) + 1
        style = {"": "", "soft": ".warn", "hard": ".bad"}[state.pressure]
        return card(
            [theirs(name), tag(f"span.figure{style}", f"{state.live:,} live")],
            charts.line_chart(
                f"Live entries over time: {counts[0]} at first, {state.live} now",
                counts,
                top,
                top_label=str(top),
                ends=(str(now.day_at(began)), str(now.today)),
                rules=rules,
                stepped=True,
            ),
        )

    about = "Live entries in each document since it was first seen, against today's limits."
    cards = list(map(chart, staged(state)))
    return section("Limits", about, tag("div.grid", cards) if cards else nothing("No documents."))


def _days(days: float) -> str:
    return "under a day" if 0 < days < 1 else counted(round(days), "day")
