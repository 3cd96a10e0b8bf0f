"""Whether an entry says of itself that it is finished."""

import re
from functools import lru_cache

from praxisd.journal import words

_TICKED = re.compile(r"\s*(?:#+|[-*+]|\d+[.)])\s+\[[xX✓✔-]\]\s")
_STRUCK = re.compile(r"[\s#*+|_-]*(?:\[ \] )?(?:[\w-]{1,12}[.):|]?[ *|]+){0,2}(?:~~|<(?:s|del)>)")
_CHECK_MARKS = frozenset("✅✔☑✓")
_PARTLY = re.compile(r"\b(?:not|partial|partially|partly|mostly|half|un|to be|being|almost)\b")


@lru_cache(maxsize=16)
def _markers(closed_words: frozenset[str]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    word = "|".join(sorted(map(re.escape, closed_words), key=len, reverse=True)) or "(?!)"
    # A marker stands apart from the sentence around it; "the socket is closed" is no marker.
    ends = r"(?=[*_ ]*(?:$|[:：.,;!)\]】）(—–|→✅]|-\s|\d|(?:on|in|by|via|as|at|for)\b))"
    anywhere = rf"(^|[?？.。(\[【（—–|→:：*_~✅]|\s-)\s*({word})\b{ends}"
    opening = rf"[\s>*_+✅\[-]*({word})[*_ ]*(?:[:：.(\]—–]|\d|$)"
    return re.compile(anywhere, re.IGNORECASE), re.compile(opening, re.IGNORECASE)


def by_status(value: str, closed_words: frozenset[str]) -> str:
    """The closed word that a status field gives, if any."""
    value = re.sub("~~[^~]*~~", "", value[:80]).strip()
    # In "open → resolved" the last state counts, but "resolved → see D4" has only one.
    steps = [words.phrase(step) for step in re.split("→|->", value)]
    said = steps[-1] if steps[-1] in closed_words | words.LIVE | {"reopened"} else steps[0]
    word = max((w for w in closed_words if f"{said} ".startswith(f"{w} ")), key=len, default="")
    if word or not _CHECK_MARKS.intersection(value[:3]):
        return word
    return "" if _PARTLY.search(said) or words.LIVE.intersection(said.split()) else "done"


def by_shape(line: str, *, check_marks: bool) -> str:
    """ "done" for a first line that is ticked or struck through."""
    if _TICKED.match(line) or _STRUCK.match(line):
        return "done"
    checked = check_marks and _CHECK_MARKS.intersection(line) and not _PARTLY.search(line.lower())
    return "done" if checked else ""


def by_marker(lead: str, closed_words: frozenset[str], *, loosely: bool) -> str:
    """The closed word that marks a title: `[resolved]`, `*Resolved.*` or `— RESOLVED`.

    Lessons often tell of a bug that was "Fixed by ...", so without `loosely` only a word in
    capitals or in brackets counts.
    """
    for match in _markers(closed_words)[0].finditer(lead):
        before, word = match.groups()
        if _PARTLY.search(lead[max(0, match.start() - 12) : match.start()].lower()):
            continue
        after = lead[match.end() :].lstrip("*_ ")
        bracketed = before in tuple("([【（") and (loosely or after[:1] in tuple(")]】）"))
        set_off = not after[:1].isalpha() or (
            before in tuple("*_") and match.end(1) == match.start(2)
        )
        if bracketed or (word.isupper() and (loosely or set_off)) or (loosely and set_off):
            return word.casefold()
    return ""


def by_opening(line: str, closed_words: frozenset[str]) -> str:
    """The closed word that opens a line of the body, as in `**Resolved**: 2026-10-12`."""
    match = _markers(closed_words)[1].match(line)
    wrapped = line[:1].islower()  # the end of a sentence that began on the line before
    return match[1].casefold() if match and not wrapped else ""
