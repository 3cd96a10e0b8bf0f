"""Who is notified."""

from typing import NamedTuple, TypeAlias
from urllib.parse import urlsplit

from praxisd.core.core import Core
from praxisd.journal.source import digest
from praxisd.notify import desktop
from praxisd.notify.message import Message
from praxisd.notify.payloads import KINDS
from praxisd.notify.surroundings import Surroundings
from praxisd.settings.live import Webhook

DESKTOP = "desktop"


class DesktopReceiver(NamedTuple):
    address: str
    id: str = DESKTOP
    kind: str = DESKTOP
    label: str = "this computer"
    title: str = "the desktop"
    is_program: bool = False

    def send(self, message: Message, time: float) -> None:
        desktop.show(self.address, message)


class WebhookReceiver(NamedTuple):
    webhook: Webhook

    @property
    def id(self) -> str:
        return digest(self.webhook.url.encode())[:8]

    @property
    def kind(self) -> str:
        return self.webhook.kind

    @property
    def label(self) -> str:
        """Only the host: the rest of a webhook's URL is as good as a password."""
        return urlsplit(self.webhook.url).netloc.rpartition("@")[2]

    @property
    def title(self) -> str:
        return f"{self.kind} at {self.label}"

    @property
    def is_program(self) -> bool:
        return KINDS[self.webhook.kind].is_program

    def send(self, message: Message, time: float) -> None:
        from praxisd.notify.webhook import post

        post(self.webhook, message, time)


Receiver: TypeAlias = DesktopReceiver | WebhookReceiver


def receivers_of(core: Core) -> dict[str, Receiver]:
    settings = core.settings.notify
    address = desktop.address_in(core.part(Surroundings).env) if settings.desktop else None
    found: list[Receiver] = [DesktopReceiver(address)] if address else []
    return {r.id: r for r in [*found, *map(WebhookReceiver, settings.webhook)]}
