"""The text of an entry in a given layout: taking one apart, and writing one like its neighbours."""

import re
import textwrap
from datetime import date
from typing import NamedTuple

from praxisd.journal import dates, words
from praxisd.journal.facts import NEW_BLOCK, UNDERLINE, cells_of
from praxisd.journal.fields import fields_of, label_of
from praxisd.journal.roles import Layout
from praxisd.journal.titles import plain

_ITEM = re.compile(r"( *)(?:([-*+•・●])|(\d{1,9})([.)]))[ \t]*(\[[ xX]\] +)?")
_HEADING = re.compile(r" *(#{1,6}) *")
_FENCE = re.compile(r" *(```|~~~)")
_AFTER_DATE = re.compile(r"[\])*]*(?:[T ]\d\d:\d\d\S*)?[\])*]*(\s*[-–—:|]\s+|\s+)")


class Draft(NamedTuple):
    title: str
    body: str = ""


class Form(NamedTuple):
    """How a document writes its entries."""

    layout: Layout
    level: int = 0
    sample: str = ""  # one of its entries, if it has any
    header: str = ""  # of a table
    dated: bool = False  # whether a title must have a date even if the sample's has none


def take_apart(text: str, form: Form) -> Draft:
    """All the words of an entry, without what belongs to its layout."""
    first, _, body = text.rstrip("\n").partition("\n")
    if form.layout == "table":
        cells = list(zip(cells_of(form.header), cells_of(first), strict=False))
        main = _title_column(form.header, first)
        named = [(plain(name), cell) for n, (name, cell) in enumerate(cells) if n != main and cell]
        others = (f"**{name}**: {cell}" for name, cell in named if words.phrase(name))
        return Draft(cells[main][1], "\n".join(others))
    marker = (_HEADING if form.layout == "headings" else _ITEM).match(first)
    title = first[marker.end() :] if marker and form.layout in ("headings", "list") else first
    if form.layout == "headings":
        underline, _, rest = body.partition("\n")
        return Draft(title, (rest if UNDERLINE.fullmatch(underline) else body).strip("\n"))
    lines = body.split("\n")
    wrapped = next((n for n, line in enumerate(lines) if NEW_BLOCK.match(line)), len(lines))
    title = " ".join([title, *map(str.strip, lines[:wrapped])])
    return Draft(title, textwrap.dedent("\n".join(lines[wrapped:])).strip("\n"))


def write(draft: Draft, form: Form, today: date, number: int) -> str:
    """`number` is its place in a numbered list."""
    title, body = " ".join(draft.title.split()), draft.body.strip("\n")
    if form.layout == "table":
        return _row(title, body, form, today)
    lead = form.sample.partition("\n")[0]
    item = _ITEM.match(lead) if form.layout == "list" else None
    title = _dated_like(title, lead[item.end() :] if item else lead.lstrip("# "), form, today)
    if form.layout == "headings":
        fields = _fields_like(form, f"{title}\n{body}", today)
        gap = "\n" if fields and body and not label_of(body) else ""
        heading = f"{'#' * form.level} {title}"
        if lead and not _HEADING.match(lead):
            heading = f"{title}\n{'=-'[form.level - 1] * max(3, len(title))}"
        return f"{heading}\n{fields}{gap}{below(body, form.level)}"
    if form.layout == "list":
        indent, bullet, _, mark, box = item.groups() if item else ("", "-", "", "", "")
        marker = f"{indent}{bullet or f'{number}{mark}'} "
        opening = f"{marker}{'[ ] ' if box else ''}{title}\n"
        gap = "" if NEW_BLOCK.match(body) else "\n"
        return opening + gap + textwrap.indent(below(body, 6), " " * len(marker))
    if form.layout == "lines":
        return f"{title} — {_flat(body)}" if body else title
    return f"**{title}**\n{below(body, 6)}" if lead.startswith("**") else f"{title}\n{body}"


def with_note(text: str, note: str, form: Form, today: date) -> str:
    """The entry with a dated note at its end, and today in its `Last touched` field."""
    lines = [_touched(line, today) for line in text.rstrip("\n").split("\n")]
    if form.layout == "table":
        cells = cells_of(lines[0])
        free = [n for n, kind in enumerate(_column_kinds(form.header)[: len(cells)]) if not kind]
        cells[free[-1] if free else -1] += f" ({today}: {_cell(note)})"
        return _row_of(cells)
    if form.layout == "list" and (item := _ITEM.match(lines[0])):
        indent = " " * (item.start(5) if item[5] else item.end())
        nested = _after_label(below(note, 6)).replace("\n", "\n  ")
        return "\n".join([*lines, textwrap.indent(f"- {today}:{nested}", indent)])
    if form.layout == "headings":
        return "\n".join([*lines, "", f"{today}:{_after_label(below(note, form.level))}"])
    return "\n".join([*lines, f"  Note of {today}: {_flat(note)}"])


