"""Dates as people write them. One that could mean two days is never guessed."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from praxisd.clock import Stamp

_MONTH_NAMES = (
    "january jan januar janvier enero janeiro",
    "february feb februar février febrero fevereiro",
    "march mar märz mars marzo março",
    "april apr avril abril",
    "may mai mayo maio",
    "june jun juni juin junio junho",
    "july jul juli juillet julio julho",
    "august aug août agosto",
    "september sept sep septembre septiembre setembro",
    "october oct oktober okt octobre octubre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre diciembre dezembro",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = "|".join(_MONTHS)
_YEAR = r"(?:19[7-9]|20\d)\d"
_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"

# Every spelling is found from its digits, so that the search skips prose quickly.
_DATE = re.compile(
    rf"""(?=\d)(?<![0-9])(?:
        (?P<y1>{_YEAR})\ ?[-/.年년‐‑–]\ ?(?P<m1>\d\d?)\ ?[-/.月월‐‑–]\ ?(?P<d1>\d\d?)(?!\d)[日일]?
            (?:[T\ ](?P<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\ ?(?P<zone>Z\b|UTC\b|[+-]\d\d:?\d\d)?)?
      | (?P<y2>20\d\d)(?P<m2>[01]\d)(?P<d2>[0-3]\d)(?![0-9a-z])
      | (?P<d3>\d\d?){_ORDINAL}[-\ ](?:of\ |de\ )?(?P<m3>{_MONTH})\.?,?[-\ ](?:de\ )?(?P<y3>{_YEAR})
      | (?P<d4>\d\d?){_ORDINAL},?\ (?P<y4>{_YEAR})
      | (?<![./])(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<y5>{_YEAR})
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_MONTH_BEFORE = re.compile(rf"\b({_MONTH})\.? $", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"(?<=[a-zA-Z0-9][-_/.=@])|(?<=[a-zA-Z/`])")
_NAME_AFTER = re.compile(r"[-_.][a-zA-Z]|/")
_YEARLESS = re.compile(
    rf"\d\d?[/.]\d\d?(?:[/.]\d\d)?\b|(?:{_MONTH})\.? \d\d?\b|\d\d?{_ORDINAL} (?:{_MONTH})\b",
    re.IGNORECASE,
)


def find(text: str) -> Iterator[tuple[int, int, Stamp | None]]:
    """The start, end and meaning of each date in `text`. An ambiguous one means None."""
    for match in _DATE.finditer(text):
        start = match.start()
        if match["y1"]:
            year, month, day = match["y1"], int(match["m1"]), int(match["d1"])
        elif match["y2"]:
            year, month, day = match["y2"], int(match["m2"]), int(match["d2"])
        elif match["y3"]:
            year, month, day = match["y3"], _MONTHS[match["m3"].lower()], int(match["d3"])
        elif match["y4"]:
            named = _MONTH_BEFORE.search(text, max(0, start - 12), start)
            if not named or named[1].lower() not in _MONTHS:
                continue
            start = named.start()
            year, month, day = match["y4"], _MONTHS[named[1].lower()], int(match["d4"])
        else:
            year, (month, day) = match["y5"], sorted((int(match["a"]), int(match["b"])))
            if 0 < month < day <= 12:
                yield start, match.end(), None
                continue
        try:
            stamp = date(int(year), month, day).isoformat()
            if match["zone"]:
                zone = match["zone"].upper().replace("UTC", "Z")
                instant = datetime.fromisoformat(f"{stamp}T{match['time']}{zone}")
                stamp = instant.isoformat(timespec="seconds")
        except ValueError:
            continue
        yield start, match.end(), stamp


def first(text: str) -> Stamp | None:
    return next((stamp for _, _, stamp in find(text) if stamp), None)


def in_prose(text: str) -> list[Stamp]:
    """The dates that are not part of a path, a version or another name."""
    return [
        stamp
        for start, end, stamp in find(text)
        if stamp and not (_NAME_BEFORE.match(text, start) or _NAME_AFTER.match(text, end))
    ]


def unclear(value: str) -> str:
    """The date that opens `value`, if it could mean more than one day."""
    for start, end, stamp in find(value):
        return "" if stamp else value[start:end]
    yearless = _YEARLESS.match(value)
    return yearless[0] if yearless else ""


def without(text: str) -> str:
    pieces, position = [], 0
    for start, end, _ in find(text):
        pieces.append(text[position:start])
        position = end
    return " ".join([*pieces, text[position:]])


def leads(line: str) -> bool:
    """Whether a line opens with a date, ignoring brackets and emphasis."""
    head = line[:48].lstrip("*_[(`【 ")
    return next((start == 0 for start, _, _ in find(head)), False)
