"""A document as headings nested by depth, each with the blocks that stand directly under it."""

import re

from msgspec import Struct

from praxisd.journal import words
from praxisd.journal.outline import Block
from praxisd.journal.titles import Title, section_state, title_of

_LABEL = re.compile(
    r"\*\*([^*]{2,40})\*\*:? *|(?:<details>)? *<summary>(.{2,60})</summary> *|(\w[^:]{2,60}):"
)


class Node(Struct):
    title: Title
    level: int
    first: int
    stop: int  # the line after the last text of this heading and all under it
    body: list[Block] = []
    children: list["Node"] = []


def _is_label(line: str) -> bool:
    """Whether a line such as `**Resolved**` does the work of a section's heading."""
    label = _LABEL.fullmatch(line)
    name = words.phrase(label[1] or label[2] or label[3]) if label else ""
    return bool(name and section_state(name, words.CLOSED))


def grow(blocks: list[Block], lines: list[str]) -> Node:
    """The root, which has level 0 and no title."""
    hashes = any(b.level > 1 and b.stop - b.first == 1 for b in blocks)
    node = root = Node(title_of(""), 0, 0, 0)
    path = [root]
    stop = 0
    labels: set[int] = set()
    for block in blocks:
        # Beside `##` headings, dashes under a short line are a rule between entries.
        if block.level == 2 and hashes and block.stop - block.first > 1 and node.level > 1:
            block = Block("prose", block.first, block.first + 1)
        elif (
            block.kind == "prose"
            and (node.level < 2 or node.first in labels)
            and _is_label(lines[block.stop - 1])
        ):
            labels.add(block.stop - 1)
            block = Block("heading", block.stop - 1, block.stop, 2)
        # Lines of `#` at the very top are one title, written as comments are.
        top = (
            block.level == 1
            and len(path) == 2
            and node is root.children[0]
            and node.level == 1
            and node.stop == block.first
        )
        if top and not node.title.dated and not title_of(lines[block.first]).only_date:
            node.stop = block.stop
        elif block.level:
            while path[-1].level >= block.level:
                path.pop().stop = stop
            node = Node(title_of(lines[block.first]), block.level, block.first, block.stop)
            path[-1].children.append(node)
            path.append(node)
        elif block.kind != "comment":
            node.body.append(block)
        if block.kind not in ("comment", "rule"):
            stop = block.stop
    for node in path:
        node.stop = stop
    return root
