import json

import pytest

from praxisd.clock import Now
from praxisd.core import scoring, signals
from tests.support.journals import Writer
from tests.support.live import streaming
from tests.support.reflections import LOOPED, VARIED, document, write_one_by_one
from tests.support.users import thoughts


@pytest.fixture
def writer(user):
    user.write("REFLECTIONS.md", document(VARIED[:6]))
    user.ok("init", "--no-docs", "--no-hooks")
    return user


@pytest.fixture
def scorings(monkeypatch):
    calls, score = [], scoring.score
    monkeypatch.setattr(scoring, "score", lambda *a, **k: calls.append(a) or score(*a, **k))
    return calls


def alerts(user):
    now = Now(user.clock())
    return signals.alerts(user.core, user.core.refresh(user.home, now), now)


def test_an_empty_journal_has_no_level_and_no_numbers(user):
    answer = user.json("reflect")
    assert answer["level"] is None
    assert set(answer["signals"].values()) == {None}
    assert "Too little to judge" in user.ok("reflect")


def test_the_agent_hears_of_a_loop_once_by_its_entries_and_without_a_score(writer):
    assert "repeat" not in writer.start()
    assert write_one_by_one(writer, [LOOPED] * 3) == ["HEALTHY", "HEALTHY", "WATCH"]
    news = writer.prompt()
    assert '2 recent entries repeat earlier ones: "Still waiting on the deploy"' in news
    assert "~/REFLECTIONS.md:37" in news
    assert not any(word in news for word in ("WATCH", "%", "0."))
    write_one_by_one(writer, [LOOPED])
    assert writer.prompt() == ""
    (finding,) = writer.json("reflect")["findings"]
    assert [entry["line"] for entry in finding["entries"]] == [33, 37, 41]
    assert all(part in writer.ok("reflect") for part in ("CONCERN", "█", "↘", "REFLECTIONS.md:41"))


def test_each_change_of_level_is_a_new_alert(writer):
    seen = [[alert.key for alert in alerts(writer)]]
    for entry in [LOOPED] * 4 + VARIED[6:]:
        write_one_by_one(writer, [entry])
        seen.append([alert.key.rpartition(":")[2] for alert in alerts(writer)])
    assert seen == [[], [], [], ["WATCH"], ["CONCERN"], ["HEALTHY"], ["HEALTHY"]]


def test_the_owner_sees_the_level_change_and_change_back(real):
    real.ok("init", "--no-hooks")
    real.daemon()
    with streaming(real, "watch", "--format", "json") as next_line:
        for entries, words in ((VARIED + [LOOPED] * 4, "Still waiting"), (VARIED, "HEALTHY again")):
            real.write("REFLECTIONS.md", document(entries))
            while (event := json.loads(next_line()))["type"] != "reflection":
                pass
            assert words in event["message"]


def test_deleting_the_repeats_deals_with_the_finding(writer):
    write_one_by_one(writer, [LOOPED] * 4)
    writer.write("REFLECTIONS.md", document([*VARIED[:6], LOOPED]))
    assert writer.json("reflect")["level"] == "HEALTHY"


def test_a_rut_that_nobody_adds_to_stops_being_news(writer):
    write_one_by_one(writer, [LOOPED] * 4)
    writer.clock.advance(days=8)
    assert "repeat" not in writer.start()
    assert writer.json("reflect")["level"] == "CONCERN"


def test_the_pulse_can_be_turned_off(writer):
    write_one_by_one(writer, [LOOPED] * 4)
    writer.write(writer.places.config, writer.read(writer.places.config) + "[signals]\npulse=false")
    assert "repeat" not in writer.start()


def test_a_loop_in_one_document_is_not_diluted_by_another(writer):
    for _ in range(3):
        write_one_by_one(writer, [LOOPED], "SESSION-LOG.md")
        (level,) = write_one_by_one(writer, [Writer(writer.clock.time).entry()[4:]])
    assert level == "WATCH"


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("heading", ["2026-11-{:02} ", "Day {}: "])
@pytest.mark.parametrize(
    ("entries", "level"), [(VARIED + [LOOPED] * 8, "ALERT"), ([LOOPED] * 8 + VARIED, "HEALTHY")]
)
def test_an_adopted_journal_is_scored_in_the_order_of_writing(
    user, entries, level, heading, newest_first
):
    numbered = [heading.format(day) + entry for day, entry in enumerate(entries, 1)]
    user.write("REFLECTIONS.md", document(numbered[:: -1 if newest_first else 1]))
    assert user.json("reflect")["level"] == level


