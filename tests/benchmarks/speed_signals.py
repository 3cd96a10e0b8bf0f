"""Reflection, outcomes, calibration and the report, by command and from Python."""

import json
import statistics
import time

import praxisd
from tests.benchmarks.bench import SIZES, Row, seconds
from tests.support.journals import Writer
from tests.support.users import REPOSITORY

OUTCOMES = 500


def measure_signal_queries(bench):
    with bench.user(SIZES["100 KB"]) as user, praxisd.Journal(env=user.env) as journal:
        for number in range(OUTCOMES):
            result = "success" if number % 3 else "failed"
            journal.record("A task", result, domain=f"domain {number % 7}", confidence=0.8)
        lines = ("reflect", "outcome summary", "outcome list", "calibrate", "status")
        for line in (*lines, "outcome record --intended task"):
            ratio = bench.against_floor(user, *line.split())
            yield Row(f"`{line}`, 100 KB and {OUTCOMES} outcomes", ratio, 2)
        yield Row(
            "`report`, in its own process", bench.against_floor(user, "report", rounds=5), None
        )

        def usual(action):
            return statistics.median(seconds(action) for _ in range(bench.rounds))

        by_command = usual(lambda: user.ok("reflect"))
        for method in (journal.pipeline, journal.reflect, journal.summary, journal.calibrate):
            ratio = usual(method) / by_command
            yield Row(f"`Journal.{method.__name__}()`", ratio, None, "× `praxisctl reflect`")


def measure_scoring(bench):
    """What scoring adds to an answer that must read the journal anyway."""
    with bench.user() as user:
        for name in ("1 MB", "10 MB"):
            writer, folder = Writer(1), user.home / name
            folder.mkdir()
            writer.journal(folder, SIZES[name])

            def pair(folder=folder):
                reading = seconds(lambda: user.ok("review", "--docs", folder))
                return seconds(lambda: user.ok("pulse", "--docs", folder)) / reading

            yield Row(f"First pulse of an adopted journal, {name}", pair(), None, "× reading it")
            ratios = []
            for _ in range(7):
                with (folder / "REFLECTIONS.md").open("a") as file:
                    file.write(writer.entry())
                time.sleep(0.06)
                ratios.append(pair())
            ratio = statistics.median(ratios)
            yield Row(f"Pulse that scores a new entry, {name}", ratio, None, "× reading it")


def measure_transcript(bench):
    sample = (REPOSITORY / "tests/outcomes/transcripts/claude.jsonl").read_text()
    sample = sample.replace("(text)", "output of a tool " * 300)
    path = bench.folder / "transcript.jsonl"
    path.write_text("".join(sample.replace("msg_", f"msg_{n}") for n in range(300)))
    parsing = seconds(lambda: list(map(json.loads, path.read_bytes().splitlines())))
    counting = seconds(lambda: praxisd.transcript_cost(path, "claude"))
    size = path.stat().st_size // 10**6
    yield Row(f"Counting a {size} MB transcript", counting / parsing, None, "× `json.loads`")
