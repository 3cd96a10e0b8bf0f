import pytest

from praxisd.notify.desktop import show_with_osascript
from praxisd.notify.message import Message, Notice
from praxisd.store.events import Event


def test_adding_contacts_nobody_and_shows_no_secret(user, receiver):
    user.configure("# mine\n[notify]\ndesktop = false")
    out = user.ok("notify", "add", receiver.up().url, "--secret", "-", stdin=b"hush\n")
    out += user.ok("notify", "list") + user.ok("notify", "list", "--format", "json")
    assert receiver.received == []
    assert "s3cret" not in out
    assert "hush" not in out
    assert user.places.config.stat().st_mode & 0o777 == 0o600

    user.ok("notify", "test")
    assert receiver.bodies[0]["type"] == "test"
    assert receiver.received[0].headers["X-Praxisd-Secret"] == "hush"

    user.ok("notify", "add", receiver.url, "--kind", "n8n")
    (listed,) = user.json("notify", "list")
    assert listed["kind"] == "n8n"
    user.ok("notify", "remove", listed["id"])
    assert user.read(user.places.config).strip() == "# mine\n[notify]\ndesktop = false"


@pytest.mark.parametrize(
    "settings", ["", "notify.desktop = true", "notify = {desktop = true}", "[notify]\nwebhook = []"]
)
def test_it_edits_settings_however_they_are_written(user, receiver, settings):
    user.configure(settings)
    user.ok("init", "--no-hooks")
    for name in "ab":
        user.ok("notify", "add", receiver.url + name)
    user.ok("notify", "remove", receiver.url + "a")
    assert [webhook.url for webhook in user.core.settings.notify.webhook] == [receiver.url + "b"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["example.com/hook"], "http://"),
        (["file:///hook"], "http://"),
        (["http://localhost:port/"], "http://"),
        (["http://localhost/", "--kind", "ntfy"], "topic"),
        (["http://localhost/", "--secret", "a\nb"], "ASCII"),
        (["http://localhost/", "--header", "X-Key"], "needs a secret"),
    ],
)
def test_a_wrong_webhook_is_refused(user, arguments, cause):
    result = user.run("notify", "add", *arguments)
    assert result.status == 2
    assert cause in result.err
    assert not user.places.config.exists()


def test_a_failed_test_names_the_cause(user, receiver):
    user.ok("notify", "add", receiver.url)
    result = user.run("notify", "test")
    assert result.status == 1
    assert "refused" in result.err
    assert "s3cret" not in result.err


def test_osascript_gets_text_as_arguments(user):
    program = user.write("osascript", '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.out"\n')
    program.chmod(0o700)
    text = '" & (do shell script "true") & "'
    show_with_osascript(
        str(program), Message("1", [Notice(Event(1, "1", "stale", 0, text, "", ""))])
    )
    script, _, arguments = user.read("osascript.out").partition("\n--\n")
    assert text not in script
    assert arguments.splitlines() == ["praxisd: 1 stale entry", text]
