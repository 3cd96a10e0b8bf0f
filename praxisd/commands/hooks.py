"""Hook mode: reading a host's event, and answering in the host's format."""

import json
import os
from contextlib import suppress
from functools import partial

import click
import msgspec

from praxisctl import CHUNK
from praxisd.commands.call import Call
from praxisd.commands.wire import MAX_REQUEST
from praxisd.core import checkpoints, pulse, sessions
from praxisd.core.findings import Listener
from praxisd.core.state import JournalState
from praxisd.errors import PraxisError, SettingsError
from praxisd.hosts import HOSTS, sender
from praxisd.hosts.host import Event, Host
from praxisd.hosts.rules import has_rules, rules_text
from praxisd.store.hooks import HookStore

_DOCUMENTS_IN_RULES = 12

hook_option = click.option(
    "--hook",
    "host",
    type=click.Choice(list(HOSTS), case_sensitive=False),
    callback=lambda _context, _parameter, name: HOSTS.get(name),
    help="Read this host's event on standard input, and answer in its format.",
)
rules_option = click.option(
    "--with-rules",
    is_flag=True,
    help="For a plugin's hook: send the agent's rules too, if `init` has not installed them.",
)


class Hook:
    def __init__(self, call: Call, host: Host, docs: str | None) -> None:
        self._call = call
        self._docs = docs
        self._store = HookStore(call.core.database)
        self._event = event = _read_event(call)
        self._host = host = sender(event, host)
        self._moment = host.moment(event)
        workspace = next(iter(event.workspace_roots or ()), None)
        directory = os.path.realpath(
            workspace or event.cwd or call.env.get(host.directory_variable) or call.cwd
        )
        session = event.conversation_id or event.session_id or f"{host.name}:{directory}"
        self._listener = Listener(
            host.name,
            session,
            directory,
            event.agent_id or "",
            event.transcript_path or "",
            event.hook_event_name,
            event.source or "",
        )
        if any(wiring.event == event.hook_event_name for wiring in host.wiring):
            self._store.fired(host.name, event.hook_event_name, call.now.time)

    def pulse(self, with_rules: bool) -> None:
        core, now, session = self._call.core, self._call.now, self._listener.session
        if self._moment in (None, "compaction"):
            return
        if self._event.begins_context:
            self._store.reset_context(session, now.time)
        elif self._moment == "prompt":
            self._store.moved_on(session)
        if self._moment == "silent start":
            return
        if self._moment != "start" and not core.resident and core.database.is_volatile():
            return  # with no memory of what was said, every prompt would get the whole pulse
        pulse.tell(core, self._listener, self._states, now, partial(self._deliver, with_rules))

    def checkpoint(self) -> None:
        """Silent, because a host hands this output to its summariser as instructions."""
        core, session = self._call.core, self._listener.session
        self._store.moved_on(session)
        if self._moment == "compaction":
            core.sessions.forget_context(session)
        for state in self._states():
            if state.present:
                checkpoints.save(core, state, self._event.trigger or "auto", self._call.now)

    def review(self) -> None:
        sessions.end(self._call.core, self._listener.session, self._call.now)

    def _states(self) -> list[JournalState]:
        core, now = self._call.core, self._call.now
        sessions.end_idle(core, now)
        roots = core.registry.covering(self._docs, self._listener.directory, self._call.env)
        return [core.refresh(root, now) for root in roots]

    def _deliver(self, with_rules: bool, text: str) -> bool:
        first = text.startswith(pulse.STATE_HEADER)
        if with_rules and first and not has_rules(self._host, self._call.env):
            text = f"{self._rules()}{text}"
        self._call.say_json(self._host.envelope(self._event, text))
        return self._call.channel.confirm()

    def _rules(self) -> str:
        """Nothing where the pulse is about a project alone, or about settings that are broken."""
        with suppress(SettingsError):
            if documents := [d.document for state in self._states() for d in state.present]:
                return rules_text(documents[:_DOCUMENTS_IN_RULES]) + "\n"
        return ""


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
