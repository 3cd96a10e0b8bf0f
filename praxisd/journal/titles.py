"""What a heading or the first line of an item says about itself."""

import re
from functools import lru_cache

from msgspec import Struct

from praxisd.journal import dates, words

_MARKER = re.compile(
    r"\s*(?:#{1,6}\s*|(?:[-*+]|\d{1,9}[.)])(?:\s+|$)|[•・●]\s*)(?:\[[ xX~-]\]\s+)?"
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()]{0,300}\)")
_MARKUP = re.compile(
    r"\*\*|~~|`|<!--.*?-->|</?(?:a|b|i|s|del|strong|em|br|details|summary)\b[^<>]*>|\s#+\s*$"
)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_SUBTITLE = re.compile(r"\s[-–—/|]+\s|[:：—]")
_TAGGED = re.compile(
    r"""\W{0,4}(?:
        [A-Z]{1,8}[-_]?\#?\d+\b                                  # L-0001, Q3, ADR-12
      | (?i:lesson|learning|question|entry|day|session|rule|mistake|error|issue|bug|decision
           |pattern|insight|incident|iteration|cycle|run|round|lección|leçon|教训|教訓|교훈)
        \ ?(?:\#?\d|[:：]\ ?\S)
      | [^\W\d]+\ \#\d+\b | \d\d?:\d\d\b                       # Reflection #4, 09:15
    )""",
    re.VERBOSE,
)
_NUMBERED = re.compile(r"\W{0,3}\d{1,4}(?:\.\d+)?[.):、 ]")
_TEMPLATE = re.compile(
    r"""YYYY | ^\W{0,6}\[(?:template|example)\] | \(fill\ in\)
      | ^\W{0,6}[\[<{](?:date|short\ [\w ]+|[\w ]*title)[\]>}]""",
    re.IGNORECASE | re.VERBOSE,
)
_MONTH = re.compile(r"\W*(?:20\d\d[-/年]\d\d?月?|[A-Z][a-z]{2,8} 20\d\d|20\d\d)\W*")
_MONTH_FIRST = re.compile(r"\W?20\d\d-[01]\d\b")
_PLACEHOLDER = re.compile(
    r"|none|n a|tbd|todo|empty|nothing|(?:none|nothing|no \w+(?: \w+)?) (?:\w+ )?(?:yet|so far)\b.*"
    r"|(?:currently )?none(?: currently| right now| at the moment| at present)?(?: \w+)?"
    r"|no (?:open|active) \w+|(?:add|append) .{0,40}(?:here|below)\b.*|なし|暂无|无|없음"
)


class Title(Struct, frozen=True, gc=False):
    text: str
    name: str  # the words before any subtitle or aside
    wording: str  # all its words
    length: int  # in words
    dated: bool
    only_date: bool
    tagged: bool  # by an id, a serial number or a question mark
    numbered: bool
    subtitled: bool
    template: bool


def plain(line: str) -> str:
    """The text of a heading or an item's line, without its markers and markup."""
    text = line[marker.end() :] if (marker := _MARKER.match(line)) else line
    return _MARKUP.sub("", _LINK.sub(r"\1", text[:1000])).strip()


@lru_cache(maxsize=1 << 16)
def title_of(line: str) -> Title:
    text = plain(line)
    undated = dates.without(text)
    head, *subtitle = _SUBTITLE.split(_ASIDE.sub(" ", undated), maxsplit=1)
    rest = words.phrase(_ASIDE.sub(" ", undated)).split()
    dated = undated != text or bool(_MONTH.fullmatch(text) or _MONTH_FIRST.match(text))
    return Title(
        text=text,
        name=words.phrase(head),
        wording=" ".join(rest),
        length=words.length(rest),
        dated=dated,
        only_date=dated and (bool(_MONTH.fullmatch(text)) or words.CALENDAR.issuperset(rest)),
        tagged=bool(_TAGGED.match(text)) or text.endswith(("?", "？")),
        numbered=bool(_NUMBERED.match(undated)),
        subtitled=bool(subtitle and words.phrase(subtitle[0])),
        template=bool(_TEMPLATE.search(text)) and not dated and len(rest) <= 9,
    )


def is_placeholder(line: str) -> bool:
    """Whether a line only stands in for entries to come, as "(none yet)" does."""
    if len(line) > 160:
        return False
    text = plain(line)
    aside = text.strip("_*.。")
    if _TEMPLATE.match(text.lstrip("[")) or _ASIDE.fullmatch(aside):
        return True
    return bool(_PLACEHOLDER.fullmatch(words.phrase(text))) and not any(map(str.isdigit, text))


@lru_cache(maxsize=4096)
def section_state(name: str, closed_words: frozenset[str]) -> str | None:
    """What a heading says of the entries under it, if it is the name of a section.

    That is a closed word, "live", or "" for a name such as "Entries" that says neither.
    """
    if name in closed_words:
        return name
    if name in words.LIVE:
        return "live"
    first, *rest = name.split() or [""]
    if first in closed_words and rest[:1] in (["by"], ["on"], ["in"], ["this"], ["since"]):
        return first
    known = closed_words | words.LIVE | words.CONTENTS
    parts = name.split()
    if not name.isascii() and len(parts) == 1:
        parts = re.findall("|".join([*sorted(known, key=len, reverse=True), "[^的の]"]), name)
    if not 0 < len(parts) <= 5 or not (known | words.FILLERS).issuperset(parts):
        return None
    if words.LIVE.intersection(parts) - {"old", "older", "earlier", "recent"}:
        return "live"
    closed = next((part for part in parts if part in closed_words), "")
    return closed or ("live" if words.LIVE.intersection(parts) else "")
