"""The top-level blocks of a document. This is the only module that knows the Markdown parser."""

import re
from bisect import bisect_left
from itertools import compress, count
from operator import attrgetter, ne
from typing import Any, Literal, TypeAlias

import pyromark
from msgspec import Struct

Kind: TypeAlias = Literal[
    "heading", "bullet", "numbered", "header", "row", "prose", "code", "quote", "comment", "rule"
]


class Block(Struct, frozen=True, gc=False):
    kind: Kind
    first: int  # lines, counted from zero
    stop: int
    level: int = 0


_OPTIONS = pyromark.Options.ENABLE_TABLES
_KINDS: dict[str, Kind] = {
    "Heading": "heading",
    "Paragraph": "prose",
    "CodeBlock": "code",
    "BlockQuote": "quote",
    "HtmlBlock": "comment",
    "TableHead": "header",
    "TableRow": "row",
}

# Where CommonMark and the writer of a journal disagree, the writer is right.
_AS_MEANT = (
    (re.compile(r"\n(#{2,6})(?=[^#\s])"), r"\n\1 "),  # "##Title"
    (re.compile(r"\n[•・●] ?"), "\n- "),
    (re.compile(r"\n( {0,3})<(?!!--)"), r"\n\1_"),  # HTML would swallow the headings after it
    (re.compile(r"\n( {0,3})\[(?=[^\]\n]*\]:)"), r"\n\1_"),  # "[2026-11-02]: done" is no link
)
_UNDERLINED_TITLE = re.compile(r"[^*`|<][^:：]{0,80}[^.。:：!*)`]")


def outline(lines: list[str], first: int = 0, stop: int | None = None) -> list[Block]:
    text = "\n" + "\n".join(lines[first:stop]) + "\n"
    for pattern, meant in _AS_MEANT:
        text = pattern.sub(meant, text)
    data = text.encode()
    blocks: list[Block] = []
    position, line = 0, first - 1
    for kind, level, start, end in _top_level(text):
        line += data.count(b"\n", position, start)
        position = start
        after = line + data[start:end].rstrip().count(b"\n") + 1
        if kind == "heading" and after - line > 1 and not _is_underlined(lines, line, after):
            blocks += (Block("prose", line, after - 1), Block("rule", after - 1, after))
        else:
            blocks.append(Block(kind, line, after, level))
    return blocks


def outline_again(lines: list[str], old_lines: list[str], old: list[Block]) -> list[Block]:
    """The same as `outline(lines)`, parsing only the stretch that differs from `old_lines`."""
    shortest = min(len(lines), len(old_lines))
    head = next(compress(count(), map(ne, lines, old_lines)), shortest)
    tail = next(compress(count(), map(ne, reversed(lines), reversed(old_lines))), shortest)
    tail = min(tail, shortest - head)
    shift = len(lines) - len(old_lines)

    begin = bisect_left(old, head, key=attrgetter("first")) - 1
    while begin > 0 and not _restarts(old[begin], old_lines):
        begin -= 1
    begin = max(begin, 0)
    first = old[begin].first if begin else 0

    end = bisect_left(old, len(old_lines) - tail, key=attrgetter("first"))
    while end < len(old) and not _restarts(old[end], old_lines):
        end += 1
    rest = old[end:]
    if shift:
        rest = [Block(b.kind, b.first + shift, b.stop + shift, b.level) for b in rest]
    if rest:
        # The edit is contained if the next unchanged block still parses as it did.
        middle = outline(lines, first, rest[0].stop)
        if middle and middle[-1] == rest[0]:
            return old[:begin] + middle + rest[1:]
    return old[:begin] + outline(lines, first)


def _restarts(block: Block, lines: list[str]) -> bool:
    """Whether parsing from this block gives the same result as parsing from the top."""
    line = lines[block.first]
    if block.kind == "heading":
        return block.stop - block.first == 1 and "|" not in line
    return block.kind in ("bullet", "numbered") and not line[0].isspace() and "|" not in line


def _is_underlined(lines: list[str], first: int, stop: int) -> bool:
    """Whether dashes under this text make it a title, and are not a rule after a paragraph."""
    return stop - first == 2 and (
        "=" in lines[first + 1] or bool(_UNDERLINED_TITLE.fullmatch(lines[first].strip()))
    )


def _top_level(text: str) -> list[tuple[Kind, int, int, int]]:
    """Kind, heading level and byte range of each block. Lists and tables give their members."""
    found: list[tuple[Kind, int, int, int]] = []
    item: Kind = "bullet"
    consumed = 0
    events: Any = pyromark.events_with_range(text, options=_OPTIONS)
    for event, span in events:
        if span["start"] < consumed:
            continue
        if event == "Rule":
            found.append(("rule", 0, span["start"], span["end"]))
        elif isinstance(event, dict) and (tag := event.get("Start")):
            name, detail = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
            if name == "List":
                item = "bullet" if detail is None else "numbered"
            elif name in _KINDS or name == "Item":
                level = int(detail["level"][1]) if detail and name == "Heading" else 0
                start, consumed = span["start"], span["end"]
                found.append((_KINDS.get(name, item), level, start, consumed))
    return found
