"""The charts, as SVG that takes its colours from the page's style sheet."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from praxisd.outcomes.rates import Rate, in_words
from praxisd.report.markup import Child, Markup, tag

_WIDTH, _HEIGHT = 320, 140
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 274, 10, 118


class Rule(NamedTuple):
    """A limit, drawn across a chart."""

    value: float
    label: str
    style: str


class Stage(NamedTuple):
    name: str
    fates: Mapping[str, int]  # by style


def _svg(label: str, width: int, height: float, *content: Child, style: str = "") -> Markup:
    name = f"svg.{style}" if style else "svg"
    return tag(name, *content, viewBox=f"0 0 {width} {height:.0f}", role="img", aria_label=label)


def _text(text: str, x: float, y: float, anchor: str = "start", style: str = "axis") -> Markup:
    return tag(f"text.{style}", text, x=x, y=y, text_anchor=anchor)


def line_chart(
    label: str,
    values: Sequence[float],
    top: float,
    *,
    top_label: str,
    ends: tuple[str, str],
    rules: Sequence[Rule] = (),
    stepped: bool = False,
) -> Markup:
    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value / top

    values = [*values] * (2 if len(values) == 1 else 1)
    step = (_RIGHT - _LEFT) / (len(values) - 1)
    points = [(_LEFT + n * step, y(value)) for n, value in enumerate(values)]
    join = "H{:.1f}V{:.1f}" if stepped else "L{:.1f} {:.1f}"
    path = f"M{_LEFT} {points[0][1]:.1f}" + "".join(join.format(*point) for point in points[1:])
    drawn, lowest = [], float(_HEIGHT)
    for rule in sorted(rules):
        lowest = min(y(rule.value) + 4, lowest - 12)  # so that two close limits stay legible
        level = y(rule.value)
        drawn.append(tag(f"line.rule.{rule.style}", x1=_LEFT, x2=_RIGHT, y1=level, y2=level))
        drawn.append(_text(rule.label, _RIGHT + 6, lowest, style=f"axis.{rule.style}"))
    return _svg(
        label,
        _WIDTH + 10 if rules else _RIGHT + 10,
        _HEIGHT,
        (tag("line.grid", x1=_LEFT, x2=_RIGHT, y1=level, y2=level) for level in (_TOP, _BOTTOM)),
        tag("path.area", d=f"{path}V{_BOTTOM}H{_LEFT}Z"),
        drawn,
        tag("path.line", d=path),
        tag("circle.dot", cx=_RIGHT, cy=points[-1][1], r=3),
        _text(top_label, _LEFT - 6, _TOP + 4, "end"),
        _text("0", _LEFT - 6, _BOTTOM + 4, "end"),
        _text(ends[0], _LEFT, _BOTTOM + 17),
        _text(ends[1], _RIGHT, _BOTTOM + 17, "end"),
    )


def flow_chart(stages: Sequence[Stage], moves: Mapping[tuple[int, int], int]) -> Markup:
    """A bar for each stage, divided by what became of its entries, and an arc for each move."""
    row, start, end, arcs = 46, 275, 900, 155
    most = max(sum(stage.fates.values()) for stage in stages) or 1
    drawn = []
    for (source, target), count in sorted(moves.items(), key=lambda m: -abs(m[0][0] - m[0][1])):
        # An arc leaves below the middle of its row and arrives above, so that the two never meet.
        side = 6 if target > source else -6
        y1, y2 = (source + 0.5) * row + side, (target + 0.5) * row - side
        reach = arcs - 14 - 32 * abs(target - source) - (0 if target > source else 14)
        drawn += [
            tag(
                "path.arc",
                tag("title", f"{stages[source].name} to {stages[target].name}: {count}"),
                d=f"M{arcs} {y1}C{reach} {y1} {reach} {y2} {arcs - 6} {y2}",
                stroke_width=1.5 + 4 * count / max(moves.values()),
            ),
            tag("path.moved", d=f"M{arcs - 7} {y2 - 6}l9 6-9 6z"),
            _text(f"{count:,}", (arcs + 3 * reach) / 4 - 7, (y1 + y2) / 2 + 4, "end", "figure"),
        ]
    for number, stage in enumerate(stages):
        x, y = float(start), number * row + 10
        drawn.append(_text(stage.name, arcs + 12, y + 18, style="name"))
        for style, count in stage.fates.items():
            width = (end - start) * count / most
            title = tag("title", f"{stage.name}, {style}: {count}")
            drawn.append(tag(f"rect.{style}", title, x=x, y=y, width=max(width - 1, 1), height=26))
            if width > 10 * len(f"{count:,}") + 6:
                drawn.append(_text(f"{count:,}", x + width / 2, y + 18, "middle", "inside"))
            x += width
        drawn.append(_text(f"{sum(stage.fates.values()):,}", x + 8, y + 18, style="figure"))
    label = "What became of the entries at each stage"
    return tag("div.scrolls", _svg(label, 960, len(stages) * row, drawn, style="wide"))


def age_strip(days: Mapping[int, int], longest: int, stale_after: int) -> Markup:
    """A dot for each age that entries have, larger where several share it."""

    def x(age: float) -> float:
        return 10 + 300 * age / max(longest, 1)

    limit = x(stale_after + 0.5)
    return _svg(
        f"Ages of the live entries, from 0 to {longest} days",
        _WIDTH,
        22,
        tag("line.grid", x1=10, x2=310, y1=11, y2=11),
        tag("line.rule.warn", x1=limit, x2=limit, y1=0, y2=22) if 0 < stale_after < longest else "",
        (
            tag(
                "circle.soft." + ("warn" if 0 < stale_after < age else "dot"),
                tag("title", f"{count} at {age} days"),
                cx=x(age),
                cy=11,
                r=min(9, 4 * count**0.5),
            )
            for age, count in days.items()
        ),
        style="strip",
    )


def interval(success: Rate, expected: float | None = None) -> Markup:
    """A rate from 0 to 100% as a dot on its interval, with a tick at what was expected."""
    if success.rate is None or success.low is None or success.high is None:
        return Markup()
    low, rate, high, tick = (
        10 + 300 * share for share in (success.low, success.rate, success.high, expected or 0)
    )
    return _svg(
        in_words(success),
        _WIDTH,
        22,
        tag("path.grid", d="M10 11H310M10 6v10M160 6v10M310 6v10"),
        tag("line.range", x1=low, x2=high, y1=11, y2=11),
        tag("circle.dot", cx=rate, cy=11, r=5),
        None if expected is None else tag("line.tick.warn", x1=tick, x2=tick, y1=1, y2=21),
        style="strip",
    )
