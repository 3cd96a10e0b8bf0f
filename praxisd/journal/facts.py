"""Everything that can be told from the text of one entry alone."""

import re

from msgspec import Struct

from praxisd.clock import Stamp
from praxisd.journal import closure, dates, words
from praxisd.journal.fields import fields_of
from praxisd.journal.roles import RoleName
from praxisd.journal.source import digest
from praxisd.journal.titles import plain


class Facts(Struct, frozen=True, gc=False, array_like=True):
    title: str
    substance: str  # a digest that re-wrapping, markup and dates do not alter
    closed: str  # the word by which the entry closes itself
    touched: Stamp | None  # its `Last touched` field
    started: Stamp | None  # the date in its title, else a field such as `Started`, else its first
    latest: Stamp | None
    unclear_date: str
    pinned: bool


_HIDDEN = re.compile(r"^ *(`{3,}|~{3,}).*?(?:^ *\1|\Z)|<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
UNDERLINE = re.compile(r" {0,3}(?:-{2,}|={2,}) *")
_ORDINAL = re.compile(r"\A[\s#*]*\d{1,9}[.)]\s")
_DATE_LABEL = re.compile(rf"\b(?:{'|'.join(words.DATE_LABELS)})[*_ ]*[:：]")
_INSUBSTANTIAL = re.compile(r"[\W_]+")
_BOLD_LEAD = re.compile(r"\*\*(.{12,200}?)[:：]?\*\*")
NEW_BLOCK = re.compile(r"\s*(?:$|[-*+#>|] |\d+[.)] |```)")
# Only where an entry is a matter to settle does a check mark or a plain "Resolved." close it.
_SETTLED_LOOSELY = ("curiosity", "thoughts")
_LEAD_END = 1500  # markers are looked for this far from each end of a first paragraph


def analyse(text: str, header: str, role: RoleName, closed_words: frozenset[str]) -> Facts:
    """`header` is the first line of the table, if the entry is a row."""
    first_line, _, body = text.partition("\n")
    lines = _HIDDEN.sub("", body).split("\n")
    underlined = not header and UNDERLINE.fullmatch(lines[0])
    lead = first_line
    if header:
        fields = dict(zip(map(words.phrase, cells_of(header)), cells_of(text), strict=False))
        title = _row_title(fields, text)
    else:
        if not (underlined or first_line.lstrip().startswith("#")):
            wrapped = next((n for n, line in enumerate(lines) if NEW_BLOCK.match(line)), None)
            lead = " ".join([first_line, *map(str.strip, lines[:wrapped])])
        fields = _fields([first_line, *lines])
        title = _title(lead)

    def field(labels: frozenset[str]) -> str:
        return next((value for label, value in fields.items() if label in labels), "")

    stamps = [*filter(None, [dates.first(first_line)]), *dates.in_prose("\n".join(lines))]
    touched, started = field(words.TOUCHED_LABELS), field(words.STARTED_LABELS)
    answer = fields.get("answer", "") if role == "curiosity" else ""
    status = field(words.STATUS_LABELS) or (answer if answer.startswith("✅") else "")
    in_title = dates.first(first_line)
    return Facts(
        title=title or "(untitled)",
        substance=substance(text),
        closed="" if role in ("log", "self") else _closed(lead, lines, status, role, closed_words),
        touched=dates.first(touched),
        started=dates.first(started) or in_title or next(iter(stamps), None),
        latest=max(stamps, default=None),
        unclear_date=dates.unclear(touched) or dates.unclear(started) or _unclear(first_line),
        pinned="📌" in first_line or fields.get("pinned", "no").casefold() not in ("no", "false"),
    )


def essence(text: str) -> str:
    """`text` in lower case, without what changes when nothing new is said."""
    return _DATE_LABEL.sub(" ", dates.without(_ORDINAL.sub("", text)).casefold())


def letters(text: str) -> str:
    return _INSUBSTANTIAL.sub("", essence(text))


def substance(text: str) -> str:
    return digest(letters(text).encode())


def _fields(lines: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    heading = ""
    for line in lines:
        if line.startswith("#"):
            heading = words.phrase(line[:40])
        elif heading in words.STATUS_LABELS and line.strip():
            fields.setdefault(heading, line.strip(" *_`-"))
        if ":" in line or "：" in line:
            for label, value in fields_of(line):
                fields.setdefault(label, value)
    return fields


def _closed(lead: str, body: list[str], status: str, role: RoleName, known: frozenset[str]) -> str:
    loosely = role in _SETTLED_LOOSELY
    if len(lead) > 2 * _LEAD_END:
        lead = f"{lead[:_LEAD_END]} … {lead[-_LEAD_END:]}"
    word = closure.by_marker(lead, known, loosely=loosely)
    shape = closure.by_shape(lead, check_marks=loosely)
    if status:
        return closure.by_status(status, known) or shape
    if word or shape or not loosely:
        return word or shape
    # A note deep inside a long entry closes one of its points, not the entry.
    written = [line for line in body if line.strip()]
    outer = written[:3] + written[-1:] if len(written) <= 8 else written[:3]
    return next(filter(None, (closure.by_opening(line[:200], known) for line in outer)), "")


def _unclear(line: str) -> str:
    return next((line[start:end] for start, end, stamp in dates.find(line) if not stamp), "")


def _title(lead: str) -> str:
    bold = _BOLD_LEAD.search(lead, 0, 220)
    opens = bold and not lead.startswith("#") and not words.phrase(lead[: bold.start()])
    named = bold and opens and len(words.phrase(dates.without(bold[1])).split()) > 2
    text = plain(bold[1] if bold and named else lead)
    return text if len(text) <= 160 else text[:159] + "…"


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _row_title(fields: dict[str, str], row: str) -> str:
    """The first cell that says something, as opposed to giving a date, a number or a state."""
    cells = [plain(cell) for label, cell in fields.items() if label not in words.STATUS_LABELS]
    lengths = {cell: len(words.tokens(dates.without(cell))) for cell in cells}
    fullest = max(lengths, key=lengths.__getitem__, default=row)
    return next((cell for cell, length in lengths.items() if length > 2), fullest)[:160]
