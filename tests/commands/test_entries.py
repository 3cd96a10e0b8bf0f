from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.corpus import CASES, PUBLIC, adopt
from tests.support.users import thoughts

BODY = "First line.\n\n## A heading\n- a point | with a bar\n```\n# code"


def by_id(user):
    return {e["id"]: e for document in user.json("scan")["documents"] for e in document["entries"]}


@pytest.mark.parametrize(("path", "expected"), CASES + PUBLIC)
def test_the_moves_write_in_the_documents_own_layout(user, path, expected):
    document, entries = adopt(user, path, expected, lambda data: data.replace(b"\n", b"\r\n"))
    role, layout = expected["role"], user.json("scan")["documents"][0]["layout"]
    states = {entry["id"]: entry["state"] for entry in entries}
    added = user.json("add", role, "Zebras graze quietly at dawn", "--body", BODY)["id"]
    user.ok("note", "zebras graze", "They also nap.")
    assert "They also nap." in user.ok("show", added)
    if role != "log":
        user.ok("close", added, "--reason", "Seen enough.")
    states[added] = "live" if role == "log" else "closed"
    assert {key: entry["state"] for key, entry in by_id(user).items()} == states
    assert user.json("scan")["documents"][0]["layout"].split()[0] in layout
    assert b"\n" not in document.read_bytes().replace(b"\r\n", b"")

    first = next((entry for entry in entries if entry["state"] == "live"), None)
    if first and role != "log":
        assert user.json("promote", first["id"], "--to", "self")["id"] == first["id"]
        assert user.json("lost") == []


@pytest.mark.parametrize(
    ("role", "before", "after"),
    [
        ("praxis", "* One rule.\n* Two.", "* One rule.\n* Two.\n* Zed\n"),
        ("curiosity", "1. Why?\n2. How?\n\nBye.\n", "1. Why?\n2. How?\n3. Zed\n\nBye.\n"),
        ("curiosity", "Q\n=\n\nWhy so?\n---\nHm.\n", "Q\n=\n\nWhy so?\n---\nHm.\n\nZed\n---\n"),
        (
            "curiosity",
            "| # | Question |\n|-|-|\n| Q09 | Why? |\n",
            "| # | Question |\n|-|-|\n| Q09 | Why? |\n| Q10 | Zed |\n",
        ),
        ("curiosity", "- [x] Why?\n- [ ] How?\n", "- [x] Why?\n- [ ] How?\n- [ ] Zed\n"),
        (
            "log",
            "## 2026-11-02: B\nb\n\n---\n\n## 2026-11-01: A\na\n",
            "## 2026-12-01: Zed\n\n---\n\n## 2026-11-02: B\nb\n\n---\n\n## 2026-11-01: A\na\n",
        ),
        (
            "praxis",
            "## 2026-11-01\n\n### A\na\n",
            "## 2026-11-01\n\n### A\na\n\n## 2026-12-01\n\n### Zed\n",
        ),
        (
            "praxis",
            "| Date | Rule |\n|-|-|\n| 2026-11-01 | A |\n",
            "| Date | Rule |\n|-|-|\n| 2026-11-01 | A |\n| 2026-12-01 | Zed |\n",
        ),
    ],
)
def test_add_follows_the_order_and_the_form(user, role, before, after):
    name = {"log": "SESSION-LOG.md"}.get(role, f"{role.upper()}.md")
    user.write(name, before)
    user.ok("add", role, "Zed")
    assert user.read(name) == after


def test_an_idea_goes_through_the_whole_pipeline(user):
    user.ok("init", "--no-hooks")
    entry = user.json(
        "add", "learning", "Retries hide errors", "--body", "-", stdin=b"Only the last is logged."
    )["id"]
    for role in ("thoughts", "reflections", "praxis"):
        assert user.json("promote", "retries")["role"] == role
    assert "no stage comes after" in user.run("promote", entry).err
    user.ok("close", entry, "--reason", "The worker was rewritten.")
    assert user.read("PRAXIS.md").index("## Retired") < user.read("PRAXIS.md").index(
        "Only the last"
    )
    assert "learning → thoughts → reflections → praxis → retired" in user.ok("history", entry)
    assert user.json("status")["flow"]["graduations"] == 3
    assert [e["id"] for e in user.json("list", "--state", "all")] == [entry]


