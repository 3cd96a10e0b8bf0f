"""Infers which lines of a document are its entries."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from praxisd.clock import Stamp
from praxisd.journal import dates, words
from praxisd.journal.doubts import doubt_about
from praxisd.journal.evidence import CLEAR, SURE, Evidence
from praxisd.journal.members import (
    Member,
    evident_paragraphs,
    is_about_the_file,
    is_dated,
    is_record,
    is_register,
    members_of,
)
from praxisd.journal.outline import Block
from praxisd.journal.roles import ROLES, Dialect, Layout
from praxisd.journal.titles import section_state, title_of
from praxisd.journal.tree import Node, grow


class Section(Struct, frozen=True, gc=False, array_like=True):
    """A heading that entries stand under. The top of the document is one, with level 0."""

    title: str
    level: int
    first: int
    stop: int
    closed: str = ""  # the word that closes its entries
    dated: Stamp | None = None
    named: bool = False  # as a state, such as "Active", not as a topic
    generic: bool = False  # named for what it holds, such as "Entries"


class Span(Struct, gc=False):
    layout: Layout
    first: int
    stop: int
    section: int
    level: int = 0
    header: int = -1


class Plan:
    """The sections and entries of one document, and any doubt about them."""

    def __init__(
        self, blocks: list[Block], lines: list[str], dialect: Dialect, closed_words: frozenset[str]
    ) -> None:
        self.sections = [Section("", 0, 0, len(lines))]
        self.spans: list[Span] = []
        self.doubt = ""
        self._lines = lines
        self._dialect = dialect
        self._closed_words = closed_words
        self._own_sections = {words.phrase(name) for name in ROLES[dialect.role].live_sections}
        self._unclaimed: list[Block] = []
        root = grow(blocks, lines)
        self._descend(root, 0)
        self.spans.sort(key=lambda span: span.first)
        if not (dialect.layout or dialect.level):
            self._drop_asides()
            found = doubt_about(root, blocks, lines, len(self.spans), self._unclaimed)
            self.doubt = found or self.doubt

    def describe(self) -> str:
        forms = Counter("#" * span.level or span.layout for span in self.spans)
        if not forms:
            return "empty"
        under = [self.sections[span.section] for span in self.spans[:1]]
        form = " and ".join(name for name, _ in forms.most_common())
        if under[0].dated:
            return f"{form} under dates"
        return f"{form} in sections" if under[0].level > 1 or under[0].named else form

    def _descend(self, node: Node, section: int) -> None:
        named = self.sections[section].named
        children = [child for child in node.children if not self._is_instruction(child, named)]
        evidence = Evidence(children, self._lines, self._dialect.role)
        states = [self._state(child, section, evidence) for child in children]
        unnamed = [child for child, state in zip(children, states, strict=True) if state is None]
        entries = self._choose_entries(node, unnamed, section, evidence)
        # In a flat document, empty headings such as "Resolved" label the entries after them.
        labelled = bool(entries) and states[0] is not None and not _has_text(children[0])
        before, label = len(self.spans), section
        # Beside a log's dated entries, a list under an undated heading is no further entries.
        dated_log = self._dialect.role == "log" and any(
            child.title.dated and child.first in entries for child in children
        )
        bare = False
        for child, state in zip(children, states, strict=True):
            if child.first in entries:
                self.spans.append(Span("headings", child.first, child.stop, label, child.level))
                bare = not _has_text(child)
            elif dated_log and not _has_dates(child):
                if bare:
                    self.spans[-1].stop = child.stop
            else:
                opened, bare = self._open(child, state, section), False
                self._descend(child, opened)
                if labelled and state is not None:
                    label = section if _has_text(child) else opened
        self._take_members(node, section, self.spans[before:])

    def _is_instruction(self, node: Node, among_entries: bool) -> bool:
        title = node.title
        if not title.template:
            marked = title.dated or title.tagged or title.numbered
            subtitled = title.subtitled and title.name != "format"
            if among_entries or marked or subtitled or not words.INSTRUCTIONS.fullmatch(title.name):
                return False
        # Entries are often appended right after the template, under its heading.
        node.title = replace(title_of("Entries"), text=title.text)
        node.body = [b for b in node.body if b.kind == "header" or is_dated(self._lines[b.first])]
        node.children = [c for c in node.children if c.title.dated or c.title.tagged]
        return not (node.children or node.body)

    def _state(self, node: Node, section: int, evidence: Evidence) -> str | None:
        """What a heading says of the entries under it; None if it is not a section's name."""
        title = node.title
        if title.tagged or title.length > 12 or node.level == self._dialect.level:
            return None
        state = section_state(title.name, self._closed_words)
        if state is None:
            return None
        plainly = not (title.subtitled or title.dated)
        if node.children:
            return state if plainly or not evidence.has_parts(node) else None
        listed = state and node.body and node.body[0].kind != "prose"
        if self.sections[section].level > 1:
            return state if listed and plainly else None
        if title.subtitled and node.body:
            return state if listed and evidence.weigh(node) < SURE else None
        return state if plainly or state else None

    def _choose_entries(
        self, parent: Node, nodes: list[Node], section: int, evidence: Evidence
    ) -> set[int]:
        """The first lines of those `nodes` that are entries. The others are groups."""
        dialect = self._dialect
        if dialect.level:
            return {node.first for node in nodes if node.level == dialect.level}
        if not nodes or dialect.layout not in (None, "headings"):
            return set()
        if parent.level == 0 and self._is_document_title(nodes[0], parent, evidence):
            nodes = nodes[1:]
        weights = [evidence.weigh(node) for node in nodes]
        if dialect.layout:
            return {n.first for n, w in zip(nodes, weights, strict=True) if w > 0 or not n.children}

        # Questions and rules are often sorted by topic, even within a section such as "Open".
        topics = len(nodes) > 1 and max(weights) < 0 and dialect.role in ("curiosity", "praxis")
        named = self.sections[section].named and not (topics and min(weights) <= -CLEAR)
        ayes, noes = sum(w > 0 for w in weights), sum(w < 0 for w in weights)
        lean = sum(max(-CLEAR, min(CLEAR, weight)) for weight in weights)
        usual = (
            named or lean > 0 or (lean == 0 and (ayes > noes or (not noes and parent.level > 1)))
        )
        dissent = sum(w <= -CLEAR if usual else w >= CLEAR for w in weights)
        split = not named and dissent > 2 and dissent * 3 >= len(nodes)
        if split:
            self.doubt = "some headings look like entries and others like groups of entries"
        firm = CLEAR if split else SURE
        marked = [node for node in nodes if node.title.dated and not node.title.only_date]
        if dialect.role == "log" and marked and not usual:
            self.doubt, firm = "", CLEAR
        bodied = sum(map(_has_text, nodes))

        def is_entry(node: Node, weight: int) -> bool:
            if not _has_text(node) and not weight:
                return usual and (named or parent.level > 1 or bodied * 2 <= len(nodes))
            return weight > 0 if abs(weight) >= firm else usual

        return {n.first for n, w in zip(nodes, weights, strict=True) if is_entry(n, w)}

    def _is_document_title(self, node: Node, root: Node, evidence: Evidence) -> bool:
        if node is not root.children[0]:
            return False
        peers = [other for other in root.children[1:] if other.level <= node.level]
        marked = node.title.dated or node.title.tagged
        if node.level == 1:
            if not peers:
                return not (marked and evidence.weigh(node) >= SURE)
            return not marked and (peers[0].title.dated or peers[0].title.tagged)
        return not peers and not marked and evidence.weigh(node) < CLEAR

    def _open(self, node: Node, state: str | None, within: int) -> int:
        outer = self.sections[within]
        closed = outer.closed if not state else "" if state == "live" else state
        if self._dialect.role == "log":
            closed = ""
        named = node.level > 1 and (bool(state) or node.title.name in self._own_sections)
        dated = (node.level > 1 or node.title.only_date) and dates.first(node.title.text)
        if node.level == 1 and len(self.sections) == 1 and node.stop >= self._last_text():
            closed = ""  # a file called "Resolved issues" still has entries to count
        section = Section(node.title.text, node.level, node.first, node.stop, closed, named=named)
        self.sections.append(replace(section, dated=dated or outer.dated, generic=state == ""))
        return len(self.sections) - 1

    def _last_text(self) -> int:
        return next((n for n in range(len(self._lines), 0, -1) if self._lines[n - 1].strip()), 0)

    def _take_members(self, node: Node, section: int, below: list[Span]) -> None:
        """Take the entries that stand directly under a heading, before any subheading."""
        dialect = self._dialect
        if not node.body or dialect.level or dialect.layout == "headings":
            return
        members = members_of(node.body, self._lines, dialect.layout)
        if (below or node.children) and not dialect.layout:
            members = self._beside_subheadings(node, members, below)
        if not (members or below or dialect.layout):
            members = evident_paragraphs(node.body, self._lines)
        if dialect.role == "log" and _is_archive(node):
            return
        self.spans += (Span(m.layout, m.first, m.stop, section, header=m.header) for m in members)
        if not members and not below:
            # The first paragraph of a file says what the file is for.
            prose = [block for block in node.body if block.kind == "prose"]
            if node.level > 1 or not node.children:
                self._unclaimed += prose[1:] if node.level == 1 else prose

    def _beside_subheadings(
        self, node: Node, members: list[Member], below: list[Span]
    ) -> list[Member]:
        """Those `members` that are entries like the ones below, and not an introduction."""
        if not members:
            return members
        dated = [m for m in members if is_dated(self._lines[m.first])]
        if len(dated) * 2 > len(members):
            return members
        lead_in = [block for block in node.body if block.first < members[0].first][-1:]
        introduced = any(
            self._lines[b.stop - 1].rstrip("* ").endswith((":", "：")) for b in lead_in
        )
        if members[0].layout == "table" and node.level <= 1:
            ids = len(members) > 3 and title_of(self._lines[members[0].first]).tagged
            legend = not (ids or is_register(self._lines[members[0].header]))
            return [] if legend else members
        if not below or any(span.layout == members[0].layout for span in below):
            return [] if introduced else members
        # A file that began as a bare list, and went on with headings.
        bare = node.level <= 1 and not lead_in and members[0].layout == "list"
        if (
            bare
            and not is_record(node.body, self._lines)
            and not any(is_about_the_file(self._lines[m.first]) for m in members)
        ):
            return members
        if len(members) > max(5, len(below)) and members[0].layout == "list" and not introduced:
            self.doubt = "it has a long list as well as entries under headings"
            return members
        return []

    def _drop_asides(self) -> None:
        """Beside dated or numbered entries, a few things with no such mark are about them."""
        headings = [span for span in self.spans if span.level]
        marked = [span for span in headings if self._is_marked(span)]
        if len(marked) < 2 or len(marked) == len(self.spans):
            return
        plain = [span for span in headings if not self._is_marked(span)]
        prefaces = [span for span in plain if self._is_preface(span, marked[0])]
        if len(prefaces) < len(plain) or len(prefaces) > 2:
            return
        members = [span for span in self.spans if not span.level]
        if self._dialect.role != "curiosity" and len(members) <= max(4, len(marked)):
            members = [span for span in members if not self._is_aside(span)]
        self.spans = sorted(marked + members, key=lambda span: span.first)

    def _is_marked(self, span: Span) -> bool:
        title = title_of(self._lines[span.first])
        return (
            title.dated or title.tagged or title.numbered or bool(self.sections[span.section].dated)
        )

    def _is_preface(self, span: Span, first_marked: Span) -> bool:
        title, others = (title_of(self._lines[s.first]) for s in (span, first_marked))
        # A question mark, or a date in a newest-first file, is easily left off a real entry.
        serial = others.numbered or (others.tagged and not others.text.endswith("?"))
        in_order = serial or self._dialect.role == "log"
        early = span.first < first_marked.first and not self.sections[span.section].named
        return in_order and early and title.length <= 4

    def _is_aside(self, span: Span) -> bool:
        section = self.sections[span.section]
        telling = section.named or section.generic or section.dated
        return section.level > 1 and not telling and not is_dated(self._lines[span.first])


def _has_text(node: Node) -> bool:
    return bool(node.children) or any(block.kind != "rule" for block in node.body)


def _has_dates(node: Node) -> bool:
    return node.title.dated or any(map(_has_dates, node.children))


def _is_archive(node: Node) -> bool:
    """In a log, what stands under "Archived entries" points to entries kept elsewhere."""
    return node.level > 1 and node.title.name.startswith("archiv")
