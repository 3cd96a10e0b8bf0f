"""The concrete things that a text cites, and whether a repository has them."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple

from praxisd.journal import git, words

CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")

_EXTENSIONS = (
    "c|cc|cfg|cpp|cs|css|csv|ex|go|h|hpp|html|ini|ipynb|java|js|json|jsonl|jsx|kt|lock|log|lua|md"
    "|mjs|php|py|pyi|rb|rs|rst|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml|zig"
)
_PIECE = re.compile(r"[\w@~./:#%+=?&-]+", re.ASCII)
_FILE = re.compile(
    rf"((?:[\w@~.-]*/)+[\w.-]*\.[A-Za-z]\w{{0,7}}|[\w.-]+\.(?:{_EXTENSIONS}))(?:[:#][\w:-]+)?"
)
_FOLDER = re.compile(r"(?:[\w@~.-]+/)+")
_COMMIT = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}")
_IDENTIFIER = re.compile(r"\d|[^\W_]_[^\W_]|[a-z][A-Z]|^--\w|^/\w|[A-Z]{2}|\w\w\.\w\w|::")
_CODE = re.compile(r"`([^`\n]{1,200})`")
_QUOTATION = re.compile(r'["“„«「『](\w[^"”“»」』\n]{2,200})["”“»」』]')
_NAME = re.compile(r" (?<=[a-zß-ÿа-я,] )([A-ZÀ-ÞА-Я][^\W\d_]{2,})")
# Every writer uses these, whether or not anything happened.
_COMMONPLACE = words.CALENDAR | {"ai", "ok", "llm", "todo"}


class Reference(NamedTuple):
    kind: Literal["path", "commit", "other"]
    text: str


def references_in(title: str, body: str) -> frozenset[Reference]:
    """Paths, commits, addresses, code, numbers, names and quotations."""
    text = f"{title}\n{body}"
    pieces = {piece.rstrip(".:") for piece in set(_PIECE.findall(text))}
    plain = set(filter(_is_word, pieces))
    found = set(map(_cited, pieces - plain))
    for span in _CODE.findall(text):
        # A path counts as a path, however it is dressed.
        inside = map(_cited, _PIECE.findall(span))
        claim = next((r for r in inside if r and r.kind != "other"), None)
        found.add(claim or Reference("other", span.casefold()))
    # Titles are often capitalised throughout, so names come from the body alone.
    others = _NAME.findall(body) + _QUOTATION.findall(body)
    if len(CJK.findall(body)) * 4 > len(body):
        others += plain  # there, a word in Latin letters is a name or a term
    found.update(Reference("other", other.casefold()) for other in others)
    return frozenset(r for r in found if r and r.text not in _COMMONPLACE)


def _is_word(piece: str) -> bool:
    return piece.isalpha() and (piece.islower() or piece.istitle())


def _cited(piece: str) -> Reference | None:
    piece = piece[:200].rstrip(".:?-_").lstrip("_")
    if file := _FILE.fullmatch(piece):
        return Reference("path", file[1].removeprefix("./"))
    if _FOLDER.fullmatch(piece):
        return Reference("path", piece.removeprefix("./").rstrip("/"))
    if _COMMIT.fullmatch(piece):
        return Reference("commit", piece)
    return Reference("other", piece.casefold()) if _IDENTIFIER.search(piece) else None


def missing_from(repository: Path, references: Collection[Reference]) -> set[Reference]:
    """The paths and commits that a repository does not have. What git cannot tell is not missing.

    A path may be cited by its last parts alone, as `retry.py` for `worker/retry.py`.
    """
    missing: set[Reference] = set()
    paths = {r: _within(repository, r.text) for r in references if r.kind == "path"}
    elsewhere = {r: p for r, p in paths.items() if not (p and os.path.lexists(repository / p))}
    if elsewhere and (listing := git.run(repository, "ls-files", "-z")) is not None:
        tracked = "/" + os.fsdecode(listing).replace("\0", "/\0/")
        missing.update(r for r, p in elsewhere.items() if not p or f"/{p}/" not in tracked)
    if commits := [r for r in references if r.kind == "commit"]:
        names = [commit.text for commit in commits]
        known = git.run(repository, "rev-list", "--no-walk", "--ignore-missing", *names, "--")
        if known is not None:
            hashes = "\n" + known.decode()
            missing.update(commit for commit in commits if f"\n{commit.text}" not in hashes)
    return missing


def _within(repository: Path, cited: str) -> str:
    """The path from the repository's root; empty if it leads outside."""
    path = os.path.normpath(cited).removeprefix(f"{repository}/")
    return "" if path.startswith(("/", "~", "..")) else path