def closings(text: str, word: str, form: Form) -> list[str]:
    """Ways to mark an entry closed where it stands, the most natural first."""
    first, newline, body = text.rstrip("\n").partition("\n")
    if form.layout == "table":
        cells, kinds = cells_of(first), _column_kinds(form.header)
        if "status" in kinds[: len(cells)]:
            cells[kinds.index("status")] = word
        else:
            cells[_title_column(form.header, first)] += f" [{word}]"
        return [_row_of(cells)]
    found = []
    lines = text.split("\n")
    for number, line in enumerate(lines):
        for label, value in fields_of(line):
            if label in words.STATUS_LABELS and value:
                changed = line.replace(value, word, 1)
                found.append("\n".join([*lines[:number], changed, *lines[number + 1 :]]))
    if (item := _ITEM.match(first)) and item[5]:
        found.append(text.replace("[ ]", "[x]", 1))
    if form.layout == "headings":
        at = 2 if UNDERLINE.fullmatch(body.partition("\n")[0]) else 1
        found.append("\n".join([*lines[:at], f"**Status**: {word}", *lines[at:]]))
    return [*found, f"{first.rstrip()} [{word}]{newline}{body}"]


def below(body: str, level: int) -> str:
    """`body` with its headings deeper than `level`, so that none of them starts another entry."""
    lines, fence = body.split("\n"), ""
    headings = {}
    for number, line in enumerate(lines):
        if (mark := _FENCE.match(line)) and fence in ("", mark[1]):
            fence = "" if fence else mark[1]
        elif not fence and (heading := _HEADING.match(line)):
            headings[number] = heading
    shift = max(0, level + 1 - min((len(heading[1]) for heading in headings.values()), default=7))
    for number, heading in headings.items() if shift else ():
        depth, rest = len(heading[1]) + shift, lines[number][heading.end() :]
        spaced = heading[0].endswith(" ")
        lines[number] = (
            f"{'#' * depth} {rest}" if depth <= 6 and spaced else f"\\{lines[number].lstrip()}"
        )
    return "\n".join([*lines, *([fence] if fence else [])])


def number_of(text: str) -> int:
    item = _ITEM.match(text)
    return int(item[3]) if item and item[3] else 0


def _dated_like(title: str, sample: str, form: Form, today: date) -> str:
    if dates.first(title) and (dates.leads(title) or form.layout != "lines"):
        return title
    found = next(dates.find(sample), None)
    if found and dates.leads(sample):
        opening = sample[: found[0]] if sample[: found[0]] in ("[", "(", "**") else ""
        closing = {"[": "]", "(": ")"}.get(opening, opening)
        after = _AFTER_DATE.match(sample, found[1])
        return f"{opening}{today}{closing}{after[1] if after else ' — '}{title}"
    if form.dated or form.layout == "lines":
        return f"{today} — {title}"
    return f"{title} ({today})" if found and sample.rstrip().endswith(")") else title


def _fields_like(form: Form, own: str, today: date) -> str:
    """The date and status lines that the sample has and this entry lacks."""
    have = {label for line in own.split("\n") for label, _ in fields_of(line)}
    found = []
    for line in form.sample.split("\n")[1:8]:
        fields = list(fields_of(line))
        if len(fields) == 1 and fields[0][0] not in have and (value := fields[0][1]):
            if fields[0][0] in words.STATUS_LABELS:
                found.append(line.replace(value, "pending" if value == "pending" else "open"))
            elif fields[0][0] in words.DATE_LABELS:
                found.append(line.replace(value, str(today)))
    if not (form.sample or dates.first(own)):
        found.append(f"**Started**: {today}")
    return "".join(f"{line}\n" for line in found)


def _touched(line: str, today: date) -> str:
    found = next(dates.find(line), None) if label_of(line) in words.TOUCHED_LABELS else None
    return f"{line[: found[0]]}{today}{line[found[1] :]}" if found else line


def _after_label(text: str) -> str:
    return f"\n{text}" if NEW_BLOCK.match(text) or text.startswith("#") else f" {text}"


def _flat(text: str) -> str:
    return " ".join(text.split())


def _cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", _flat(text))


def _row_of(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _column_kinds(header: str) -> list[str]:
    """For each column "date", "status" or "id"; empty for one that holds words."""
    kinds = {"date": words.DATE_LABELS, "status": words.STATUS_LABELS, "id": ("", "id", "no")}
    names = map(words.phrase, cells_of(header))
    return [next((kind for kind, labels in kinds.items() if name in labels), "") for name in names]


def _title_column(header: str, row: str) -> int:
    cells = cells_of(row)
    free = [n for n, kind in enumerate(_column_kinds(header)[: len(cells)]) if not kind]
    return next((n for n in free if len(words.tokens(cells[n])) > 2), free[0] if free else 0)


def _next_serial(cell: str) -> str:
    serial = re.fullmatch(r"(\D*)(\d{1,9})(\D*)", cell)
    return f"{serial[1]}{int(serial[2]) + 1:0{len(serial[2])}}{serial[3]}" if serial else ""


def _row(title: str, body: str, form: Form, today: date) -> str:
    kinds = _column_kinds(form.header)
    cells = [{"date": str(today), "status": "open"}.get(kind, "") for kind in kinds]
    main = _title_column(form.header, form.sample or form.header)
    if "id" in kinds[: len(sample := cells_of(form.sample))]:
        cells[kinds.index("id")] = _next_serial(sample[kinds.index("id")])
    cells[main] = _cell(title)
    rest = next((n for n in range(main + 1, len(kinds)) if not kinds[n]), main)
    cells[rest] = " — ".join(filter(None, (cells[rest], _cell(body))))
    return _row_of(cells)
