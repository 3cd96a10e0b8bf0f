import re

import pytest

from tests.support.corpus import CASES, PUBLIC, adopt
from tests.support.journals import Writer
from tests.support.users import thoughts

CACHE = "Is the cache worth it?\nThree incidents began with stale prices in the basket."
RETRY = "Retries hide errors\nThe worker logs only its last failure, usually a timeout."
NAMES = "Test names as sentences\nA failing test should read like a bug report."
DONE = "Small commits\nThey are easier to revert."
WHOLE = thoughts(CACHE, RETRY, NAMES, graduated=[DONE])
NEW = "### Queue depth\nNobody graphs it.\n"


@pytest.fixture
def ids(user):
    user.write("THOUGHTS.md", WHOLE)
    user.ok("init", "--no-hooks")
    user.start()
    return {title: entry["id"] for title, entry in user.entries().items()}


def lost(user):
    return [entry["title"] for entry in user.json("lost")]


def moved(user):
    return bool(user.json("status")["flow"]["last_movement"])


@pytest.mark.parametrize(("path", "expected"), CASES + PUBLIC)
@pytest.mark.parametrize("new", [None, b"", b"- Zebras graze quietly.\n", NEW.encode(), b"Oops.\n"])
def test_overwrite_then_restore_is_byte_identical_but_for_the_new_text(user, path, expected, new):
    document, entries = adopt(user, path, expected)
    original = document.read_bytes()
    document.unlink() if new is None else document.write_bytes(new)
    assert len(lost(user)) == len(entries)
    user.ok("restore", "--all")
    result = document.read_bytes()
    assert original in (result.replace((new or b"") + gap, b"", 1) for gap in (b"", b"\n"))
    assert (new or b"") in result
    assert lost(user) == []


def test_20_entries_become_1(user):
    writer = Writer()
    user.write("REFLECTIONS.md", "".join(writer.entry() for _ in range(20)))
    user.ok("init", "--no-hooks")
    user.start()
    before = user.entries()
    user.write("REFLECTIONS.md", writer.entry())
    assert "LOST: 20 entries vanished from ~/REFLECTIONS.md" in user.hook("PostToolUse")
    assert user.prompt() == ""
    assert "LOST" in user.start("next")
    assert not moved(user)
    user.ok("restore", "--all")
    after = user.entries()
    assert len(after) == 21
    assert all(
        after[t]["id"] == e["id"] and after[t]["touched"] == e["touched"] for t, e in before.items()
    )
    assert not moved(user)


def test_restoring_keeps_what_was_written_since(user, ids):
    user.write("THOUGHTS.md", thoughts(CACHE, NAMES, graduated=[DONE]))
    assert lost(user) == ["Retries hide errors"]
    user.write("THOUGHTS.md", thoughts(CACHE + " More.", NAMES, "Late\nIdea.", graduated=[DONE]))
    user.ok("restore", "retries")
    assert user.read("THOUGHTS.md") == thoughts(
        CACHE + " More.", RETRY, NAMES, "Late\nIdea.", graduated=[DONE]
    )


def test_restoring_one_by_one_brings_each_section_back(user, ids):
    user.write("THOUGHTS.md", NEW)
    for title in ("Small commits", "Retries hide errors", "Test names", "Is the cache"):
        user.ok("restore", title)
    states = {title: entry["state"] for title, entry in user.entries().items()}
    assert states == dict.fromkeys([*ids, "Queue depth"], "live") | {"Small commits": "closed"}
    text = user.read("THOUGHTS.md")
    assert text.index(CACHE) < text.index(RETRY) < text.index(NAMES) < text.index(DONE)


def test_two_losses_in_a_row(user, ids):
    user.write("THOUGHTS.md", thoughts(CACHE, NAMES, graduated=[DONE]))
    user.ok("scan")
    user.clock.advance(60)
    user.write("THOUGHTS.md", "")
    user.ok("restore", "--all")
    assert user.read("THOUGHTS.md") == WHOLE


def test_a_deliberate_deletion_is_dismissed_and_still_restorable(user, ids):
    user.write("THOUGHTS.md", thoughts(CACHE, NAMES, graduated=[DONE]))
    user.ok("dismiss", "--all")
    assert (lost(user), user.prompt()) == ([], "")
    user.ok("restore", ids["Retries hide errors"])
    assert user.read("THOUGHTS.md") == WHOLE


