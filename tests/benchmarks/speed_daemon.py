"""The client, the socket and the reader."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

import praxisctl
from tests.benchmarks.bench import SIZES, Row, seconds
from tests.support.journals import Writer
from tests.support.socket_client import ask

PROMPT = b'{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "go on"}'

EMPTY_SERVER = """
import anyio, sys
async def answer(stream):
    async with stream:
        await stream.receive()
        await stream.send(b"x\\0\\0\\0\\1\\0")
async def main():
    listener = await anyio.create_unix_listener(sys.argv[1])
    print(flush=True)
    await listener.serve(answer)
anyio.run(main)
"""


def measure_pulse(bench):
    for name, size in SIZES.items():
        with bench.user(size) as user:
            yield Row(f"`pulse`, {name}", bench.against_floor(user, "pulse"), 1.1)
            hook = bench.against_floor(user, "pulse", "--hook", "claude", stdin=PROMPT)
            yield Row(f"`pulse --hook`, {name}", hook, 1.1)


def measure_queries(bench):
    with bench.user(SIZES["100 KB"]) as user:
        for line in ("status", "status --format json", "scan", "scan --format json", "review"):
            yield Row(f"`{line}`, 100 KB", bench.against_floor(user, *line.split()), 2)


def measure_no_daemon(bench):
    with bench.user(SIZES["100 KB"]) as user:
        user.ok("stop")
        options = {"env": {"PRAXISD_NO_DAEMON": "1"}, "rounds": 20}
        yield Row(
            "`pulse` with no daemon, 100 KB", bench.against_floor(user, "pulse", **options), 25
        )
        hook = bench.against_floor(user, "pulse", "--hook", "claude", stdin=PROMPT, **options)
        yield Row("`pulse --hook` with no daemon, 100 KB", hook, 25)


def measure_socket(bench):
    with bench.user(SIZES["100 KB"]) as user:
        fields = [
            "praxisd/1",
            "run",
            "0",
            "",
            str(user.home),
            "0",
            "1",
            "pulse",
            f"HOME={user.home}",
        ]
        body = "\0".join(fields).encode()
        message = len(body).to_bytes(4) + body
        command = [bench.python, "-c", EMPTY_SERVER, user.home / praxisctl.SOCKET_NAME]

        def round_trip(folder):
            connection = praxisctl.connect(str(folder))
            connection.sendall(message)
            assert connection.recv(1 << 16).endswith(b"x\0\0\0\1\0")
            connection.close()

        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            server.stdout.readline()
            times = {user.home: [], user.places.state: []}
            for _ in range(bench.rounds * 10):
                for folder, taken in times.items():
                    taken.append(seconds(lambda folder=folder: round_trip(folder)))
            server.terminate()
        empty, ours = map(statistics.median, times.values())
        yield Row("Socket round trip, unchanged pulse", ours / empty, 4, "× an empty server")


def measure_one_change(bench):
    with bench.user() as user:
        cold, warm = [], []
        for seed in range(7):
            text = Writer(seed).document(SIZES["1 MB"])
            path = user.write(f"{seed}/THOUGHTS.md", text)

            def pulse(path=path):
                assert ask(user, "pulse", "--docs", str(path.parent)).status == 0

            cold.append(seconds(pulse))
            for change in range(1, 4):
                middle = text.index("\n\n###", len(text) * change // 4)
                text = f"{text[:middle]}\nAnd one more thing.{text[middle:]}"
                path.write_text(text)
                warm.append(seconds(pulse))
                time.sleep(0.3)
        ratio = statistics.median(warm) / statistics.median(cold)
        yield Row("First answer after one entry changes, 1 MB", ratio, 0.2, "× reading it cold")


def measure_idle(bench):
    with bench.user(SIZES["100 KB"]) as user:
        process = Path(f"/proc/{json.loads(user.ok('start', '--format', 'json'))['pid']}")

        def cpu():
            tasks = (process / "task").iterdir()
            return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

        time.sleep(15)  # until spare worker threads have ended
        before = cpu()
        time.sleep(30)
        yield Row("Idle daemon, processor", (cpu() - before) / 30 * 100, 0.1, "% of a core")
        pages = int((process / "statm").read_text().split()[1])
        yield Row("Idle daemon, memory", pages * os.sysconf("SC_PAGE_SIZE") / 1e6, 50, "MB")
