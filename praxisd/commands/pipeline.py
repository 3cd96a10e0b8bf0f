"""The three commands that hooks call, which also work by hand."""

from msgspec.structs import asdict

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.commands.hooks import Hook, hook_option, rules_option
from praxisd.core import checkpoints, sessions
from praxisd.core.findings import Briefing
from praxisd.core.pulse import FOOTER, briefings_of, damage_briefing, full_pulse
from praxisd.core.state import JournalState
from praxisd.hosts.host import Host
from praxisd.store.sessions import Review
from praxisd.text import inert


def no_documents(call: Call, state: JournalState) -> str:
    return (
        f"No documents in {inert(call.shown(state.root))}. `praxisctl init` creates them; "
        "`praxisctl track FILE --as ROLE` adopts one of yours."
    )


@command("pulse", "pulse --docs ~/notes")
@docs_option
@hook_option
@rules_option
@format_option
def pulse(call: Call, docs: str | None, host: Host | None, with_rules: bool, as_json: bool) -> None:
    """Print the state of the pipeline, as an agent gets it.

    By hand, this also begins a session for `review` to report on.
    """
    if host:
        Hook(call, host, docs).pulse(with_rules)
        return
    state = call.journal(docs)
    briefings = briefings_of(call.core, [state], call.now)
    if state.present:
        sessions.attend_by_hand(call.core, state, call.now)
    else:
        briefings = [Briefing([no_documents(call, state)])]
    text = full_pulse([*briefings, damage_briefing(call.core)])
    if as_json:
        findings = [
            {"kind": finding.key.partition(":")[0], "message": finding.text}
            for briefing in briefings
            for finding in briefing.findings
        ]
        call.say_json({"journal": str(state.root), "text": text, "findings": findings})
    else:
        call.say(text or "Nothing to report.")


@command("checkpoint")
@docs_option
@hook_option
@format_option
def checkpoint(call: Call, docs: str | None, host: Host | None, as_json: bool) -> None:
    """Record the counts and the version of every entry."""
    if host:
        Hook(call, host, docs).checkpoint()
        return
    path, fields = checkpoints.save(call.core, call.journal(docs), "manual", call.now)
    if as_json:
        call.say_json({"path": str(path), **fields})
    else:
        call.say(f"Checkpoint saved: {call.shown(path)}")


@command("review")
@docs_option
@hook_option
@format_option
def review(call: Call, docs: str | None, host: Host | None, as_json: bool) -> None:
    """Say what changed since the session began, and end it.

    By hand, that is the session that `pulse` began. If there is none, an agent's open
    session is shown, and stays open.
    """
    core = call.core
    if host:
        Hook(call, host, docs).review()
        return
    state = call.journal(docs)
    root = str(state.root)
    own = sessions.open_by_hand(core, state)
    session = own or next(iter(core.sessions.open(root)), None)
    found = sessions.review(core, session.id, state) if session else None
    if own:
        sessions.end(core, own.id, call.now)
    if as_json:
        nothing = Review([], {}, 0, 0, moved=False)
        call.say_json({"session": session and session.id, **asdict(found or nothing)})
        return
    lines = (
        _describe(call, found) if found else ["No session is open. `praxisctl pulse` begins one."]
    )
    call.say("[PRAXIS — Session Review]", *(f"  {line}" for line in lines), FOOTER)


def _describe(call: Call, review: Review) -> list[str]:
    if not review.changed:
        return ["No document changes."]
    lines = ["Changed: " + ", ".join(inert(call.shown(path)) for path in review.changed)]
    by_role: dict[str, list[str]] = {}
    for name, delta in review.deltas.items():
        role, _, count = name.partition(".")
        by_role.setdefault(role, []).append(f"{delta:+} {count}")
    lines += (f"{role.upper() + ':':<12} {', '.join(parts)}" for role, parts in by_role.items())
    return [*lines, "The pipeline moved." if review.moved else "The pipeline did not move."]