@pytest.mark.parametrize(
    "text",
    [
        thoughts(CACHE, RETRY, NAMES),
        WHOLE.replace("Retries hide errors", "Log every failure"),
        WHOLE.replace("### Retries", "Also: retries"),
        WHOLE.replace("\n", "\r\n"),
        thoughts(
            CACHE, NAMES, graduated=[DONE], dissolved=["Retries hide errors (dissolved)\nNo."]
        ),
        thoughts(CACHE, NAMES, graduated=[DONE]).replace(
            "## Dissolved", "## Done\n- Retries hide errors → REFLECTIONS.md"
        ),
        WHOLE.replace(
            RETRY, "Only the last failure is logged\nOur workers hide what failed first."
        ),
    ],
    ids=[
        "one finished entry",
        "retitling",
        "merged into its neighbour",
        "line ends",
        "a marker",
        "a stub",
        "reworded",
    ],
)
def test_no_alarm(user, ids, text):
    user.write("THOUGHTS.md", text)
    assert (lost(user), user.prompt()) == ([], "")


@pytest.mark.parametrize("archive", ["archives/thoughts/old.md", "THOUGHTS-ARCHIVE.md"])
def test_archiving_by_hand_is_no_loss(user, ids, archive):
    user.write("THOUGHTS.md", thoughts(CACHE, NAMES, graduated=[DONE]))
    assert lost(user)
    user.write(archive, f"## {RETRY}\n")
    assert lost(user) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Use uv", "Use uv instead of pip for all installs"),
        ("Run tests before pushing", "Always run the test suite before you push"),
        ("Who owns billing?", "[x] Who owns billing? — Answered: the payments team, since March."),
    ],
)
def test_a_short_entry_may_grow(user, before, after):
    user.write("CURIOSITY.md", f"- {before}\n- Keep this\n")
    user.ok("scan")
    user.edit("CURIOSITY.md", before, after)
    assert lost(user) == []


@pytest.mark.parametrize("count", [1, 2])
def test_a_shared_template_does_not_hide_an_overwrite(user, count):
    def error(number, text):
        return f"## Error {number}\n**Status**: pending\nAdd a test, update docs.\n{text}\n"

    user.write("LEARNING.md", "".join([error(1, "DNS timeout."), error(2, "Disk full.")][:count]))
    user.ok("scan")
    user.write("LEARNING.md", error(3, "Wrong locale."))
    assert len(lost(user)) == count


@pytest.mark.parametrize(
    "text", [WHOLE[: WHOLE.index(" only its last")], re.sub(r"\n[A-Z].*", "", WHOLE)]
)
def test_an_entry_that_is_cut_short_is_a_loss_and_no_development(user, ids, text):
    user.write("THOUGHTS.md", text)
    assert "cut short in ~/THOUGHTS.md" in user.prompt()
    assert not moved(user)
    user.ok("restore", "--all")
    assert (user.read("THOUGHTS.md"), lost(user), moved(user)) == (WHOLE, [], False)


@pytest.mark.parametrize("by_itself", [False, True])
def test_a_document_without_entries_is_covered_too(user, ids, by_itself):
    text = "# Self\n\nI prize candour, work patiently and check twice.\n"
    user.write("SELF.md", text)
    assert lost(user) == []
    user.write("SELF.md", "")
    assert "the text of ~/SELF.md vanished" in user.prompt()
    user.write("SELF.md", text) if by_itself else user.ok("restore", "--all")
    assert (user.read("SELF.md"), lost(user)) == (text, [])


def test_a_move_into_a_new_document(user):
    user.write("THOUGHTS.md", WHOLE)
    user.ok("scan")
    user.clock.advance(5)
    user.write("REFLECTIONS.md", f"### {CACHE}\n")
    user.ok("scan")
    user.write("THOUGHTS.md", thoughts(RETRY, NAMES, graduated=[DONE]))
    assert (lost(user), user.json("status")["flow"]["graduations"]) == ([], 1)


