"""Events, delivery and intents."""

import json
import statistics
import time
from contextlib import closing, nullcontext
from types import SimpleNamespace

from tests.benchmarks import speed_daemon
from tests.benchmarks.bench import SIZES, Row, seconds
from tests.benchmarks.speed_daemon import PROMPT
from tests.support.live import Receiver, streaming, touched
from tests.support.projects import Repository
from tests.support.users import eventually


def measure_edit_to_watch(bench):
    for name, target in (("100 KB", 500), ("1 MB", 500), ("10 MB", None)):
        with (
            bench.user(SIZES[name]) as user,
            streaming(user, "watch", "--current", "--format", "json") as next_line,
        ):

            def edit(title, user=user, next_line=next_line):
                with open(user.home / "THOUGHTS.md", "a") as file:
                    file.write(f"### {title}\n\nSomething new about {title}.\n\n")
                while title not in json.loads(next_line())["message"]:
                    pass

            edit("Warming up")
            times = []
            for number in range(min(bench.rounds, 20)):
                time.sleep(0.3 + number * 0.013)  # at every phase of the watcher's step
                times.append(1000 * seconds(lambda number=number: edit(f"Timed edit {number}")))
            yield Row(f"Edit to `watch`, {name}, median", statistics.median(times), target, "ms")
            yield Row(f"Edit to `watch`, {name}, slowest", max(times), target, "ms")


def measure_burst_to_webhook(bench):
    with bench.user(SIZES["100 KB"]) as user, closing(Receiver().up()) as receiver:
        time.sleep(1)  # until the first scan is over
        user.ok("notify", "add", receiver.url)
        with open(user.home / "THOUGHTS.md", "a") as file:
            file.writelines(f"### {touched(f'Idea {n}', 30)}\n\n" for n in range(60))
        taken = seconds(lambda: eventually(lambda: receiver.received))
        yield Row("60 stale entries to one webhook message", taken, None, "s")
        yield from _idle(user, "after a webhook")


def measure_idle_with_project(bench):
    with bench.user(SIZES["100 KB"]) as user:
        repository = Repository(user)
        repository.ok("enable")
        for section in range(40):
            names = [f"src/{section}/{number % 5}/{number}.py" for number in range(50)]
            for name in names:
                repository.write(name, name)
            repository.ok(*repository.upsert(f"part-{section}", *names))
        yield from _idle(user, "2,000 evidence files")


def _idle(user, circumstance):
    for row in speed_daemon.measure_idle(SimpleNamespace(user=lambda _: nullcontext(user))):
        yield row._replace(what=f"{row.what}, {circumstance}")


def measure_live_commands(bench):
    with bench.user(SIZES["100 KB"]) as user, closing(Receiver()) as dead:
        dead.hang()
        user.ok("notify", "add", dead.url)
        for number in range(10):
            user.ok("nudge", f"Topic {number}", "--when", "now" if number % 2 else "+1d")
        time.sleep(2)  # until the daemon is waiting for the receiver
        hook = bench.against_floor(user, "pulse", "--hook", "claude", stdin=PROMPT)
        yield Row("`pulse --hook`, ten intents and a dead receiver", hook, 1.1)
        for argv in (["status", "--format", "line"], ["intents"], ["nudge", "Topic 1"]):
            yield Row(f"`{' '.join(argv)}`, 100 KB", bench.against_floor(user, *argv), 2)
        yield Row("`notify list`", bench.against_floor(user, "notify", "list"), 2)
        user.ok("notify", "remove", dead.url)
        yield Row("`doctor`", bench.against_floor(user, "doctor", rounds=5), None)
