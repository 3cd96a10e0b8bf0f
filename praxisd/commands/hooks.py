"""Hook mode: reading a host's event, and answering in the host's format."""

import json
import os

import click
import msgspec

from praxisctl import CHUNK
from praxisd.commands.call import Call
from praxisd.commands.wire import MAX_REQUEST
from praxisd.core import pulse, sessions
from praxisd.core.findings import Listener
from praxisd.core.state import JournalState
from praxisd.errors import PraxisError
from praxisd.hosts import HOSTS
from praxisd.hosts.host import Event, Host

hook_option = click.option(
    "--hook",
    "host",
    type=click.Choice(list(HOSTS), case_sensitive=False),
    callback=lambda _context, _parameter, name: HOSTS.get(name),
    help="Read this host's event on standard input, and answer in its format.",
)


class Hook:
    def __init__(self, call: Call, host: Host, docs: str | None) -> None:
        self._call = call
        self._host = host
        self._docs = docs
        self.event = _read_event(call)
        directory = os.path.realpath(
            self.event.cwd or call.env.get("CLAUDE_PROJECT_DIR") or call.cwd
        )
        session = self.event.session_id or f"{host.name}:{directory}"
        self.listener = Listener(
            host.name,
            session,
            directory,
            self.event.agent_id or "",
            self.event.transcript_path or "",
        )

    def states(self) -> list[JournalState]:
        core, now = self._call.core, self._call.now
        sessions.end_idle(core, now)
        roots = core.registry.covering(self._docs, self.listener.directory, self._call.env)
        return [core.refresh(root, now) for root in roots]

    def pulse(self) -> None:
        core, moment = self._call.core, self._host.moment(self.event)
        if moment is None:
            return
        if moment == "new context":
            core.sessions.forget_context(self.listener.session)
        elif moment != "start" and not core.resident and core.database.is_volatile():
            return  # with no memory of what was said, every prompt would get the whole pulse
        pulse.tell(core, self.listener, self.states, self._call.now, self._deliver)

    def _deliver(self, text: str) -> bool:
        self._call.say_json(self._host.envelope(self.event, text))
        return self._call.channel.confirm()


def _read_event(call: Call) -> Event:
    """Read until the event is whole. Some hosts never close the stream."""
    data = bytearray()
    tried = 0
    while True:
        chunk = call.channel.read()
        data += chunk
        if len(data) > MAX_REQUEST:
            raise PraxisError(f"the hook's input is larger than {MAX_REQUEST // 10**6} MB")
        # Long input is tried only as it doubles, so that reading it stays linear.
        due = len(chunk) < CHUNK or len(data) >= 2 * tried
        if not chunk or (due and data[-64:].rstrip().endswith(b"}")):
            try:
                # Not msgspec's decoder: hosts cut text in the middle of surrogate pairs.
                return msgspec.convert(json.loads(data), Event)
            except (ValueError, RecursionError) as error:
                if not chunk or isinstance(error, msgspec.ValidationError):
                    raise PraxisError(f"the hook's input is not a JSON event: {error}") from None
                tried = len(data)
