"""The stages of the pipeline, and what is expected of a document at each."""

import os
from typing import Literal, TypeAlias

from msgspec import Struct

RoleName: TypeAlias = Literal[
    "learning", "thoughts", "curiosity", "reflections", "praxis", "self", "log"
]
Layout: TypeAlias = Literal["headings", "list", "table", "lines", "paragraphs"]


class Limits(Struct, frozen=True, kw_only=True):
    """Thresholds for one document. Zero means that there is none."""

    soft: int = 0
    hard: int = 0
    stale_days: int = 0
    keep_days: int = 0
    max_bytes: int = 50_000
    max_lines: int = 0


class Role(Struct, frozen=True, kw_only=True):
    name: RoleName
    files: tuple[str, ...]
    stage: int  # an entry that reaches a higher stage has been carried forward
    promotes_to: RoleName | None = None
    counts: tuple[str, ...] = ()  # the names under which its entries are counted
    live_sections: tuple[str, ...] = ()
    closed_sections: tuple[str, ...] = ()
    archive: str = ""
    limits: Limits = Limits()

    @property
    def label(self) -> str:
        return self.name.upper()


ROLES: dict[RoleName, Role] = {
    role.name: role
    for role in (
        Role(
            name="learning",
            files=("LEARNING.md",),
            stage=1,
            promotes_to="thoughts",
            counts=("active",),
            live_sections=("Active Threads",),
            archive="learning",
            limits=Limits(soft=5, hard=8),
        ),
        Role(
            name="thoughts",
            files=("THOUGHTS.md",),
            stage=2,
            promotes_to="reflections",
            counts=("active", "graduated", "dissolved"),
            live_sections=("Active",),
            closed_sections=("Graduated", "Dissolved"),
            archive="thoughts",
            limits=Limits(soft=5, hard=10, stale_days=7),
        ),
        Role(
            name="curiosity",
            files=("CURIOSITY.md",),
            stage=0,
            promotes_to="thoughts",
            counts=("open", "explored"),
            live_sections=("Open Questions",),
            closed_sections=("Explored",),
            archive="curiosity",
            limits=Limits(soft=3, hard=7, stale_days=14),
        ),
        Role(
            name="reflections",
            files=("REFLECTIONS.md",),
            stage=3,
            promotes_to="praxis",
            counts=("total", "observations"),
            live_sections=("Observations", "Patterns", "Lessons"),
            archive="reflections",
            limits=Limits(soft=15, hard=20),
        ),
        Role(
            name="praxis",
            files=("PRAXIS.md",),
            stage=4,
            counts=("active", "retired"),
            live_sections=("Active",),
            closed_sections=("Retired",),
            archive="praxis",
            limits=Limits(soft=5, hard=10),
        ),
        Role(name="self", files=("SELF.md",), stage=4),
        Role(
            name="log",
            files=("SESSION-LOG.md", "LOGBOOK.md"),
            stage=-1,
            counts=("entries",),
            archive="logs",
            limits=Limits(keep_days=30, max_bytes=200_000),
        ),
    )
}


class Dialect(Struct, frozen=True):
    """How to read one document. Anything left empty is inferred."""

    role: RoleName
    layout: Layout | None = None
    level: int | None = None
    closed_words: tuple[str, ...] | None = None


class Document(Struct, frozen=True, kw_only=True):
    path: str
    dialect: Dialect
    limits: Limits
    auto_archive: bool = False
    repository: str = ""  # that it is in; no link may lead out of it
    links_to: str = ""  # the one place outside that the user has allowed

    @property
    def role(self) -> RoleName:
        return self.dialect.role

    def escapes(self) -> bool:
        if not self.repository:
            return False
        target = os.path.realpath(self.path)
        return target != self.links_to and not target.startswith(os.path.join(self.repository, ""))
