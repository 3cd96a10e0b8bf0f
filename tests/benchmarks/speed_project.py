"""Hooks and commands in a project."""

import json
import time

from tests.benchmarks.bench import SIZES, Row
from tests.support.projects import Repository


def measure_project(bench):
    with bench.user(SIZES["100 KB"]) as user:
        repo = Repository(user)
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "cwd": str(repo.root)}

        def hook(**options):
            stdin = json.dumps(event).encode()
            return bench.against_floor(user, "pulse", "--hook", "claude", stdin=stdin, **options)

        def project(*argv, **options):
            return bench.against_floor(user, "project", *argv, "--cwd", repo.root, **options)

        yield Row("Prompt hook, project not enabled", hook(), 1.1)
        repo.sample("full")
        time.sleep(0.1)  # files this fresh are read again each time
        yield Row("Prompt hook, small project", hook(), 2)
        for line in ("status", "show", "decision-status", "recovery-status --host claude"):
            yield Row(f"`project {line}`", project(*line.split()), 2)
        yield Row("`project decision-render`, a write", project("decision-render", rounds=10), None)

        for section in range(10):
            paths = [f"src/part{section}/package{n // 20}/module{n}.py" for n in range(200)]
            for path in paths:
                repo.write(path, f"# {path}\n" * 200)
            repo.ok(*repo.upsert(f"part-{section}", *paths))
        time.sleep(0.1)
        yield Row("Prompt hook, 2,000 evidence files", hook(), 2)
        yield Row("`project map-check --brief`, 2,000 files", project("map-check", "--brief"), 2)
        user.ok("stop")
        alone = hook(env={"PRAXISD_NO_DAEMON": "1"}, rounds=10)
        yield Row("Prompt hook with no daemon, 2,000 evidence files", alone, None)
