"""What each kind of webhook is sent. In all of them, a user's text stays text."""

import re
from collections.abc import Callable
from functools import partial
from html import escape
from typing import NamedTuple
from urllib.parse import urlsplit

from praxisd.notify.message import Message
from praxisd.settings.live import WebhookKind

escape_markup = partial(escape, quote=False)


class Post(NamedTuple):
    url: str
    body: dict[str, object]


def _plain(url: str, message: Message) -> Post:
    return Post(url, message.as_json())


def _ntfy(url: str, message: Message) -> Post:
    # JSON goes to the server's root. At the topic's own URL it would be shown raw.
    parts = urlsplit(url)
    root, _, topic = parts.path.rstrip("/").rpartition("/")
    text = {"title": message.title, "message": message.body()}
    # With a sequence id, a retry replaces the notification that may have arrived already.
    return Post(
        parts._replace(path=f"{root}/").geturl(),
        {"topic": topic, **text, "sequence_id": message.id},
    )


def _slack(url: str, message: Message) -> Post:
    text = f"{escape_markup(message.title)}\n{message.body(2500, escape_markup)}"
    block = {"type": "section", "text": {"type": "plain_text", "text": text, "emoji": False}}
    return Post(url, {"text": text, "mrkdwn": False, "blocks": [block], "unfurl_links": False})


def _discord(url: str, message: Message) -> Post:
    parts = urlsplit(url)
    # Without `wait`, a message that was not saved is reported as sent.
    query = "&".join([*(p for p in parts.query.split("&") if p and p[:5] != "wait="), "wait=true"])
    literal = partial(re.compile(r"[\\*_~`|<>\[\]@]|^[#-]|:(?=//)").sub, r"\\\g<0>")
    content = f"**{literal(message.title)}**\n{message.body(1600, literal)}"
    return Post(
        parts._replace(query=query).geturl(),
        {"content": content, "allowed_mentions": {"parse": []}},
    )


class Kind(NamedTuple):
    post: Callable[[str, Message], Post]
    is_program: bool = False  # it acts on intents, so each comes by itself
    bearer: bool = False  # its secret is an access token
    halts_at: int | None = None  # the status after which it must not be called again


KINDS: dict[WebhookKind, Kind] = {
    "webhook": Kind(_plain, is_program=True),
    "n8n": Kind(_plain, is_program=True),
    "ntfy": Kind(_ntfy, bearer=True),
    "slack": Kind(_slack),
    "discord": Kind(_discord, halts_at=404),
}
