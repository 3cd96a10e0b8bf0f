"""One text, reduced to what is compared: its words, phrases, questions and references."""

import re
import unicodedata
from typing import NamedTuple

from praxisd.journal import dates, words
from praxisd.reflection.references import CJK, Reference, references_in

# Enough to tell any entry from another, and it bounds what one can cost.
MAX_CHARACTERS = 6000

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|[\u200b\ufeff]", re.DOTALL)
_FENCED = re.compile(r"^ *(`{3,}|~{3,}).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
# Times, list numbers and session counters differ even when nothing else does.
_COUNTERS = re.compile(
    r"""^[\ \t#*>-]*\d{1,9}[.)]\s | \b(?:\d\d?:\d\d(?::\d\d)?(?:\ ?[ap]m\b|Z)? | \d{4}-\d\d-\d\d
      | (?:day|session|cycle|entry|run|iteration|week|heartbeat|reflection|note|log)\ ?\#?\d+\b)
      | 第\ ?\d+\ ?[天日回次] | \d{1,9}\ ?(?:日目|回目|일차)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# The form that an entry is written on: its sub-headings, and the labels of its fields.
_FORM = re.compile(
    r"^ *#+ .{0,40}$|^[ \t*+-]*\*\*[^*\n]{1,30}(?::\*\*|\*\*:)|^[ \t]*[*+-] [\w -]{1,20}:",
    re.MULTILINE,
)
_DIGITS = re.compile(r"\d+")
_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。\n]?")
_SHORTEST_TITLE = 5


class Passage(NamedTuple):
    length: int  # in words, or their like in a script without spaces
    tokens: list[int]  # words and phrases are held as hashes, which compare sooner
    vocabulary: frozenset[int]
    phrases: frozenset[int]
    questions: list[frozenset[int]]
    references: frozenset[Reference]
    is_stub: bool  # a bare label, with nothing to judge


def passage_of(text: str) -> Passage:
    """The first line is taken as a title if more lines follow."""
    text = "\n".join(text[: 2 * MAX_CHARACTERS].splitlines())
    text = (
        _UNSEEN.sub("", unicodedata.normalize("NFKC", text)[:MAX_CHARACTERS])
        .strip()
        .replace("؟", "?")
    )
    text = _COUNTERS.sub(" ", dates.without(text))
    title, _, body = text.partition("\n") if text.startswith(("#", "**")) else ("", "", text)
    body = _FORM.sub(" ", body)
    tokens = _tokens(f"{title}\n{body}")
    # The ends are marked, so that even one word makes a phrase.
    marked = [0, *tokens, 0]
    triples = zip(marked, marked[1:], marked[2:], strict=False)
    sentences = _SENTENCE.findall(f"{title}\n{_FENCED.sub(' ', body)}") if "?" in text else []
    asked = (frozenset(_tokens(sentence)) for sentence in sentences if sentence.endswith("?"))
    length = len(tokens) - len(CJK.findall(text)) // 2
    return Passage(
        length=max(length, 0),
        tokens=tokens,
        vocabulary=frozenset(tokens),
        phrases=frozenset(map(hash, triples)),
        questions=[question for question in asked if len(question) > 2],
        references=references_in(title, body),
        is_stub=not tokens or (len(tokens) < _SHORTEST_TITLE and not (title and body.strip())),
    )


def _tokens(text: str) -> list[int]:
    return list(map(hash, words.tokens(_DIGITS.sub("0", text))))
