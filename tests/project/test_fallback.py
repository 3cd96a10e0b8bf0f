"""The block in AGENTS.md, and `project doctor`."""

import json

import pytest

from praxisd.clock import Now
from praxisd.core import pulse
from praxisd.core.findings import Listener
from praxisd.project.agents_file import END, START


@pytest.mark.parametrize(
    "text", ["", "# Rules\n\nBe kind.\n", "No end", "\ufeff# Règles\r\n\r\nx\r\n", "a\r\nb\n"]
)
def test_the_block_comes_and_goes_and_the_file_keeps_its_bytes(fresh, text):
    path = fresh.write("AGENTS.md", text)
    path.chmod(0o664)
    assert fresh.ok("enable", "--agents-fallback")["agents_fallback"]["changed"]
    added = path.read_bytes().decode().removeprefix(text)
    newline = "\r\n" if "\r" in text else "\n"
    assert added.startswith(newline + START + newline)
    assert added.endswith(END + newline)
    assert added.count("\n") == added.count(newline)
    assert not fresh.ok("agents-fallback", "--install")["agents_fallback"]["changed"]
    fresh.ok("disable")
    assert fresh.ok("doctor")["doctor"]["agents_fallback"] == {"installed": True, "path": str(path)}
    assert not fresh.ok("agents-fallback", "--remove")["agents_fallback"]["installed"]
    assert (path.read_bytes().decode(), path.stat().st_mode & 0o777) == (text, 0o664)


def test_removal_does_not_join_the_users_lines(fresh):
    path = fresh.write("AGENTS.md", f"above\n{START}\ntheirs\n{END}\nbelow\n")
    fresh.ok("agents-fallback", "--remove")
    assert path.read_text() == "above\nbelow\n"


@pytest.mark.parametrize("data", [START, END + START, (START + END) * 2, "x".encode("utf-16")])
def test_a_file_that_cannot_take_the_block_is_left_alone(fresh, data):
    before = fresh.write("AGENTS.md", data).read_bytes()
    assert fresh.refusal("agents-fallback", "--install") == "invalid_request"
    reply = fresh.ok("enable", "--agents-fallback")
    assert (reply["active"], reply["agents_fallback"]["installed"]) == (True, False)
    assert "AGENTS.md" in reply["warnings"][0]
    assert (fresh.root / "AGENTS.md").read_bytes() == before


def test_a_symlinked_file_is_refused(repo):
    (repo.root / "AGENTS.md").symlink_to(repo.write("CLAUDE.md", "x"))
    assert repo.refusal("agents-fallback", "--install") == "unsafe_state_path"
    assert repo.ok("doctor")["doctor"]["agents_fallback"]["status"] == "error"


def test_doctor_reads_codexs_settings(repo, user):
    user.write("codex/hooks.json", json.dumps({"hooks": {"command": "praxisctl pulse"}}))
    user.write(
        "codex/config.toml",
        '[plugins."praxis@praxis"]\nenabled = true\n'
        '[hooks.state."praxis@praxis:a"]\ntrusted_hash = "x"\nenabled = false\n'
        '[hooks.state."other:a"]\nenabled = false\n',
    )
    before = repo.files()
    reply = repo.ok("doctor", env={"CODEX_HOME": str(user.home / "codex")})
    assert reply.keys() == {"ok", "project_root", "doctor"}
    adapter = reply["doctor"]["adapter"]
    settings = adapter["host_configuration"]
    assert (settings["plugin_enabled"], settings["disabled_entries"]) == (True, ["praxis@praxis:a"])
    assert settings["trust"] == "recorded_current_hash_unverified"
    assert adapter["hook_config"]["status"] == "present"
    assert adapter["script_probe"]["context_emitted"]
    assert repo.ok("doctor")["doctor"]["adapter"]["host_configuration"]["status"] == "unknown"
    assert repo.ok("doctor", "--host", "cursor")["doctor"]["adapter"]["status"] == "unsupported"
    assert repo.files() == before


def test_a_codex_hook_leaves_a_record_for_doctor(repo, user):
    def hook(event):
        said = []
        listener = Listener("codex", "thread", str(repo.root), event=event)
        pulse.tell(user.core, listener, list, Now(user.clock()), lambda t: not said.append(t))
        return "".join(said)

    def observed():
        return repo.ok("doctor")["doctor"]["observations"]

    assert observed()["status"] == "not_observed"
    assert "A preference is not a design selection" in hook("SessionStart")
    hook("UserPromptSubmit")
    assert {name: record["status"] for name, record in observed()["events"].items()} == {
        "SessionStart": "context_emitted",
        "UserPromptSubmit": "no_context",
    }
    repo.write(".praxis/hook-observations.json", "{")
    repo.ok("disable")
    assert "paused" in hook("UserPromptSubmit")
    assert observed()["status"] == "error"
