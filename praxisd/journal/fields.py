"""Labelled values inside an entry, such as `**Status**: pending`."""

import re
from collections.abc import Iterator

from praxisd.journal import words

_LABEL = r"[*_]{0,2}([^\W\d_][\w ]{0,23}?)[*_]{0,2} ?[:：][*_]{0,2}"
_LEADING = re.compile(rf"\s*(?:[-*+>] +)?[^\w\s*]{{0,3}} ?{_LABEL}")
_FOLLOWING = re.compile(rf"(?: [|·•] |\. +(?=\*\*)| (?=\*\*\w)){_LABEL}")


def label_of(line: str) -> str:
    match = _LEADING.match(line)
    return words.phrase(match[1]) if match else ""


def fields_of(line: str) -> Iterator[tuple[str, str]]:
    """Each label on a line, in lower case, with its value."""
    match = _LEADING.match(line) or _FOLLOWING.search(line)
    while match:
        following = _FOLLOWING.search(line, match.end())
        value = line[match.end() : following.start() if following else None]
        yield words.phrase(match[1]), value.strip(" *_`")
        match = following
