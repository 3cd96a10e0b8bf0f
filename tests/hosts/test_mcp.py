"""The official MCP client against a real `praxisctl mcp`."""

import sys
from contextlib import asynccontextmanager

import pytest

from tests.support.hosts import drive, needs, offline
from tests.support.users import thoughts

mcp = pytest.importorskip("mcp")


@asynccontextmanager
async def connected(user, *arguments):
    server = mcp.StdioServerParameters(
        command=user.program[0], args=["mcp", *arguments], env=user.env, cwd=user.home
    )
    async with mcp.Client(server) as client:

        async def use(tool, fails=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == fails, result
            return result.content[0].text

        yield client, use


@pytest.mark.anyio
async def test_a_client_lists_the_tools_and_moves_an_entry(real):
    real.ok("init", "--no-hooks")
    real.daemon()
    async with connected(real) as (client, use):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        schema = tools["add"].input_schema
        assert schema["required"] == ["role", "title"]
        assert "thoughts" in schema["properties"]["role"]["enum"]
        assert [tools[name].annotations.read_only_hint for name in ("show", "add")] == [True, False]

        await use("add", role="thoughts", title="--docs is $(text)", body="-x\nRetries hide it.")
        (entry,) = real.json("list")
        assert entry["title"] == "--docs is $(text)"
        assert entry["id"] in await use("list", role=["thoughts"], stale=False)
        assert entry["id"] in await use("search", words=["retries"], limit=1)
        await use("note", entry=entry["id"], text="It was DNS.")
        await use("snooze", entry=entry["id"], days=3)
        await use("promote", entry=entry["id"])
        assert "It was DNS." in await use("show", entry=entry["id"])
        assert "It was DNS." in real.read("REFLECTIONS.md")
        assert "REFLECTIONS: 1" in await use("pulse")

        real.write("REFLECTIONS.md", "")
        assert entry["id"] in await use("lost")
        await use("restore", all=True)
        assert "It was DNS." in real.read("REFLECTIONS.md")
        await use("outcome_record", intended="Fix the retry", result="success")
        assert "Fix the retry" in real.ok("outcome", "list")


@pytest.mark.anyio
async def test_bad_calls_are_explained_and_no_other_folder_is_reached(real):
    real.write("chosen/THOUGHTS.md", thoughts("Chosen"))
    real.write("other/THOUGHTS.md", thoughts("Other"))
    async with connected(real, "--docs", "chosen") as (_, use):
        assert "Chosen" in await use("list")
        assert "no tool" in await use("init", fails=True)
        assert "'title' is a required" in await use("add", fails=True, role="thoughts")
        assert "hook" in await use("pulse", fails=True, hook="claude")
        assert "absent" in await use("close", fails=True, entry="absent")
        assert "not a registered" in await use("close", fails=True, entry="Other", docs="other")
        await use("close", entry="Chosen")
    assert real.read("other/THOUGHTS.md") == thoughts("Other")


@needs("codex")
def test_a_sandboxed_codex_writes_to_the_journal_through_it(real):
    real.ok("init", "--no-hooks")
    added = offline(real, "codex", "mcp", "add", "praxisd", "--", "praxisctl", "mcp")
    assert added.returncode == 0
    add = {"name": "add", "namespace": "mcp__praxisd", "input": {"role": "self", "title": "Calm"}}
    drive("codex", real, ["note it"], [add], "--config=mcp_servers.praxisd.required=true")
    assert "Calm" in real.read("SELF.md")


def test_without_the_extra_it_says_how_to_get_it(user, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = user.run("mcp")
    assert (result.status, "[mcp]" in result.err) == (1, True)
