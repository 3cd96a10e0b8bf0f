"""HTML and SVG in which every string is text, unless this module made it."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias

from praxisd.text import one_line


class Markup(str):
    pass


Child: TypeAlias = "str | Iterable[Child] | None"


def tag(name: str, *children: Child, **attributes: str | float) -> Markup:
    """`name` may carry classes, as in `p.note`. An attribute's underscores become hyphens."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    written = "".join(
        f' {key.replace("_", "-")}="{escape(v if isinstance(v, str) else f"{v:.5g}")}"'
        for key, v in attributes.items()
    )
    return Markup(f"<{name}{written}>{_joined(children)}</{name}>")


def theirs(text: str, limit: int = 200) -> Markup:
    """What a user wrote, kept from reordering the words around it."""
    return tag("bdi", one_line(text, limit))


def table(headings: Sequence[str], rows: Iterable[Sequence[Child]]) -> Markup:
    head = tag("tr", (tag("th", heading, scope="col") for heading in headings))
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows)
    return tag("div.scrolls", tag("table", tag("thead", head), tag("tbody", body)))


def section(title: str, about: str, *content: Child) -> Markup:
    return tag("section", tag("h2", title), tag("p.note", about), *content)


def card(title: Child, *content: Child) -> Markup:
    return tag("div.card", tag("h3", title), *content)


def nothing(why: str) -> Markup:
    return tag("p.card.note", why)


def _joined(child: Child) -> str:
    if isinstance(child, str):
        return child if isinstance(child, Markup) else escape(child)
    return "".join(map(_joined, child or ()))
