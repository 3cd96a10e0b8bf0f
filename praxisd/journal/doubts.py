"""Reasons not to trust the entries that were found in a document."""

from praxisd.journal import words
from praxisd.journal.members import ITEMS, is_guidance
from praxisd.journal.outline import Block
from praxisd.journal.tree import Node

# A blank template explains itself in fewer characters than this.
_MOST_EXPLANATION = 500


def doubt_about(
    root: Node, blocks: list[Block], lines: list[str], entries: int, unclaimed: list[Block]
) -> str:
    """`unclaimed` is the prose under headings that have no entries. Empty if there is no doubt."""
    if blocks and _swallows_entries(last := blocks[-1], lines):
        what = "code fence" if last.kind == "code" else "comment"
        return f"the {what} at line {last.first + 1} is never closed"
    for block in blocks:
        if block.kind == "quote" and lines[block.first].startswith(">>>>>>> "):
            return f"it has a merge conflict that ends at line {block.first + 1}"
    top = root.children[0].children if len(root.children) == 1 else root.children
    manual = sum(node.title.name in words.MANUAL for node in top)
    if manual > 1 and manual * 5 >= len(top):
        return "its headings are those of a manual, not of a journal"

    loose = [block for block in unclaimed if not is_guidance(block, lines)]
    length = sum(len(line) for block in unclaimed for line in lines[block.first : block.stop])
    if not entries and length > _MOST_EXPLANATION:
        loose = loose or unclaimed
    if len(loose) > (max(3, entries) if entries else 0):
        return f"the text at line {loose[0].first + 1} is in no heading, list or table entry"
    if entries:
        return ""
    if any(block.kind in ITEMS for block in root.body):
        return "its list has no item that reads as an entry"
    for block in blocks:
        if _hides_entries(block, lines):
            return f"from line {block.first + 1}, it is one code fence or has \\n for line ends"
    return ""


def _hides_entries(block: Block, lines: list[str]) -> bool:
    """Whether the whole document is in one fence, or on one line."""
    own = lines[block.first : block.stop]
    whole = block.kind == "code" and block.first < 3
    return (whole and any(line.startswith(("#", "- ")) for line in own)) or "\\n#" in own[0]


def _swallows_entries(block: Block, lines: list[str]) -> bool:
    first, *rest = lines[block.first : block.stop]
    if block.kind == "comment":
        unclosed = "-->" not in (rest or [first])[-1]
    else:
        fence = first.lstrip()[:3]
        unclosed = fence in ("```", "~~~") and not (rest and rest[-1].strip().startswith(fence))
    return unclosed and any(line.startswith(("##", "- ", "* ")) for line in rest)
