"""`demo`: the real daemon and client, on a sample journal in a temporary folder."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

from msgspec import json

from praxisd.commands.call import Call
from praxisd.commands.declare import command
from praxisd.errors import PraxisError
from praxisd.launch import stop_daemon
from praxisd.places import Places

_KEPT_VARIABLES = ("PATH", "LANG", "TZ", "PYTHONPATH", "NO_COLOR")
_NEW_QUESTION = "### Why does the nightly import slow down on Mondays?\n\n"
_STUCK = (
    "### Still waiting on the review\n"
    "The review has not come back {}, so I checked again and decided to keep waiting.\n"
)
_SAMPLE_OUTCOMES = (
    ("Trace the refund bug", "success", "payments", "0.7", ""),
    ("Round refunds half to even", "success", "payments", "0.9", ""),
    ("Add an index to orders", "failed", "database", "0.9", "Build it outside a transaction"),
    ("Drop the second queue", "success", "importer", "0.8", ""),
    ("Backfill the currency column", "partial", "database", "0.8", "Update in batches"),
)


@command("demo", local=True)
def demo(call: Call) -> None:
    """See it work on a sample journal. Nothing of yours is touched."""
    with tempfile.TemporaryDirectory(prefix="praxisd-demo-") as folder:
        home = Path(folder).resolve()
        env = {name: call.env[name] for name in _KEPT_VARIABLES if name in call.env}
        env |= {"HOME": str(home)} | ({"FORCE_COLOR": "1"} if call.columns else {})
        try:
            _Tour(call, home, env).run()
        finally:
            stop_daemon(Places.of(env))
    call.say(
        "",
        "The daemon has stopped and the sample is gone. To begin: `praxisctl init`,",
        "or `praxisctl scan --docs DIR` to see how your own notes are read.",
    )


class _Tour:
    def __init__(self, call: Call, home: Path, env: Mapping[str, str]) -> None:
        self._call = call
        self._home = home
        self._env = env

    def run(self) -> None:
        for sample in files("praxisd.commands").joinpath("sample").iterdir():
            text = _dated(sample.read_text(encoding="utf-8"), self._call.now.today)
            (self._home / sample.name).write_text(text, encoding="utf-8")
        self._praxisctl("init", "--no-docs", "--no-hooks")
        self._show(
            "A daemon starts, on a sample journal in a temporary folder.", self._praxisctl("start")
        )
        for intended, result, domain, confidence, lesson in _SAMPLE_OUTCOMES:
            self._praxisctl(
                *("outcome", "record", "--intended", intended, "--result", result),
                *("--domain", domain, "--confidence", confidence, "--lesson", lesson),
            )
        self._show("A session begins. The agent is told:", self._hook("SessionStart"))
        self._show("You see more with `praxisctl status`:", self._praxisctl("status"))
        self._show(
            "The next prompt comes. Nothing has changed, so:", self._hook("UserPromptSubmit")
        )

        curiosity = self._home / "CURIOSITY.md"
        text = curiosity.read_text(encoding="utf-8")
        curiosity.write_text(text.replace("## Explored", _NEW_QUESTION + "## Explored"), "utf-8")
        self._show("The agent adds a question, and hears at once:", self._hook("PostToolUse"))

        with (self._home / "SESSION-LOG.md").open("a", encoding="utf-8") as log:
            log.writelines(map(_STUCK.format, ("yet", "today", "so far")))
        self._show("Its log starts to repeat itself. It is told:", self._hook("PostToolUse"))
        self._show("`praxisctl reflect` shows you why:", self._praxisctl("reflect"))
        self._show(
            "`praxisctl outcome summary` shows how its tasks have gone:",
            self._praxisctl("outcome", "summary"),
        )

    def _show(self, caption: str, output: str) -> None:
        self._call.say("", self._call.paint(f"▶ {caption}", "cyan", bold=True), "", output.rstrip())

    def _hook(self, event: str) -> str:
        payload = {"hook_event_name": event, "session_id": "demo", "cwd": str(self._home)}
        answer = self._praxisctl("pulse", "--hook", "claude", stdin=json.encode(payload))
        if not answer.startswith("{"):
            return answer or "(not one byte is added to its context)"
        return str(json.decode(answer)["hookSpecificOutput"]["additionalContext"])

    def _praxisctl(self, *argv: str, stdin: bytes = b"") -> str:
        command = [sys.executable, "-P", "-m", "praxisctl", *argv]
        done = subprocess.run(
            command, input=stdin, cwd=self._home, env=self._env, capture_output=True
        )
        if done.returncode:
            raise PraxisError(f"the demo's `{argv[0]}` failed: {done.stderr.decode()}")
        return done.stdout.decode()


def _dated(text: str, today: date) -> str:
    """Replace each `{N}` by the date N days ago."""
    return re.sub(r"\{(\d+)\}", lambda days: str(today - timedelta(int(days[1]))), text)
