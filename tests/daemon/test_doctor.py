import json
import shutil

import pytest

from tests.support.live import touched
from tests.support.users import eventually, thoughts


def faults(user, **options):
    result = user.run("doctor", "--format", "json", **options)
    found = [check for check in json.loads(result.out)["checks"] if check["status"] == "fault"]
    assert result.status == bool(found)
    assert all(check["remedy"] for check in found)
    return {check["subject"]: check["detail"] for check in found}


def test_a_sound_set_up_has_no_fault(real):
    real.write("THOUGHTS.md", thoughts(touched("Stale is not broken", 20)))
    real.ok("init", "--host", "claude")
    real.start()
    report = eventually(lambda: "following 2 folders" in (out := real.ok("doctor")) and out)
    for subject in ("settings", "daemon", "version", "socket", "service", "last fired", "outbox"):
        assert subject in report
    assert report.endswith("Nothing is wrong.\n")


@pytest.mark.parametrize(
    ("name", "content", "subject", "cause"),
    [
        (".config/praxisd/config.toml", "[notify]\nquiet_hours = 'night'", "settings", "22:00"),
        ("THOUGHTS.md", b"### caf\xe9", "documents", "not UTF-8"),
        ("intent-queue.json", "[{", "intents", "not a JSON list"),
        ("intent-queue.json", '[{"topic": "x", "scheduled_at": "1/2/26"}]', "intents", "a time"),
    ],
)
def test_each_broken_file_is_one_fault(user, name, content, subject, cause):
    user.ok("init", "--no-hooks")
    user.write(name, content)
    found = faults(user)
    assert list(found) == [subject]
    assert cause in found[subject]


def test_a_journal_that_is_gone_and_a_webhook_that_nobody_serves(user):
    user.ok("init", "--no-hooks", "--docs", "notes")
    user.ok("notify", "add", "http://localhost/hook")
    user.places.config.chmod(0o644)
    shutil.rmtree(user.home / "notes")
    assert list(faults(user)) == ["settings", "daemon", "documents"]


def test_a_daemon_with_other_settings(real):
    real.daemon()
    found = faults(real, env={"XDG_CONFIG_HOME": str(real.home / "other")})
    assert "other settings" in found["daemon"]
