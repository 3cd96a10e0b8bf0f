"""The manual is true: its commands run, its settings are valid, and its links lead somewhere."""

import importlib.util
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import click
import pytest

from praxisctl import VERSION
from praxisd import settings
from praxisd.commands import cli
from praxisd.commands.declare import Shown
from praxisd.commands.project_grammar import SUBCOMMANDS
from praxisd.settings.table import Table
from tests.support.users import BIN, REPOSITORY

DOCS = sorted(f"docs/{path.name}" for path in (REPOSITORY / "docs").glob("*.md"))
PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", *DOCS]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
# These install a service, reach a network or serve until stopped. The demo has its own test.
ONLY_PARSED = ("service", "notify", "mcp", "watch", "demo")


def text_of(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [body for kind, body in FENCE.findall(text_of(page)) if kind == language]


def prose(page):
    return FENCE.sub("", text_of(page))


def spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def shown_commands(page):
    script = "".join(blocks(page, "sh")).replace("\\\n", "")
    lines = [shlex.split(line, comments=True) for line in script.splitlines()]
    return [words[words.index("praxisctl") + 1 :] for words in lines if "praxisctl" in words]


def commands_under(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield prefix + name, command
        if isinstance(command, click.Group):
            yield from commands_under(command, f"{prefix}{name} ")


COMMANDS = dict(commands_under(cli.root))


@pytest.mark.parametrize("page", [page for page in PAGES if shown_commands(page)])
def test_the_commands_of_a_page_run_in_order(user, page):
    repository = user.write("repository/tasks/lessons.md", "- Run the tests first\n").parents[1]
    user.git("init", cwd=repository)
    for argv in shown_commands(page):
        if argv[0] in ONLY_PARSED:
            with suppress(Shown):
                assert cli.parse(argv).command.callback
        else:
            result = user.run(*argv, cwd=repository)
            assert (result.status, result.err) == (0, ""), (argv, result.out)


def test_commands_and_options_named_in_passing_exist(user):
    checked = 0
    for page in PAGES:
        for span in spans(page):
            words = span.removeprefix("praxisctl ").split()
            if words[0] not in COMMANDS:
                assert not re.match(r"praxisctl [a-z]", span), (page, span)
                continue
            has_subcommands = words[0] == "project" or isinstance(COMMANDS[words[0]], click.Group)
            depth = 2 if has_subcommands and re.match(r"\S+ [a-z]", " ".join(words)) else 1
            usage = user.ok(*words[:depth], "--help")
            for option in re.findall(r"--[a-z-]+", span):
                assert re.search(rf"{option}(?![\w-])", usage), (page, span)
            checked += 1
    assert checked > len(COMMANDS)


def test_modules_that_the_manual_runs_exist():
    modules = {m for page in PAGES for m in re.findall(r"python -m ([\w.]+)", text_of(page))}
    assert modules
    assert [module for module in modules if not importlib.util.find_spec(module)] == []


def test_every_command_is_listed():
    listed = [f"{span} " for span in spans("docs/commands.md")]
    assert [name for name in COMMANDS if not any(s.startswith(f"{name} ") for s in listed)] == []
    listed = spans("docs/projects.md")
    shortened = {name: name.removeprefix("decision") for name in SUBCOMMANDS}
    assert [name for name, short in shortened.items() if not {name, short} & set(listed)] == []


def test_every_setting_is_listed():
    def keys(table):
        return {*table.__struct_fields__}.union(*map(keys, table.__subclasses__()))

    assert keys(Table) > set(settings.Settings.__struct_fields__)
    assert keys(Table) - set(re.findall(r"\w+", " ".join(spans("docs/settings.md")))) == set()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "toml")])
def test_the_toml_examples_are_valid_settings(tmp_path, page):
    for number, example in enumerate(blocks(page, "toml")):
        path = tmp_path / f"{number}.toml"
        path.write_text(re.sub(r"^# (?=\w+ = )", "", example, flags=re.M), encoding="utf-8")
        assert isinstance(settings.SettingsFile(path).current(), settings.Settings)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_resolve():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
            name, _, anchor = link.partition("#")
            target = (REPOSITORY / page).parent / name if name else REPOSITORY / page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page, link))
    assert broken == []


def test_the_readme_lists_every_page_and_the_changelog_this_version():
    assert [page for page in DOCS if f"]({page}) |" not in text_of("README.md")] == []
    assert f"\n## {VERSION}\n" in text_of("CHANGELOG.md")


def test_the_readme_shows_what_the_demo_prints(real):
    printed = real.ok("demo")
    (pulse,) = blocks("README.md", "text")
    assert set(pulse.splitlines()) - set(printed.splitlines()) == {"  …"}
    picture = ElementTree.parse(REPOSITORY / "docs/dashboard.svg").getroot()
    words = set(re.findall(r"[A-Za-z]{2,}", " ".join(picture.itertext())))
    assert "Pipeline" in words
    assert words - set(re.findall(r"[A-Za-z]{2,}", printed)) == set()


def test_the_protocol_example_gets_the_pulse(real):
    real.ok("init", "--no-hooks")
    real.daemon()
    (example,) = blocks("docs/protocol.md", "python")
    command = [sys.executable, "-c", example]
    done = subprocess.run(command, env=real.env, capture_output=True, check=True, timeout=60)
    assert "THOUGHTS:" in done.stdout.decode()
    assert done.stdout.decode() == real.ok("pulse")


def test_bash_completes_as_described(real):
    (line,) = (span for span in spans("docs/commands.md") if "bash_source" in span)
    script = f"""
        ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || exit 77
        {line}
        COMP_WORDS=(praxisctl init --host cod) COMP_CWORD=3
        _praxisctl_completion praxisctl
        echo "${{COMPREPLY[@]}}"
    """
    env = real.env | {"PATH": f"{BIN}:{real.env['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, timeout=60)
    if done.returncode == 77:
        pytest.skip("needs bash 4.4")
    assert done.stdout.split() == [b"codex", b"codebuddy"]
