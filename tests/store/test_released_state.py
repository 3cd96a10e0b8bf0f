"""What each release left on a user's disk still opens, with nothing missing.

`python -m tests.store.test_released_state` stores this version's state under `released/`.
A stored release is never made again: when one fails here, the code needs a migration.
"""

import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import UTC
from pathlib import Path

import pytest

from praxisctl import VERSION
from praxisd.clock import Now
from tests.support.users import SimulatedUser, thoughts

RELEASES = Path(__file__).with_name("released")
# Roots are absolute, and inside MessagePack each follows its length in bytes. So a home is
# always as long as this placeholder, and one can replace the other anywhere.
PLACEHOLDER = "/home/user".ljust(64, "_")
RETRIES = "Retries hide the first error\nOnly the last failure is logged."
CACHE = "Is the price cache worth its bugs?\nThree of five incidents began there."
NAMES = "Test names could be sentences\nThey would read as a specification."


@contextmanager
def user_with_a_home_of_fixed_length():
    # Not tmp_path, which is often longer than the placeholder.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        home = f"{Path(folder).resolve()}/".ljust(len(PLACEHOLDER), "h")
        assert len(home.encode()) == len(PLACEHOLDER)
        with closing(SimulatedUser(Path(home))) as user:
            yield user


def moved(dump, old, new):
    return dump.replace(old, new).replace(old.encode().hex().upper(), new.encode().hex().upper())


def live_a_little(user):
    user.write("THOUGHTS.md", thoughts(RETRIES, CACHE, NAMES))
    user.write("lessons.md", "- Run the tests first\n- Read the error twice\n- Commit small\n")
    user.ok("init", "--no-docs", "--no-hooks")
    user.ok("track", "lessons.md", "--as", "praxis", "--soft", "2", "--hard", "3")
    user.start("first")
    user.clock.advance(600)
    user.ok("note", "Retries hide", "The first one was a refused connection.")
    user.ok("pin", "Test names")
    user.ok("archive")
    user.ok(
        *("outcome", "record", "--intended", "Add an index", "--result", "failed"),
        *("--lesson", "Build it outside a transaction", "--domain", "database"),
    )
    user.end("first")
    user.clock.advance(600)
    user.edit("THOUGHTS.md", f"### {CACHE}\n\n", "")
    user.ok("lost")


def store(user, release):
    home = str(user.home)
    # A rewrite keeps the old file for a moment, and its record would name a file left behind.
    journal = user.core.journal(user.home)
    with journal.exclusive():
        journal.rewriter(Now(user.clock(), UTC)).settle(for_good=True)
    shutil.copytree(home, release / "home", ignore=shutil.ignore_patterns(".*"))
    (release / "config.toml").write_text(moved(user.places.config.read_text(), home, PLACEHOLDER))
    with closing(sqlite3.connect(user.core.database.path)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        lines = [*dump_of(database), f"PRAGMA user_version = {version};\n"]
    (release / "praxisd.sql").write_text(moved("\n".join(lines), home, PLACEHOLDER), "utf-8")


def dump_of(database):
    """`iterdump` writes FTS5 tables in a form that some Python versions cannot load."""
    schema = "SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid"
    for kind, name, sql in database.execute(schema).fetchall():
        if name.startswith("search_") or name == "sqlite_sequence":
            continue
        yield f"{sql};"
        if kind == "table":
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({name})")]
            columns = ["rowid", *columns] if "VIRTUAL" in sql else columns
            quoted = ", ".join(f'quote("{column}")' for column in columns)
            for row in database.execute(f"SELECT {quoted} FROM {name}"):
                yield f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({', '.join(row)});"


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir()))
def upgraded(request):
    release = RELEASES / request.param
    with user_with_a_home_of_fixed_length() as user:

        def here(name):
            return moved((release / name).read_text("utf-8"), PLACEHOLDER, str(user.home))

        shutil.copytree(release / "home", user.home, dirs_exist_ok=True)
        user.write(user.places.config, here("config.toml"))
        user.places.prepare_state()
        with closing(sqlite3.connect(user.core.database.path)) as database:
            database.executescript(here("praxisd.sql"))
        user.restart()
        user.clock.advance(days=1)
        yield user
        assert user.core.database.damaged_files() == []


def test_this_version_is_stored():
    assert (RELEASES / VERSION / "praxisd.sql").is_file()


def test_settings_and_documents_are_there(upgraded):
    documents = {d["role"]: d for d in upgraded.json("scan")["documents"] if d["entries"]}
    assert {role: d["live"] for role, d in documents.items()} == {"thoughts": 2, "praxis": 2}
    assert documents["praxis"]["limits"]["hard"] == 3


def test_history_is_there(upgraded):
    assert "refused connection" in upgraded.ok("show", "Retries hide")
    assert upgraded.ok("show", "Retries hide", "--version", "1").strip().endswith(RETRIES)


def test_a_lost_entry_can_be_restored(upgraded):
    assert [entry["title"] for entry in upgraded.json("lost")] == [CACHE.split("\n")[0]]
    assert "price cache" in upgraded.ok("search", "incidents")
    upgraded.ok("restore", "--all")
    assert f"### {CACHE}\n\n### {NAMES}" in upgraded.read("THOUGHTS.md")


def test_an_archive_run_can_be_undone(upgraded):
    assert upgraded.json("status")["flow"]["archival_ops"] == 1
    upgraded.ok("archive", "--undo")
    lessons = "- Run the tests first\n- Read the error twice\n- Commit small\n"
    assert upgraded.read("lessons.md") == lessons


def test_the_session_is_there(upgraded):
    (session,) = upgraded.json("status")["sessions"]
    assert session["host"] == "claude"
    assert "Pipeline State" not in upgraded.start("first", "resume")


def test_the_pin_is_there(upgraded):
    assert [entry["title"] for entry in upgraded.json("list") if entry["pinned"]] == [
        "Test names could be sentences"
    ]


def test_the_outcome_is_there(upgraded):
    (outcome,) = upgraded.json("outcome", "list")
    assert (outcome["result"], outcome["lesson"]) == ("failed", "Build it outside a transaction")


if __name__ == "__main__":
    with user_with_a_home_of_fixed_length() as user:
        live_a_little(user)
        store(user, RELEASES / VERSION)
