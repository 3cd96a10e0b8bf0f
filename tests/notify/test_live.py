"""A real daemon, with real receivers and readers."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, closing, suppress

import httpx
import pytest

from tests.support.live import Receiver, running, shifted_daemon, streaming, touched
from tests.support.projects import Repository
from tests.support.users import eventually, is_alive, thoughts

NTFY = os.environ.get("PRAXISD_TEST_NTFY")


def set_up(user, *entries):
    user.write("THOUGHTS.md", thoughts(*entries))
    user.ok("init", "--no-hooks", "--no-docs")


def go_stale(user, has_arrived):
    """Only the clock moves."""
    set_up(user, touched("Salt & pepper, 塩", 3))
    with shifted_daemon(user) as put_ahead:
        assert user.json("scan")["stale_thoughts"] == []
        put_ahead(days=10)
        return eventually(has_arrived)


@pytest.mark.skipif(
    not all(map(shutil.which, ["dunst", "Xvfb", "dbus-daemon"])), reason="needs dunst and Xvfb"
)
def test_dunst_shows_that_an_entry_went_stale(real):
    real.env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={real.home}/bus"
    with ExitStack() as stack:

        def start(*command, **env):
            options = {"env": real.env | env, "stdout": subprocess.PIPE, "text": True}
            return stack.enter_context(running(command, **options)).stdout

        display = start("Xvfb", "-displayfd", "1", "-nolisten", "tcp").readline().strip()
        address = "--address=" + real.env["DBUS_SESSION_BUS_ADDRESS"]
        start("dbus-daemon", "--session", "--print-address", address).readline()
        printed = start("stdbuf", "-oL", "dunst", "-print", DISPLAY=f":{display}")
        os.set_blocking(printed.fileno(), False)
        seen = bytearray()

        def shown():
            with suppress(BlockingIOError):
                seen.extend(os.read(printed.fileno(), 1 << 16))
            return b"formatted:" in seen

        go_stale(real, shown)
    assert "summary: 'praxisd: 1 stale entry'" in seen.decode()
    assert 'Stale, untouched for 13 days: "Salt &amp; pepper, 塩"' in seen.decode()


@pytest.mark.skipif(not NTFY, reason="needs an ntfy server")
def test_ntfy_shows_that_an_entry_went_stale(real):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [NTFY, "serve", "--config", real.write("ntfy.yml", ""), "--listen-http", address]

    def messages():
        with suppress(httpx.ConnectError):
            answer = httpx.get(f"http://{address}/notes/json?poll=1", trust_env=False)
            return list(map(json.loads, answer.text.splitlines()))

    real.ok("notify", "add", f"http://{address}/notes", "--kind", "ntfy")
    with running(command, env=real.env):
        (message,) = go_stale(real, messages)
    assert message["title"] == "praxisd: 1 stale entry"
    assert (
        message["message"] == 'Stale, untouched for 13 days: "Salt & pepper, 塩" (~/THOUGHTS.md:5)'
    )
    assert message["sequence_id"]


def test_what_is_still_true_arrives_after_an_outage_and_a_kill(real, receiver):
    first, second = touched("First", 20), touched("Second", 20)
    set_up(real, first, second, touched("Dealt with", 20))
    real.ok("notify", "add", receiver.url)
    pid = real.daemon()
    eventually(lambda: real.json("notify", "list")[0]["error"])
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not is_alive(pid))
    real.write("THOUGHTS.md", thoughts(first, second, dissolved=[touched("Dealt with", 20)]))
    real.daemon()
    receiver.up()
    eventually(lambda: real.json("notify", "list")[0]["waiting"] == 0)
    (body,) = receiver.bodies
    assert [event["message"].split('"')[1] for event in body["events"]] == ["First", "Second"]
    log = real.places.log.read_text()
    assert "not delivered" in log
    assert not any(word in log for word in ("s3cret", "127.0.0.1", "First"))


def test_a_receiver_that_hangs_holds_up_no_other_and_no_hook(real, receiver):
    set_up(real, touched("Old idea", 20))
    with closing(Receiver()) as dead:
        dead.hang()
        real.ok("notify", "add", dead.url)
        real.ok("notify", "add", receiver.up().url)
        real.daemon()
        eventually(lambda: receiver.received)
        assert "Old idea" in real.start()
        assert real.json("notify", "list")[0]["waiting"] == 1
        assert real.json("stop") == {"stopped": True}


@pytest.mark.parametrize("env", [{}, {"PRAXISD_NO_DAEMON": "1"}], ids=["daemon", "no daemon"])
def test_watch_streams_edits_and_events(real, env):
    set_up(real, touched("Old idea", 20))
    with streaming(real, "watch", "--current", "--format", "json", env=env) as next_line:
        assert json.loads(next_line())["type"] == "stale"
        real.edit("THOUGHTS.md", "## Graduated", "### New idea\n\n## Graduated")
        event = json.loads(next_line())
        assert (event["type"], event["message"]) == ("entry", 'Added: "New idea" (~/THOUGHTS.md)')
        real.ok("nudge", "Call back", "--when", "now", env=env)
        assert json.loads(next_line())["intent"]["topic"] == "Call back"


def test_a_project_and_a_wiped_document_are_events_too(real):
    repository = Repository(real)
    repository.ok("enable")
    repository.write("src/a.py", "one")
    repository.ok(*repository.upsert("core", "src/a.py"))
    set_up(real, *(f"Idea {number}\n\nAbout cache {number}." for number in range(4)))
    with streaming(real, "watch", "--format", "json") as next_line:

        def next_message(kind):
            lines = map(json.loads, iter(next_line, None))
            return next(event["message"] for event in lines if event["type"] == kind)

        repository.write("src/a.py", "two")
        assert "src/a.py" in next_message("section_stale")
        real.write("THOUGHTS.md", thoughts())
        assert "THOUGHTS.md" in next_message("lost")


def test_a_reader_that_has_stopped_holds_nothing_up(real):
    set_up(real, *(touched(f"Idea {number}", 20) for number in range(3000)))
    command = [*real.program, "watch", "--current"]
    options = {"env": real.env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running(command, **options) as slow:
        slow.stdout.peek()
        with streaming(real, "status", "--live", "--format", "line") as next_line:
            assert "3000 stale" in next_line()
            real.ok("nudge", "Call back", "--when", "now")
            assert "1 due" in next_line()
        assert any(b"Call back" in line for line in slow.stdout)
        real.ok("stop")
        assert slow.wait() == 1
        assert b"the daemon has ended" in slow.stderr.read()


def test_the_status_line_holds_no_text_of_the_journal(user):
    assert user.ok("status", "--format", "line") == "praxis: no documents\n"
    user.write("THOUGHTS.md", thoughts("#(true) $(true)\n**Last touched**: 2026-11-01", "Idea"))
    assert user.ok("status", "--format", "line") == "praxis: 2 live · 1 stale\n"
