"""Weighs whether a heading is an entry, or the label of a group of entries."""

from collections import Counter

from praxisd.journal import words
from praxisd.journal.fields import label_of
from praxisd.journal.members import ITEMS, is_dated, is_guidance, is_record, is_register
from praxisd.journal.outline import Block
from praxisd.journal.roles import RoleName
from praxisd.journal.titles import title_of
from praxisd.journal.tree import Node

# A weight above zero is for "entry". At SURE it holds whatever the sibling headings are.
SURE = 4
CLEAR = 2


class Evidence:
    """The weights of headings that stand side by side."""

    def __init__(self, siblings: list[Node], lines: list[str], role: RoleName) -> None:
        self._lines = lines
        self._log = role == "log"
        uses = Counter(
            name for node in siblings for name in {child.title.wording for child in node.children}
        )
        self._recurring = {name for name, count in uses.items() if count > 1 and name}

    def weigh(self, node: Node) -> int:
        children = node.children
        if not children:
            return self._weigh_leaf(node)
        if self.has_parts(node):
            return SURE
        title = node.title
        if all(map(self._is_register, children)):
            return -SURE
        entries = sum(map(self._is_marked, children)) * 2 > len(children)
        if self._has_fields(node) or (title.tagged and not title.dated and not entries):
            return 1 if entries else SURE
        if title.only_date:
            return -SURE if entries else CLEAR if self._is_one_session(node) else -CLEAR
        if title.dated:
            if entries:
                return -CLEAR
            if any(child.title.name in words.PARTS for child in children):
                return SURE
            return CLEAR if self._log or self._has_prose(node) else -1
        return -SURE if entries else 1 if self._has_prose(node) and title.length > 4 else -CLEAR

    def has_parts(self, node: Node) -> bool:
        parts = sum(
            (child.title.name in words.PARTS or child.title.wording in self._recurring)
            and not (child.title.dated or child.title.tagged or child.title.numbered)
            for child in node.children
        )
        return parts * 2 >= len(node.children) > 0

    def _weigh_leaf(self, node: Node) -> int:
        title, body = node.title, node.body
        if not body:
            dated = title.dated and not title.only_date
            return CLEAR if dated or title.tagged or title.length > 4 else 0
        if self._is_register(node):
            return -SURE
        if title.tagged and not title.dated:
            return SURE
        items = [block for block in body if block.kind in ITEMS]
        listed = len(items) + sum(block.kind == "row" for block in body)
        if self._shows_the_format(node):
            return -SURE
        if not listed and not title.dated and self._is_dated_lines(body[0]):
            return -SURE
        if not listed:
            return SURE if title.dated or self._has_fields(node) else CLEAR
        if self._has_fields(node) or is_record(items, self._lines):
            return SURE
        if title.only_date and not self._log:
            return 1 if self._has_prose(node) else -CLEAR
        if title.dated or title.tagged:
            return -CLEAR if not self._log and self._are_tagged(items) else SURE
        if self._are_matters(node):
            return -SURE
        prose = sum(block.kind in ("prose", "code") for block in body)
        if prose > 1 or (prose and title.length > 4):
            return CLEAR
        if title.length > 4:
            return 1
        return -1 if prose or title.numbered or listed == 1 else -CLEAR

    def _is_one_session(self, node: Node) -> bool:
        """Whether a log's subheadings are the topics of one day's work, not entries."""
        children = node.children
        if not self._log or any(child.title.name in words.PARTS for child in children):
            return self._log
        listed = sum(any(block.kind in (*ITEMS, "row") for block in c.body) for c in children)
        return len(children) > 1 and listed * 2 > len(children)

    def _is_dated_lines(self, block: Block) -> bool:
        lines = self._lines[block.first : block.stop]
        return block.kind == "prose" and len(lines) > 1 and all(map(is_dated, lines))

    def _is_register(self, node: Node) -> bool:
        """Whether it is over little but a table whose rows are numbered, or are questions."""
        others = [block for block in node.body if block.kind not in ("row", "rule")]
        if self._log or not 0 < len(others) <= 2 or self._has_fields(node):
            return False
        return others[-1].kind == "header" and is_register(self._lines[others[-1].first])

    def _shows_the_format(self, node: Node) -> bool:
        """Whether it is no more than a few words around a fenced sample of an entry."""
        if node.title.dated or node.title.tagged or self._has_fields(node) or len(node.body) > 6:
            return False
        fences = (self._lines[b.first : b.first + 2] for b in node.body if b.kind == "code")
        samples = (title_of(fence[-1]) for fence in fences if fence[-1].startswith("##"))
        bare = not self._has_prose(node)
        return any(bare or sample.tagged or sample.template or sample.dated for sample in samples)

    def _are_tagged(self, items: list[Block]) -> bool:
        titles = (title_of(self._lines[item.first]) for item in items)
        return len(items) > 1 and all(title.tagged for title in titles)

    def _is_marked(self, node: Node) -> bool:
        return node.title.dated or node.title.tagged or self._has_fields(node)

    def _has_fields(self, node: Node) -> bool:
        """Whether the heading is followed at once by a field such as `**Status**:`."""
        if not node.body or node.body[0].kind != "prose":
            return False
        label = label_of(self._lines[node.body[0].first])
        return label in words.PARTS or label in words.DATE_LABELS

    def _has_prose(self, node: Node) -> bool:
        return any(b.kind == "prose" and not is_guidance(b, self._lines) for b in node.body)

    def _are_matters(self, node: Node) -> bool:
        """Whether the heading is over nothing but check boxes or questions."""
        heads = [self._lines[block.first] for block in node.body if block.kind in ITEMS]
        matters = sum(head[1:6].lower() in (" [ ] ", " [x] ") or "?" in head for head in heads)
        return node.title.length <= 4 and matters == len(node.body) > 1
