"""Entries that have no heading: list items, table rows, dated lines and paragraphs."""

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct

from praxisd.journal import dates, words
from praxisd.journal.fields import label_of
from praxisd.journal.outline import Block
from praxisd.journal.roles import Layout
from praxisd.journal.titles import is_placeholder

ITEMS = ("bullet", "numbered")

_CONTENTS_LINK = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+\[[^\]]+\]\(#[^)]*\)\s*$")
_REGISTER = re.compile(r"\W*?\| *(?:#|id|no\.?|question|lesson) *\|", re.IGNORECASE)
_BOLD_LEAD = re.compile(r"\*\*[^*]+\*\*")
_ABOUT_THE_FILE = re.compile(
    r"\b(?:this (?:file|document|log|journal|section)|entries|entry|format|template|append|here"
    r"|below|legend|usage|instructions|last updated|moved? to|that (?:have|are|were)"
    r"|when (?:an?|the) (?:item|question|lesson))\b",
    re.IGNORECASE,
)


class Member(Struct, gc=False):
    layout: Layout
    first: int
    stop: int
    header: int = -1  # the line that names a row's columns


def members_of(body: list[Block], lines: list[str], only: Layout | None = None) -> list[Member]:
    """The entries among the blocks under one heading, in whichever form is the main one."""
    finders = {"lines": _dated_lines, "list": _items, "table": _rows}
    if only:
        return finders.get(only, _paragraphs)(body, lines)
    dated, items, rows = (find(body, lines) for find in finders.values())
    if rows and items and is_register(lines[rows[0].header]):
        items = [item for item in items if lines[item.first].lstrip("-*+0123456789.) ")[:2] == "**"]
        return sorted(items + rows, key=lambda member: member.first)
    if dated and (not items or (dated[0].first < items[0].first and len(dated) > 1)):
        return max(dated, rows, key=len)
    return max(items, rows, key=len)


def evident_paragraphs(body: list[Block], lines: list[str]) -> list[Member]:
    """Paragraphs that are plainly entries: between rules, or each under a bold lead."""
    found = _paragraphs(body, lines)
    ruled = sum(a.kind == "rule" and b.kind != "rule" for a, b in pairwise(body))
    bold = all(_BOLD_LEAD.match(lines[member.first]) for member in found)
    return found if len(found) > 1 and (bold or ruled >= len(found) - 1) else []


def is_register(header: str) -> bool:
    return bool(_REGISTER.match(header))


def is_dated(line: str) -> bool:
    return dates.leads(line.lstrip("-*+| "))


def is_about_the_file(line: str) -> bool:
    return bool(_ABOUT_THE_FILE.search(line))


def is_guidance(block: Block, lines: list[str]) -> bool:
    """Whether a block is a note on how to keep the file, or stands in for entries to come."""
    if block.kind != "prose":
        return block.kind in ("quote", "rule", "header", "code")
    text = " ".join(lines[block.first : block.stop]).strip()
    aside = text[:1] + text[-1:] in ("__", "**", "()", "[]", "<>") and not text.startswith("**")
    return aside or is_placeholder(text) or (len(text) < 400 and is_about_the_file(text))


def is_record(items: list[Block], lines: list[str]) -> bool:
    """Whether list items are the labelled parts of one entry: "- Mistake: ...", "- Fix: ..."."""
    labels = [label_of(lines[item.first]) for item in items[:8]]
    parts = {label for label in labels if label in words.PARTS or label in words.DATE_LABELS}
    return len(parts) > 1 or (
        len(parts) == 1 and len(items) <= 2 and len(set(labels)) == len(items)
    )


def _items(body: list[Block], lines: list[str]) -> list[Member]:
    found: list[Member] = []
    listed = [block for block in body if block.kind in ITEMS]
    if not listed:
        return found
    opener = _opening_label(listed, lines)
    # Bullets between numbered items are their details, even when they are not indented.
    outer = listed[0].kind == "numbered" and any(
        a.kind == "bullet" and b.kind == "numbered" for a, b in pairwise(listed)
    )
    open_member: Member | None = None
    instructions = False
    for block in body:
        line = lines[block.first]
        if block.kind not in ITEMS:
            if block.kind == "prose" and lines[block.stop - 1].rstrip("* ").endswith((":", "：")):
                instructions = not found and _introduces_instructions(lines[block.stop - 1])
            elif block.kind == "rule":
                instructions = False
            follows = block.kind in ("code", "quote") or (
                block.first < listed[-1].first and listed[0].kind == "numbered"
            )
            if open_member and follows and block.kind != "rule":
                open_member.stop = block.stop
            else:
                open_member = None
        elif open_member and (
            (outer and block.kind == "bullet") or (opener and label_of(line) != opener)
        ):
            open_member.stop = block.stop
        elif not instructions and not _is_filler(block, line):
            open_member = Member("list", block.first, block.stop)
            found.append(open_member)
    return found


def _is_filler(item: Block, line: str) -> bool:
    return bool(_CONTENTS_LINK.match(line)) or (
        item.stop - item.first == 1 and is_placeholder(line)
    )


def _introduces_instructions(line: str) -> bool:
    return is_about_the_file(line) or bool(words.INSTRUCTIONS.fullmatch(words.phrase(line)))


def _opening_label(items: list[Block], lines: list[str]) -> str:
    """The label that starts each entry, in a flat list of labelled parts."""
    labels = Counter(label_of(lines[item.first]) for item in items)
    first = label_of(lines[items[0].first])
    cycles = labels[first] > 1 and len(set(labels.values())) == 1
    labelled = len(labels) > 1 and labels[""] * 4 <= len(items)
    return first if labelled and (cycles or is_record(items, lines)) else ""


def _rows(body: list[Block], lines: list[str]) -> list[Member]:
    found, header = [], -1
    for block in body:
        if block.kind == "header":
            header = block.first
        elif block.kind == "row" and not is_placeholder(lines[block.first]):
            found.append(Member("table", block.first, block.stop, header))
    return found


def _dated_lines(body: list[Block], lines: list[str]) -> list[Member]:
    found: list[Member] = []
    for block in body:
        if block.kind == "prose":
            for number in range(block.first, block.stop):
                if dates.leads(lines[number]) and (found or number - block.first < 2):
                    found.append(Member("lines", number, number + 1))
                elif found:
                    found[-1].stop = number + 1
        elif found and block.kind != "rule":
            found[-1].stop = block.stop
    return found


def _paragraphs(body: list[Block], lines: list[str]) -> list[Member]:
    ruled = sum(block.kind == "rule" for block in body) > 1
    led = [b for b in body if b.kind == "prose" and _BOLD_LEAD.match(lines[b.first])]
    opener = label_of(lines[led[0].first]) if led else ""
    found: list[Member] = []
    after_rule = False
    for block in body:
        line = lines[block.first]
        if block.kind == "rule":
            after_rule = True
            continue
        if ruled:
            starts = after_rule or (not found and not is_guidance(block, lines))
        elif led:
            label = label_of(line)
            starts = bool(_BOLD_LEAD.match(line)) and (label == opener or label not in words.PARTS)
        else:
            starts = not is_guidance(block, lines)
        if starts and block.kind == "prose":
            found.append(Member("paragraphs", block.first, block.stop))
        elif found:
            found[-1].stop = block.stop
        after_rule = False
    return found
