"""A document as headings nested by depth, each with the blocks that stand directly under it."""

from msgspec import Struct

from praxisd.journal.outline import Block
from praxisd.journal.titles import Title, title_of


class Node(Struct):
    title: Title
    level: int
    first: int
    stop: int  # the line after the last text of this heading and all under it
    body: list[Block] = []
    children: list["Node"] = []


def grow(blocks: list[Block], lines: list[str]) -> Node:
    """The root, which has level 0 and no title."""
    hashes = any(b.level > 1 and b.stop - b.first == 1 for b in blocks)
    node = root = Node(title_of(""), 0, 0, 0)
    path = [root]
    stop = 0
    for block in blocks:
        # Beside `##` headings, dashes under a short line are a rule between entries.
        if block.level == 2 and hashes and block.stop - block.first > 1 and node.level > 1:
            block = Block("prose", block.first, block.first + 1)
        # Lines of `#` at the very top are one title, written as comments are.
        top = (
            block.level == 1
            and len(path) == 2
            and node is root.children[0]
            and node.level == 1
            and node.stop == block.first
        )
        if top and not node.title.dated and not title_of(lines[block.first]).dated:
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
