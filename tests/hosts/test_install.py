"""What `init` and `uninstall` do to each host's files."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from praxisd.hosts import HOSTS, copies
from praxisd.hosts.jsontext import JsonText

THEIRS = {
    ".claude/settings.json": '{"env":{"A":"\\u00e9"},"n":1.50}',
    ".codex/AGENTS.md": "# Mine\r\nNo final line end",
    ".codex/hooks.json": "{}\n",
    ".cursor/hooks.json": json.dumps(
        {"version": 1, "hooks": {"sessionStart": [{"command": "theirs"}]}}, indent=2
    ),
    ".codebuddy/skills/mine/SKILL.md": "mine",
    ".gemini/settings.json": '{\n\t// why\n\t"url": "http://a/*b" /* and */\n}\n',
    ".gemini/GEMINI.md": "\ufeffMine\n",
    ".dsh/cordis.patch.yml": "# mine\n- id: theirs\n  disabled: true\n",
}


def files(user):
    found = (p for host in HOSTS.values() for p in (user.home / host.folder).rglob("*"))
    return {
        str(path.relative_to(user.home)): path.read_bytes().decode()
        for path in found
        if path.is_file() and "before-praxisd" not in path.name
    }


def test_every_host_is_found_and_gets_its_bytes_back(user):
    for name, text in THEIRS.items():
        user.write(name, text)
    assert "/hooks" in user.ok("init")
    installed = files(user)
    for host in HOSTS.values():
        assert "praxisctl" in installed[f"{host.folder}/{host.hooks_file}"]
        assert "looked after by praxisd" in installed[f"{host.folder}/{host.rules.file}"]
    assert "\n" not in installed[".codex/AGENTS.md"].replace("\r\n", "")
    assert user.ok("init") == "Everything is set up already.\n"

    user.ok("uninstall")
    assert files(user) == THEIRS | {".codebuddy/settings.json": "{}\n"}
    assert user.ok("uninstall") == "No host has anything of ours.\n"


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("codex", "CODEX_HOME", "hooks.json"),
        ("codebuddy", "CODEBUDDY_CONFIG_DIR", "settings.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("dsh", "DSH_HOME", "cordis.patch.yml"),
    ],
)
def test_a_hosts_own_variable_moves_its_folder(user, host, variable, file):
    user.ok("init", "--no-docs", "--host", host, env={variable: str(user.home / "moved")})
    assert "praxisctl" in user.read(f"moved/{file}")
    assert [path.name for path in user.home.iterdir()] == ["moved"]


def test_nothing_that_we_do_revokes_or_grants_codexs_trust(user):
    user.ok("init", "--host", "codex")
    hooks = json.loads(user.read(".codex/hooks.json"))
    hooks["hooks"]["SessionStart"].append({"hooks": [{"type": "command", "command": "theirs"}]})
    user.write(".codex/hooks.json", json.dumps(hooks))
    user.ok("track", user.write("lessons.md", "- One.\n"), "--as", "praxis")
    user.ok("init")
    assert user.read(".codex/hooks.json") == json.dumps(hooks)
    assert not {"config.toml", "rules"} & {path.name for path in (user.home / ".codex").iterdir()}


def test_codexs_rules_go_into_the_file_that_it_reads(user):
    user.write(".codex/AGENTS.override.md", "Mine\n")
    user.ok("init", "--host", "codex")
    user.write(".codex/AGENTS.override.md", user.read(".codex/AGENTS.override.md") + "More\n")
    assert "looked after by praxisd" in user.read(".codex/AGENTS.override.md")
    user.ok("uninstall")
    assert user.read(".codex/AGENTS.override.md") == "Mine\nMore\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [("[]\n", "[]\n"), ("# mine\n[]\n", "# mine\n[]\n"), ("---\n", "---\n[]\n")],
)
def test_dshs_patch_file_is_always_a_list(user, before, after):
    user.write(".dsh/cordis.patch.yml", before)
    user.ok("init")
    assert "[]" not in user.read(".dsh/cordis.patch.yml")
    user.ok("uninstall")
    assert user.read(".dsh/cordis.patch.yml") == after


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".dsh/cordis.patch.yml", "[{id: theirs}]", "YAML list"),
        (".codex/AGENTS.md", "<!-- praxisd:start -->\nMine", "praxisd:end"),
        (".codex/AGENTS.md", "Mine".encode("utf-16"), "UTF-8"),
        (".gemini/settings.json", '{"hooks": {/* mine */}}', "comment"),
        (".cursor/hooks.json", "{", "not valid JSON"),
    ],
)
def test_a_file_that_cannot_be_merged_is_named_and_is_in_nobody_elses_way(
    user, name, content, cause
):
    path = user.write(name, content)
    result = user.run("init")
    assert (result.status, name in result.err, cause in result.err) == (1, True, True)
    assert [file for file in user.home.rglob("*") if file.is_file()] == [path]
    user.ok("init", "--host", "claude")
    user.ok("track", user.write("lessons.md", "- One.\n"), "--as", "praxis")


def test_skills_follow_an_upgrade_and_spare_what_the_user_wrote(user, tmp_path, monkeypatch):
    monkeypatch.setattr(copies, "SKILLS", tmp_path / "shipped")
    for name in ("a/SKILL.md", "a/references/old.md", "b/SKILL.md", "gone/SKILL.md"):
        user.write(tmp_path / "shipped" / name, "one")
    user.write(".claude/skills/b/SKILL.md", "theirs")
    assert "skills/b is not ours" in user.ok("init")
    user.write(".claude/skills/a/SKILL.md", "edited")
    user.ok("init")
    assert user.read(".claude/skills/a/SKILL.md") == "edited"

    user.write(tmp_path / "shipped/a/SKILL.md", "two")
    (tmp_path / "shipped/a/references/old.md").unlink()
    (tmp_path / "shipped/gone/SKILL.md").unlink()
    user.ok("init")
    assert user.read(".claude/skills/a/SKILL.md") == "two"
    user.ok("uninstall")
    skills = user.home / ".claude/skills"
    left = {str(path.relative_to(skills)): path.read_text() for path in skills.glob("*/[!.]*")}
    assert left == {"a/SKILL.md.before-praxisd": "edited", "b/SKILL.md": "theirs"}
    assert sorted(path.name for path in skills.iterdir()) == ["a", "b"]
    user.ok("init")
    assert user.read(".claude/skills/a/SKILL.md") == "two"


TRICKY = st.text('ab"\\/*{},:\né', max_size=6)
VALUES = st.recursive(TRICKY | st.integers(), lambda inner: st.dictionaries(TRICKY, inner))


@settings(max_examples=60)
@given(st.dictionaries(TRICKY, VALUES, max_size=3), st.sampled_from([None, 2, "\t"]), VALUES)
def test_a_json_member_comes_and_goes_without_a_trace(tmp_path, members, indent, value):
    path = tmp_path / "settings.json"
    path.write_text(json.dumps(members, indent=indent))
    file = JsonText(path, allows_comments=True)
    file.put("hooks", value)
    assert json.loads(file.text) == members | {"hooks": value}
    file.drop("hooks")
    assert file.text == path.read_text()
