"""`notify`: adding, listing, removing and testing receivers."""

from typing import get_args

import click
import msgspec

from praxisd.clock import stamp_at
from praxisd.commands.call import Call
from praxisd.commands.declare import command, format_option, group
from praxisd.errors import PraxisError
from praxisd.launch import is_running
from praxisd.notify.courier import Courier
from praxisd.notify.message import Undelivered
from praxisd.notify.receivers import DESKTOP, Receiver, WebhookReceiver, receivers_of
from praxisd.settings.live import Webhook, WebhookKind
from praxisd.text import counted


@group("notify add https://ntfy.sh/TOPIC --kind ntfy", "notify test")
def notify() -> None:
    """Choose where events are sent."""


@command(
    "notify add https://ntfy.sh/TOPIC --kind ntfy",
    "notify add https://n8n.example.com/webhook/praxisd --kind n8n --secret -",
    local=True,
)
@click.argument("url")
@click.option(
    "--kind",
    type=click.Choice(get_args(WebhookKind), case_sensitive=False),
    help="Default: webhook.",
)
@click.option("--secret", default="", help="Sent in a header. With -, read from standard input.")
@click.option("--header", default="", metavar="NAME", help="The header that carries the secret.")
@format_option
def add(
    call: Call, url: str, kind: WebhookKind | None, secret: str, header: str, as_json: bool
) -> None:
    """Add or change a webhook, without contacting it. It gets the events from now on."""
    import tomlkit.items  # here, so that the daemon does not hold it

    if secret == "-" and not (secret := call.channel.read().decode(errors="replace").strip()):
        raise click.UsageError("standard input held no secret")
    known = (hook for hook in call.core.settings.notify.webhook if hook.url == url.strip())
    try:
        old = next(known, None) or Webhook(url.strip())
        webhook = Webhook(old.url, kind or old.kind, secret or old.secret, header or old.header)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    fields = {name: value for name, value in msgspec.structs.asdict(webhook).items() if value}
    file = call.core.settings_file
    with file.editing() as draft:
        if file.path.exists():
            file.path.chmod(0o600)  # from now on it holds a secret
        table = draft.setdefault("notify", tomlkit.table(is_super_table=True))
        inline = isinstance(table, tomlkit.items.InlineTable)
        tables = table.setdefault("webhook", tomlkit.array() if inline else tomlkit.aot())
        if same := next((other for other in tables if other["url"] == webhook.url), None):
            same.update(fields)
        else:
            tables.append(fields)
    receiver = WebhookReceiver(webhook)
    if as_json:
        call.say_json(_identified(receiver))
        return
    verb = "Changed" if same else "Added"
    call.say(f"{verb} {receiver.title}. Try it with `praxisctl notify test {receiver.id}`.")
    if not is_running(call.core.places):
        call.say("Events are sent while the daemon runs: `praxisctl start`, or `service install`.")


@command("notify list", name="list")
@format_option
def list_(call: Call, as_json: bool) -> None:
    """List the receivers, and what is waiting for each. URLs are secret, so only hosts show."""
    outbox, described = call.core.part(Courier).outbox, []
    backlogs = outbox.backlogs()
    for name, receiver in receivers_of(call.core).items():
        health, waiting = outbox.health(name), backlogs[name].events if name in backlogs else 0
        delivered = health.delivered and stamp_at(health.delivered)
        facts = {"waiting": waiting, "delivered": delivered, "error": health.error or None}
        described.append(_identified(receiver) | facts)
        if not as_json:
            state = health.error or (f"last delivered {delivered}" if delivered else "not used yet")
            queue = f"; {counted(waiting, 'event')} waiting" if waiting else ""
            call.say(f"{name:<8}  {receiver.kind:<7}  {receiver.label}  ({state}{queue})")
    if as_json:
        call.say_json(described)
    elif not described:
        call.say("Nobody is notified. `praxisctl notify add URL` adds a webhook.")


@command("notify remove 5c1e09ab", local=True)
@click.argument("wanted", metavar="ID|URL")
@format_option
def remove(call: Call, wanted: str, as_json: bool) -> None:
    """Remove a webhook, with whatever is waiting for it."""
    if wanted == DESKTOP:
        raise PraxisError("set `desktop = false` under [notify] in the settings to turn that off")
    receiver = _find(call, wanted)
    with call.core.settings_file.editing() as draft:
        section = draft.setdefault("notify", {})
        tables = section["webhook"]
        for table in [t for t in tables if WebhookReceiver(Webhook(t["url"])).id == receiver.id]:
            tables.remove(table)
        if not tables:
            del section["webhook"]
    call.core.part(Courier).outbox.forget([receiver.id])
    if as_json:
        call.say_json(_identified(receiver))
    else:
        call.say(f"Removed {receiver.title}.")


@command("notify test", "notify test desktop", local=True)
@click.argument("wanted", metavar="[ID|URL]", required=False)
@format_option
def test(call: Call, wanted: str | None, as_json: bool) -> int:
    """Send a test message to one receiver, or to all, and say how it went."""
    receivers = [_find(call, wanted)] if wanted else list(receivers_of(call.core).values())
    if not receivers:
        raise PraxisError("there is no desktop and no webhook; `praxisctl notify add URL` adds one")
    results = []
    for receiver in receivers:
        error = None
        try:
            call.core.part(Courier).test(receiver)
        except Undelivered as failure:
            error = str(failure)
            call.complain(f"praxisctl: not delivered to {receiver.title}: {error}")
        if not (error or as_json):
            call.say(f"Delivered to {receiver.title}.")
        results.append(_identified(receiver) | {"error": error})
    if as_json:
        call.say_json(results)
    return any(result["error"] for result in results)


for subcommand in (add, list_, remove, test):
    notify.add_command(subcommand)


def _find(call: Call, wanted: str) -> Receiver:
    for name, receiver in receivers_of(call.core).items():
        url = receiver.webhook.url if isinstance(receiver, WebhookReceiver) else name
        if wanted.strip() in (name, url):
            return receiver
    raise PraxisError("there is no such receiver; `praxisctl notify list` gives their ids")


def _identified(receiver: Receiver) -> dict[str, object]:
    return {"id": receiver.id, "kind": receiver.kind, "host": receiver.label}
