"""The commands on entries."""

import statistics

from tests.benchmarks.bench import SIZES, Row, seconds
from tests.support.journals import Writer


def measure_entry_queries(bench):
    with bench.user(SIZES["100 KB"]) as user:
        entry = user.json("list")[40]
        word = entry["title"].split()[0]
        user.write("LEARNING.md", "")
        queries = {
            "list": ["list"],
            "list --format json": ["list", "--format", "json"],
            "show": ["show", entry["title"]],
            "history": ["history", entry["id"]],
            "lost": ["lost"],
            "search": ["search", word],
            "archive --dry-run": ["archive", "--dry-run"],
        }
        for name, argv in queries.items():
            yield Row(f"`{name}`, 100 KB", bench.against_floor(user, *argv), 2)
        yield Row("`pulse` while entries are lost", bench.against_floor(user, "pulse"), 1.1)


def measure_search(bench):
    with bench.user() as user:
        writer = Writer(3)
        user.write("REFLECTIONS.md", "".join(writer.entry(2) for _ in range(20_000)))
        yield Row(
            "Reading and indexing 20,000 entries",
            seconds(lambda: user.ok("search", "x")),
            None,
            "s",
        )
        for name, word in {"a rare word": writer.words[77], "a word in every entry": "src"}.items():
            ratio = bench.against_floor(user, "search", word)
            yield Row(f"`search`, 20,000 entries, {name}", ratio, 2)


def measure_entry_changes(bench):
    for size in ("100 KB", "1 MB"):
        with bench.user(SIZES[size]) as user:
            floor = statistics.median(seconds(lambda: bench.run_floor(user)) for _ in range(20))
            writer, times = Writer(9), {}

            def timed(*argv, name="", user=user, times=times):
                times.setdefault(name or argv[0], []).append(seconds(lambda: user.ok(*argv)))

            for _ in range(9):
                title = writer.sentence(6)
                timed("add", "thoughts", title)
                timed("note", title, writer.sentence(9))
                timed("promote", title)
                timed("close", title)
                timed("archive")
                timed("archive", "--undo", name="archive --undo")
                user.write("THOUGHTS.md", "")
                user.ok("lost")
                timed("restore", "--all")
            for name, taken in times.items():
                yield Row(f"`{name}`, {size}", statistics.median(taken) / floor, None)
