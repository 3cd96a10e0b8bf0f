"""Journals with known counts: the project's own cases, and public ones where they are at hand."""

import json

import pytest

from praxisd.journal.roles import ROLES
from tests.support.users import REPOSITORY, SHARED


def labelled(folder):
    listing = folder / "expected.json"
    files = json.loads(listing.read_text())["files"] if listing.exists() else []
    return [pytest.param(folder / file["file"], file, id=file["file"]) for file in files]


CASES = labelled(REPOSITORY / "tests/journal/cases")
PUBLIC = [case for case in labelled(SHARED / "journals") if case.id.startswith("real/")]


def adopt(user, path, expected, convert=bytes):
    """Make a file this user's document of its role. Skips one that is not read with certainty."""
    document = user.write(ROLES[expected["role"]].files[0], convert(path.read_bytes()))
    (scan,) = user.json("scan")["documents"]
    if not scan["certain"] or not scan["entries"]:
        pytest.skip("it has no certain entries")
    return document, scan["entries"]
