"""The transcripts are those of real hosts against a mock model, with their text taken out."""

import os
import shutil
from pathlib import Path

import pytest

from praxisd.clock import Now
from praxisd.core import sessions, signals
from praxisd.core.findings import Listener
from praxisd.outcomes import transcripts
from praxisd.outcomes.outcome import Cost, total
from praxisd.outcomes.transcripts import charges_in

SAMPLES = Path(__file__).with_name("transcripts")


def lay_out(folder, host, *, subagent=False, lines=slice(None), name="one"):
    path = folder / f"{name}.jsonl"
    path.write_bytes(b"".join((SAMPLES / f"{host}.jsonl").read_bytes().splitlines(True)[lines]))
    if subagent:
        (folder / name / "subagents").mkdir(parents=True)
        shutil.copy(SAMPLES / f"{host}.subagent.jsonl", folder / name / "subagents/agent-a.jsonl")
    return path


def record(user, session="one", *argv):
    env = {"CLAUDE_CODE_SESSION_ID": session} if session else {}
    return user.json("outcome", "record", "--intended", "Tidy", *argv, env=env)


@pytest.mark.parametrize(
    ("host", "subagent", "cost"),
    [
        ("claude", False, Cost(3416, 3360, 56, 6, 5, overhead_tokens=4 * 427)),
        # With the overhead, this is the host's own closing count of 5,040 in and 84 out.
        ("claude", True, Cost(4270, 4200, 70, 7, 6, overhead_tokens=5040 + 84 - 4270)),
        ("codebuddy", False, Cost(4697, 4620, 77, 6, 5)),
        ("codebuddy", True, Cost(5551, 5460, 91, 7, 6)),
        ("codex", False, Cost(5025, 5000, 25, 3, 3)),
        ("gemini", False, Cost(4028, 4000, 28, 3, 2)),
    ],
)
def test_each_reply_counts_once(user, host, subagent, cost):
    path = lay_out(user.home, host, subagent=subagent)
    listener = Listener(host, "one", str(user.home), transcript=str(path))
    sessions.attend(user.core, listener, [], Now(user.clock()))
    answer = record(user)
    assert Cost(*(answer[name] for name in Cost.__struct_fields__)) == cost

    text = path.read_bytes()
    noise = b'\n[1]\n{"type":"assistant","message":7}\n\xff\xfe\n'
    path.write_bytes(b"\xef\xbb\xbf" + (text + noise + text).replace(b"\n", b"\r\n") + b'{"ty')
    assert total(charges_in(path, host).values()) == cost


def test_codex_reports_that_repeat_and_a_fork_that_copies_them(tmp_path):
    lines = (SAMPLES / "codex.jsonl").read_text().splitlines(True)
    older = "".join(line * 2 for line in lines if "token_usage_record" not in line)
    (tmp_path / "parent.jsonl").write_text(older)
    (tmp_path / "fork.jsonl").write_text('{"type":"session_meta","payload":{"id":"b"}}\n' + older)
    parent, fork = (charges_in(tmp_path / f"{name}.jsonl", "codex") for name in ("parent", "fork"))
    assert total(parent.values()) == Cost(5025, 5000, 25, 3, 3)
    assert fork == parent


def test_a_subagents_hook_may_name_its_own_transcript(tmp_path):
    path = lay_out(tmp_path, "codebuddy", subagent=True)
    own = tmp_path / "one/subagents/agent-a.jsonl"
    assert charges_in(own, "codebuddy") == charges_in(path, "codebuddy")


def test_outcomes_share_a_session_and_the_last_takes_the_rest(user):
    user.start(transcript_path=str(lay_out(user.home, "claude", lines=slice(11))))
    assert record(user)["output_tokens"] == 14
    lay_out(user.home, "claude", lines=slice(15))
    assert record(user)["output_tokens"] == 14
    lay_out(user.home, "claude")
    user.end()
    assert [o["output_tokens"] for o in user.json("outcome", "list")] == [14, 42]

    user.start("fork", transcript_path=str(lay_out(user.home, "claude", name="fork")))
    assert record(user, "fork")["tokens"] == 0


def test_a_session_that_states_nothing_is_unknown_and_no_hook_reads_it(user, monkeypatch):
    user.ok("init", "--no-hooks")
    read = []
    monkeypatch.setattr(transcripts, "charges_in", lambda *a: read.append(a) or charges_in(*a))
    user.start(transcript_path=str(lay_out(user.home, "claude")))
    user.end()
    user.start("two")
    assert read == []
    for _ in range(3):
        user.clock.advance(5)
        signals.sweep(user.core, Now(user.clock()))
    assert len(read) == 1
    summary = user.json("outcome", "summary")
    assert (summary["unstated_sessions"], summary["unstated_cost"]["tokens"]) == (1, 3416)
    assert summary["success"]["rate"] is None

    user.start(source="resume")
    assert record(user)["tokens"] == 3416
    assert user.json("outcome", "summary")["unstated_sessions"] == 0


def test_no_text_of_the_conversation_is_kept(user):
    user.start(transcript_path=str(lay_out(user.home, "claude")))
    assert record(user)["tokens"]
    user.end()
    user.ok("outcome", "summary")
    stored = b"".join(p.read_bytes() for p in user.places.state.rglob("*") if p.is_file())
    assert not any(text in stored for text in (b"Tidy my notes", b"I will look", b"echo hello"))


def test_without_a_session_id_only_an_unmistakable_session_is_charged(user):
    user.ok("init", "--no-hooks")
    user.start(transcript_path=str(lay_out(user.home, "claude")))
    assert record(user, None)["tokens"] == 3416
    user.start("two", transcript_path=str(user.home / "two.jsonl"))
    assert record(user, None)["tokens"] is None


@pytest.mark.parametrize("make", [lambda path: None, os.mkfifo, os.mkdir, Path.touch])
def test_a_transcript_that_cannot_be_read_is_an_unknown_cost(user, make):
    make(user.home / "one.jsonl")
    user.start(transcript_path=str(user.home / "one.jsonl"))
    assert record(user)["tokens"] is None


def test_transcripts_can_be_left_unread(user):
    user.configure("signals.transcripts = false")
    user.start(transcript_path=str(lay_out(user.home, "claude")))
    assert record(user)["tokens"] is None
