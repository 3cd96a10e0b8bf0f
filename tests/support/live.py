"""What tests of notifications need: a receiver, a reader of `watch`, and a daemon's clock."""

import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.users import DAY, eventually

_SHIFTED_DAEMON = """
import os, sys, time
from pathlib import Path
from praxisd.daemon.main import run
from praxisd.places import Places
run(Places.of(os.environ), lambda: time.time() + float(Path(sys.argv[1]).read_text()))
"""


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict


class Receiver:
    """A webhook on the loopback. Until it is `up`, its port refuses connections."""

    def __init__(self):
        self.received, self.answers = [], []  # an answer is a status, headers and a body
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, headers, answer = (
                    receiver.answers.pop(0) if receiver.answers else (200, {}, b"")
                )
                receiver.received.append(Received(self.path, dict(self.headers), body))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.server_bind()
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook/s3cret-path"

    @property
    def bodies(self):
        return [request.body for request in self.received]

    def hang(self):
        """Take connections, and never answer."""
        self._server.server_activate()

    def up(self):
        self._server.server_activate()
        self._thread.start()
        return self

    def close(self):
        if self._thread.is_alive():
            self._server.shutdown()
        self._server.server_close()


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def streaming(user, *argv, env=None):
    """Gives a function that waits for the next line of a command's output."""
    lines = queue.Queue()
    options = {"env": user.env | (env or {}), "cwd": user.home, "text": True}
    with running([*user.program, *argv], stdout=subprocess.PIPE, **options) as process:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stdout])
        reader.start()
        try:
            yield lambda: lines.get(timeout=20)
        finally:
            process.terminate()
            reader.join()


@contextmanager
def shifted_daemon(user):
    """A real daemon, and a function that puts its clock days ahead, as waking from sleep does."""
    shift = user.write("../shift", "0")

    def put_ahead(days):
        user.write("../new-shift", str(days * DAY)).replace(shift)

    with running([sys.executable, "-c", _SHIFTED_DAEMON, shift], env=user.env):
        eventually(user.places.socket.exists)
        yield put_ahead


def touched(title, days_ago, today=None):
    """An entry for `thoughts`."""
    day = (today or datetime.now(UTC)) - timedelta(days_ago)
    return f"{title}\n**Last touched**: {day.date()}"