def test_git_and_a_writer_between_two_looks(user, ids):
    user.git("init", "-b", "main")
    user.git("add", "THOUGHTS.md")
    user.git("commit", "-m", "notes")
    user.git("checkout", "-b", "work")
    user.ok("add", "thoughts", "Branch idea")
    user.git("commit", "-am", "idea")
    user.git("checkout", "main")
    user.edit("THOUGHTS.md", "## Graduated", NEW + "## Graduated")
    assert lost(user) == []
    user.write("THOUGHTS.md", "")
    user.git("commit", "-am", "oops")
    user.git("checkout", "-b", "later")
    assert len(lost(user)) == 5


def test_git_is_neither_loss_nor_movement(user, ids):
    def quiet_after(*argv):
        user.git(*argv)
        assert (lost(user), user.json("status")["flow"]) == ([], flow)

    user.git("init", "-b", "main")
    user.git("commit", "--allow-empty", "-m", "nothing")
    user.git("branch", "before")
    user.git("add", "THOUGHTS.md")
    user.git("commit", "-m", "notes")
    user.git("checkout", "-b", "work")
    user.write(
        "THOUGHTS.md", thoughts(CACHE + " More.", NAMES, "Late\nIdea.", graduated=[DONE, RETRY])
    )
    flow = user.json("status")["flow"]
    user.clock.advance(days=1)
    quiet_after("stash")
    quiet_after("stash", "pop")
    quiet_after("commit", "-am", "work")
    for branch in ("main", "before", "work"):
        quiet_after("checkout", branch)
    quiet_after("rebase", "--force-rebase", "before")
    assert user.entries()["Retries hide errors"]["id"] == ids["Retries hide errors"]


@pytest.mark.parametrize("then", [("add", "THOUGHTS.md"), ("commit", "-am", "oops")])
def test_an_overwrite_is_a_loss_even_if_git_has_it_before_we_look(user, ids, then):
    user.git("init")
    user.git("add", "THOUGHTS.md")
    user.git("commit", "-m", "notes")
    user.write("THOUGHTS.md", NEW)
    user.git(*then)
    assert len(lost(user)) == 4


def test_history_shows_the_path_and_gives_a_version_back(user, ids):
    entry = ids["Retries hide errors"]
    user.edit("THOUGHTS.md", "usually a timeout", "rarely the cause")
    user.ok("restore", entry, "--version", "1")
    assert user.read("THOUGHTS.md") == WHOLE
    user.ok("promote", entry)
    assert "Path: thoughts → reflections" in user.ok("history", entry)
    changes = [version["change"] for version in user.json("history", entry)["versions"]]
    assert changes == ["seen", "developed", "edited", "promoted"]
    assert "rarely the cause" in user.ok("show", entry, "--version", "2")


def test_history_has_a_retention_but_keeps_what_is_lost(user, ids):
    user.write("THOUGHTS.md", thoughts(CACHE + " More.", RETRY, NAMES))
    user.ok("scan")
    user.write("THOUGHTS.md", thoughts(CACHE + " More.", NAMES))
    user.ok("scan")
    user.clock.advance(days=366)
    user.start("later")
    assert "no entry" in user.run("history", ids["Small commits"]).err
    assert len(user.json("history", "cache")["versions"]) == 1
    user.ok("restore", "--all")
    assert RETRY in user.read("THOUGHTS.md")


@pytest.mark.parametrize("how", ["present", "lost", "archived", "edited out"])
def test_erasing_leaves_no_trace(user, ids, how):
    entry = user.json(
        "add", "thoughts", "Deploy key hunter2zebra", "--body", "It is hunter2zebra."
    )["id"]
    user.ok("note", entry, "Rotate hunter2zebra soon.")
    user.ok("search", "deploy")
    user.restart()
    if how == "lost":
        user.write("THOUGHTS.md", WHOLE)
    elif how == "archived":
        user.configure("[roles.thoughts]\nmax_bytes = 60\n[roles.log]")
        user.ok("archive")
    elif how == "edited out":
        user.write("THOUGHTS.md", user.read("THOUGHTS.md").replace("hunter2zebra", "in the vault"))
    assert user.run("erase", entry).status == 2
    user.ok("erase", entry, "--yes", *["--keep-current"] * (how == "edited out"))
    assert [
        p.name for p in user.home.rglob("*") if p.is_file() and b"hunter2zebra" in p.read_bytes()
    ] == []
    assert lost(user) == []
    assert bool(user.json("search", "deploy")) == (how == "edited out")
