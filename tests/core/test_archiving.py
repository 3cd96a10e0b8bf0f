import pytest

from tests.support.corpus import CASES, PUBLIC, adopt
from tests.support.users import thoughts

TIGHT = "".join(
    f"[roles.{role}]\nsoft = 1\nhard = 2\nmax_bytes = {size}\n"
    for role, size in [
        ("learning", 900),
        ("thoughts", 0),
        ("curiosity", 900),
        ("reflections", 0),
        ("praxis", 0),
    ]
)
ARCHIVE = "archives/thoughts/archive-2026-12-01.md"


def ideas(count, start=0):
    return [
        f"Idea {n}\n**Last touched**: 2026-11-{n + 1:02}\n\n#### Part\nText {n}."
        for n in range(start, count)
    ]


def files(user):
    found = (p for p in user.home.rglob("*") if p.is_file() and user.places.state not in p.parents)
    return {path: path.read_bytes() for path in found}


@pytest.mark.parametrize(("path", "expected"), CASES + PUBLIC)
@pytest.mark.parametrize(
    "convert", [bytes, lambda b: b"\xef\xbb\xbf" + b.rstrip().replace(b"\n", b"\r\n")]
)
def test_archive_then_undo_is_byte_identical(user, path, expected, convert):
    user.configure(TIGHT)
    document, entries = adopt(user, path, expected, convert)
    before, original = files(user), document.read_bytes()
    planned = user.json("archive", "--dry-run")["moved"]
    assert files(user) == before
    assert user.json("archive")["moved"] == planned
    assert user.json("lost") == []
    texts = {entry["id"]: original[slice(*entry["bytes"])] for entry in entries}
    for moved in planned:
        assert texts.pop(moved["id"]) in user.read(moved["to"]).encode()
    assert all(text in document.read_bytes() for text in texts.values())
    if planned:
        user.ok("archive", "--undo")
    assert files(user) == before
    assert [e["id"] for e in user.json("scan")["documents"][0]["entries"]] == [
        e["id"] for e in entries
    ]


def test_the_least_recently_touched_go_and_pinned_ones_stay(user):
    entries = ideas(10)
    entries[1] = "📌 " + entries[1]
    user.write("THOUGHTS.md", thoughts(*reversed(entries)))
    user.ok("pin", "Idea 0")
    user.ok("archive")
    assert list(user.entries()) == ["Idea 9", "Idea 8", "Idea 7", "📌 Idea 1", "Idea 0"]
    assert user.json("status")["flow"]["archival_ops"] == 1
    assert user.ok("archive") == "Nothing to archive.\n"


def test_the_log_keeps_30_days(user):
    user.write(
        "SESSION-LOG.md",
        f"# Log\n\n### {user.clock.day(30)} Kept\n\n### {user.clock.day(31)} Gone\n",
    )
    user.ok("archive")
    assert user.read("SESSION-LOG.md") == f"# Log\n\n### {user.clock.day(30)} Kept\n"


def test_over_a_size_budget_closed_entries_go_first(user):
    user.write("THOUGHTS.md", thoughts(*ideas(3), dissolved=["Done\n" + "word " * 10_000]))
    assert [entry["title"] for entry in user.json("archive")["moved"]] == ["Done"]


def test_an_uncertain_document_is_refused(user):
    text = thoughts(*ideas(12)) + "```\n### Swallowed\n"
    user.write("THOUGHTS.md", text)
    assert "never closed" in user.ok("archive")
    assert user.read("THOUGHTS.md") == text


def test_undo_merges_when_something_changed(user):
    user.write("THOUGHTS.md", thoughts(*ideas(10)))
    user.ok("archive")
    user.edit("THOUGHTS.md", "Text 5.", "Text 5, revised.\n\n### Fresh\nThought.")
    user.write(ARCHIVE, user.read(ARCHIVE) + "\nMy own remark.\n")
    user.ok("archive", "--undo")
    assert user.read("THOUGHTS.md") == thoughts(*ideas(10)).replace(
        "Text 5.", "Text 5, revised.\n\n### Fresh\nThought."
    )
    assert "My own remark." in user.read(ARCHIVE)
    assert "Idea" not in user.read(ARCHIVE)
    assert "no archive run" in user.run("archive", "--undo").err


def test_a_symlink_and_the_mode_are_kept(user):
    target = user.write("elsewhere/t.md", thoughts(*ideas(10)))
    target.chmod(0o640)
    (user.home / "THOUGHTS.md").symlink_to(target)
    user.ok("archive")
    assert (user.home / "THOUGHTS.md").is_symlink()
    assert (target.stat().st_mode & 0o777, target.read_text().count("Idea")) == (0o640, 5)
    assert [path.name for path in target.parent.iterdir()] == ["t.md"]


def test_a_repository_cannot_send_the_archive_outside(user):
    user.write("repo/THOUGHTS.md", thoughts(*ideas(10)))
    user.git("init", cwd=user.home / "repo")
    (user.home / "repo/archives").symlink_to(user.home)
    assert "outside this repository" in user.run("archive", "--docs", "repo").err


def test_automatic_archiving_waits_for_a_warning_and_for_every_session_to_end(user):
    user.write("LEARNING.md", thoughts(*ideas(10)))
    user.ok("init", "--no-hooks")
    user.write("THOUGHTS.md", thoughts(*ideas(10)))
    user.write("PRAXIS.md", thoughts(*ideas(10)))
    user.write("SESSION-LOG.md", "### 2026-01-01 Long ago\n")

    def live():
        return {d["role"]: d["live"] for d in user.json("scan")["documents"] if d["live"]}

    user.start("one"), user.end("one")
    assert live() == {"learning": 10, "thoughts": 10, "praxis": 10}
    assert "1 entry from ~/SESSION-LOG.md" in user.start("two")
    user.start("three"), user.end("two")
    assert live()["thoughts"] == 10
    user.end("three")
    assert live() == {"learning": 10, "thoughts": 5, "praxis": 10}
    pulse = user.start("four")
    assert "Archived between sessions: 5 entries from ~/THOUGHTS.md" in pulse
    assert "Merge or retire" in pulse
    assert "Archived" not in user.start("five")
    user.ok("archive", "--undo")
    for session in ("four", "five", "six", "seven"):
        user.start(session), user.end(session)
    assert live()["thoughts"] == 10
