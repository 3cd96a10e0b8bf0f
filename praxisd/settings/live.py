"""The `[notify]` and `[intents]` tables."""

import re
from datetime import time
from typing import Literal, TypeAlias
from urllib.parse import urlsplit

from praxisd.settings.table import Table

WebhookKind: TypeAlias = Literal["webhook", "n8n", "ntfy", "slack", "discord"]

_HOURS = re.compile(r"([01]?\d|2[0-3]):([0-5]\d) *[-–] *([01]?\d|2[0-3]):([0-5]\d)")


class Webhook(Table, frozen=True):
    """No message about one may quote its URL or its secret."""

    url: str
    kind: WebhookKind = "webhook"
    secret: str = ""
    header: str = ""  # that carries the secret, if not the kind's usual one

    def __post_init__(self) -> None:
        if not _is_web_address(self.url):
            raise ValueError("the URL must be a whole http:// or https:// address, without spaces")
        if self.kind == "ntfy" and not re.search(r"/[-\w]{1,64}/?$", urlsplit(self.url).path):
            raise ValueError("an ntfy URL must end with the topic, as in https://ntfy.sh/TOPIC")
        if not re.fullmatch(r"([!-~]([ -~]*[!-~])?)?", self.secret):
            raise ValueError("the secret must be printable ASCII, with no space at either end")
        if not re.fullmatch(r"[-\w]*", self.header, re.ASCII):
            raise ValueError("a header's name has only letters, digits and hyphens")
        if self.header and not self.secret:
            raise ValueError("a header needs a secret to carry")


class NotifySettings(Table, frozen=True):
    desktop: bool = True
    quiet_hours: str = ""
    webhook: tuple[Webhook, ...] = ()

    def __post_init__(self) -> None:
        if self.quiet_hours and not _HOURS.fullmatch(self.quiet_hours):
            raise ValueError('write quiet_hours as "22:00-08:00"')

    def is_quiet_at(self, moment: time) -> bool:
        if not (hours := _HOURS.fullmatch(self.quiet_hours)):
            return False
        start, end = (time(int(hours[n]), int(hours[n + 1])) for n in (1, 3))
        return start <= moment < end if start <= end else not end <= moment < start


class IntentSettings(Table, frozen=True):
    queue_stale_questions: bool = False


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(whole) and url.isprintable() and " " not in url
