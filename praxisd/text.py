"""Users' text made safe to show, and the small phrases that every answer needs."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
# Brackets could imitate the end of a pulse, or a host's own tags.
_BRACKETS = str.maketrans('[]<>"', "()‹›'")


def one_line(text: str, limit: int = 200) -> str:
    """`text` without line breaks or terminal codes, cut to `limit` characters."""
    line = " ".join(_CONTROLS.sub(" ", text[: limit * 4]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def inert(text: str, limit: int = 200) -> str:
    """One line that cannot close the block or the quotation marks around it."""
    return one_line(text, limit).translate(_BRACKETS)


def quoted(title: str, limit: int = 70) -> str:
    return f'"{inert(title, limit)}"'


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def kilobytes(size: int) -> str:
    return f"{round(size / 1000):,} KB" if size >= 10_000 else f"{size:,} bytes"


def lines_of(text: str) -> list[str]:
    """`text` line by line with its spacing, but without terminal codes."""
    return [_CONTROLS.sub(" ", line.expandtabs(4)) for line in text.splitlines()]
