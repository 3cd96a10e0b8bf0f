"""Load and kills. These are the quick forms; PRAXISD_TEST_FULL=1 runs them at full length."""

import json
import os
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.socket_client import ask
from tests.support.users import eventually, is_alive, thoughts

FULL = bool(os.environ.get("PRAXISD_TEST_FULL"))
CLIENTS, JOURNALS = 32, 50


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_32_clients_and_constant_edits_over_50_journals(real):
    paths = [real.write(f"j{n}/THOUGHTS.md", thoughts("Idea")) for n in range(JOURNALS)]
    real.configure("".join(f'[[journal]]\npath = "{path.parent}"\n' for path in paths))
    process, writing = Path(f"/proc/{real.daemon()}"), [threading.Lock() for _ in paths]

    def client(seed, requests):
        chance = random.Random(seed)
        for number in range(requests):
            index = chance.randrange(JOURNALS)
            path, docs = paths[index], ("--docs", str(paths[index].parent))
            if number % 5 == 0:
                with writing[index]:
                    title = f"Idea {chance.randrange(10**9):09}"
                    path.write_text(thoughts(f"{title}\nThe same body, about a slow cache."))
                    scan = json.loads(ask(real, "scan", "--format", "json", *docs).out)
                assert [entry["title"] for entry in scan["documents"][0]["entries"]] == [title]
            else:
                event = {"hook_event_name": "UserPromptSubmit", "session_id": str(seed % CLIENTS)}
                argv = chance.choice([("pulse", "--hook", "claude"), ("status",), ("list",)])
                result = ask(real, *argv, *docs, stdin=json.dumps(event).encode())
                assert (result.status, result.err) == (0, "")

    def after(requests, first_seed):
        with ThreadPoolExecutor(CLIENTS) as pool:
            seeds = range(first_seed, first_seed + CLIENTS)
            list(pool.map(client, seeds, [requests // CLIENTS] * CLIENTS))
        return int((process / "statm").read_text().split()[1]), len(os.listdir(process / "fd"))

    pages, descriptors = after(20_000 if FULL else 1600, 0)
    later_pages, later_descriptors = after(80_000 if FULL else 1600, CLIENTS)
    assert later_pages < pages * 1.25
    assert later_descriptors <= descriptors + 8
    assert '"error"' not in real.places.log.read_text()


def test_kills_at_random_moments_lose_nothing_that_was_acknowledged(real):
    real.ok("init", "--no-hooks")
    chance, acknowledged = random.Random(1), []

    def work(round_number):
        for number in range(1000):
            title = f"r{round_number}n{number}x"
            try:
                assert ask(real, "add", "log", title).status == 0
            except (OSError, KeyError):  # the daemon was killed before it had answered
                return
            acknowledged.append(title)

    for round_number in range(200 if FULL else 8):
        pid = real.daemon()
        with ThreadPoolExecutor(1) as pool:
            working = pool.submit(work, round_number)
            time.sleep(chance.uniform(0.05, 0.3))
            os.kill(pid, signal.SIGKILL)
            working.result()
        eventually(lambda pid=pid: not is_alive(pid))
    assert real.json("lost") == []
    text = real.read("SESSION-LOG.md")
    assert acknowledged
    assert all(text.count(title) == 1 for title in acknowledged)
    assert not list(real.home.glob(".*praxisd-*"))