def test_a_note_refreshes_and_a_snooze_only_silences(user):
    user.write(
        "THOUGHTS.md",
        thoughts("Old idea\n**Last touched**: 2026-01-01", "Older idea\nLast touched: 2025-01-01"),
    )
    assert [entry["title"] for entry in user.json("list", "--stale")] == ["Older idea", "Old idea"]
    user.ok("note", "Old idea", "Still true.")
    user.ok("snooze", "Older", "--days", "3")
    assert "**Last touched**: 2026-12-01" in user.read("THOUGHTS.md")
    assert user.json("list", "--stale") == []
    user.clock.advance(days=3)
    assert [entry["title"] for entry in user.json("list", "--stale")] == ["Older idea"]


def test_an_ambiguous_title_lists_the_choices(user):
    user.write("THOUGHTS.md", thoughts("Cache size", "Cache keys"))
    result = user.run("close", "cache")
    assert result.status == 1
    assert all(entry["id"] in result.err for entry in user.entries().values())


def test_an_id_from_the_personal_journal_works_inside_a_project(user):
    user.ok("init", "--no-hooks")
    user.ok("init", "--no-hooks", "--docs", "repo")
    entry = user.json("add", "thoughts", "Mine")["id"]
    assert user.json("close", entry, cwd=user.home / "repo")["path"] == str(
        user.home / "THOUGHTS.md"
    )


def test_search_covers_every_state_and_script(user):
    user.write(
        "THOUGHTS.md",
        thoughts(
            "Queue depth\nNobody graphs it.",
            "Other\nThe queues are long.",
            "Lost queue",
            "読みやすいログ\n次の担当者のため。",
            dissolved=["Queue café"],
        ),
    )
    user.write(
        "archives/thoughts/archive-2020-01-01.md", "# Old\n\n### The first queue\nIt was a table.\n"
    )
    user.ok("scan")
    user.edit("THOUGHTS.md", "### Lost queue\n\n", "")
    found = [(hit["title"], hit["state"], hit["line"]) for hit in user.json("search", "queue")]
    assert found[-1] == ("Other", "live", 8)
    assert set(found[:-1]) == {
        ("Queue depth", "live", 5),
        ("Lost queue", "lost", None),
        ("Queue café", "closed", 18),
        ("The first queue", "archived", 3),
    }
    for words, count in [("担当", 1), ("当担", 0), ("CAFE", 1), ("grap", 1), ('" OR * NEAR(', 0)]:
        assert len(user.json("search", words)) == count


def test_add_mentions_a_near_duplicate_that_was_archived(user):
    user.write("SESSION-LOG.md", "")
    user.write(
        "THOUGHTS.md",
        thoughts(
            "Retries hide the first error\nStarted: 2020-01-01", *(f"Idea {n}" for n in range(9))
        ),
    )
    user.ok("archive")
    out = user.ok("add", "thoughts", "The first error is hidden by retries")
    assert "Similar" in out
    assert "archives/thoughts/archive-2026-12-01.md:5" in out
    assert "Similar" not in user.ok("add", "thoughts", "Tabs or spaces")


@pytest.mark.parametrize("registered", [True, False])
def test_many_agents_at_once(real, registered):
    real.write("THOUGHTS.md", thoughts("Shared idea"))
    if registered:
        real.ok("init", "--no-hooks")
    real.daemon()

    def act(number):
        env = {"PRAXISD_NO_DAEMON": str(number % 2)}
        real.ok("add", "thoughts", f"Idea {number}", env=env)
        real.ok("note", "Shared idea", f"Note {number}.", env=env)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(act, range(8)))
    text = real.read("THOUGHTS.md")
    assert all(text.count(f"Idea {n}\n") == text.count(f"Note {n}.") == 1 for n in range(8))
    assert real.json("lost") == []