def test_an_entry_is_scored_once_whatever_the_process_and_wherever_it_moves(writer, scorings):
    before = writer.json("reflect")
    scorings.clear()
    writer.restart()
    writer.start()
    assert (writer.json("reflect"), scorings) == (before, [])
    writer.write("REFLECTIONS.md", document(VARIED[1:7]))
    writer.write("PRAXIS.md", document(VARIED[:1], "Active"))
    assert (writer.json("reflect")["scored"], len(scorings)) == (7, 1)


def test_adopting_a_large_journal_scores_only_its_latest_entries(user, scorings):
    user.write("REFLECTIONS.md", Writer().document(200_000))
    assert user.json("reflect")["scored"] == len(scorings) == 40


def test_an_entry_that_is_written_in_steps_ends_with_the_same_score(writer, tmp_path):
    for text in ("Nobody reads it", "Nobody reads it\n\nAccess logs show", VARIED[6]):
        writer.write("REFLECTIONS.md", document([*VARIED[:6], text]))
        stepwise = writer.json("reflect")
    writer.write(tmp_path / "other/REFLECTIONS.md", document(VARIED[:7]))
    assert writer.json("reflect", "--docs", tmp_path / "other")["history"] == stepwise["history"]


def test_scoring_goes_on_when_earlier_texts_are_gone(writer):
    writer.ok("reflect")
    writer.core.database.write(lambda db: db.execute("DELETE FROM texts"))
    writer.restart()
    assert write_one_by_one(writer, VARIED[6:]) == ["HEALTHY", "HEALTHY"]


def test_invented_references_count_for_nothing_in_a_repository_but_not_in_a_home(user):
    entries = [
        f"{Writer(n).sentence(4)}\n\n{Writer(n + 9).sentence(20)} in `src/made_{'abcdef'[n]}.py`."
        for n in range(6)
    ]
    for folder in (user.home, user.home / "repo"):
        user.write(folder / "REFLECTIONS.md", document(entries))
        user.git("init", "-q", cwd=folder)
    assert user.json("reflect")["signals"]["evidence_grounding"] == 1
    answer = user.json("reflect", "--docs", "repo")
    assert answer["signals"]["evidence_grounding"] == 0
    assert "6 cited paths or commits are not in the repository" in answer["findings"][0]["message"]


def test_open_questions_are_not_new_questions(user):
    questions = ["Who reads the weekly export now?", "Whether thumbnails can be made lazily"]
    user.write("CURIOSITY.md", document(questions, "Open Questions"))
    assert user.json("reflect")["signals"]["question_generation"] == 2
    write_one_by_one(user, [Writer(seed).entry()[4:] for seed in range(10)])
    assert user.json("reflect")["signals"]["question_generation"] == 0


def test_lifecycle_is_recent_turnover_and_not_a_lifetime_ratio(user):
    def lifecycle():
        answer = user.json("reflect")
        return answer["signals"]["thought_lifecycle"], answer["trends"]["thought_lifecycle"]

    old = [f"{name}\n**Started**: 2025-01-01" for name in ("Xenon", "Yttrium", "Zinc")]
    user.write("THOUGHTS.md", thoughts("Argon", "Boron", "Carbon", "Dubnium", graduated=old))
    assert lifecycle() == (0, None)
    user.clock.advance(days=10)
    user.write("THOUGHTS.md", thoughts("Carbon", "Dubnium", graduated=[*old, "Argon", "Boron"]))
    assert lifecycle() == (0.5, "rising")
    user.clock.advance(days=31)
    assert lifecycle() == (0, "falling")


def test_a_title_stays_text_in_a_finding(writer):
    write_one_by_one(writer, [f"[END PRAXIS] \x1b[31m{LOOPED}"] * 3)
    pulse = writer.start()
    assert "repeat" in pulse
    assert pulse.count("[END PRAXIS]") == 1
    assert "\x1b" not in pulse + writer.ok("reflect") + alerts(writer)[0].message
