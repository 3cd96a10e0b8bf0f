"""The page's section on the project: its decisions, and its notes that are stale."""

from collections.abc import Iterator

from praxisd.core import projects, recovery
from praxisd.core.core import Core
from praxisd.project.errors import ProjectError
from praxisd.report.markup import Markup, card, nothing, section, table, tag, theirs
from praxisd.text import counted

_STYLES = {"open": "warn", "verified": "good"}


def project(core: Core, directory: str) -> Markup:
    about = "Its decisions, and the notes whose evidence has changed since they were verified."
    try:
        found = projects.overview(core, directory)
    except ProjectError as error:
        return section("Project", about, nothing(f"It cannot be read: {error}"))
    if found is None:
        return section("Project", about, nothing("This folder is in no project."))
    name = core.places.abbreviate(found.root) + ("" if found.enabled else " (paused)")
    return section("Project", f"{name}. {about}", _cards(found))


def _cards(found: projects.Overview) -> Iterator[Markup]:
    decisions = [
        [
            theirs(decision["title"]),
            tag(f"span.badge.{_STYLES.get(decision['status'], 'plain')}", decision["status"]),
            theirs(decision["selected_decision"] or "–", 400),
        ]
        for decision in sorted(found.decisions.values(), key=lambda d: d["status"] != "open")
    ]
    if decisions:
        yield card("Decisions", table(["Decision", "Status", "What was chosen"], decisions))
    else:
        yield nothing("No decisions yet.")
    sections = counted(len(found.sections), "section")
    stale = [
        [theirs(each.title), tag("code", theirs(each.id)), theirs(recovery.cause(each), 400)]
        for each in found.stale
    ]
    if stale:
        title = f"Stale: {len(stale):,} of {sections}"
        yield card(title, table(["Section", "Id", "What changed"], stale))
    else:
        yield nothing(f"None of its {sections} is stale." if found.sections else "No sections yet.")
