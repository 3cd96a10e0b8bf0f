"""Posting a message, and judging the answer. Imported only once there is something to post."""

import math
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
from msgspec import MsgspecError, json

from praxisctl import VERSION
from praxisd.notify.message import Message, Undelivered
from praxisd.notify.payloads import KINDS
from praxisd.settings.live import Webhook

_TIMEOUT = httpx.Timeout(30, connect=5)
_LONGEST_RETRY_AFTER = 24 * 3600


def post(webhook: Webhook, message: Message, time: float) -> None:
    kind = KINDS[webhook.kind]
    url, body = kind.post(webhook.url, message)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": f"praxisd/{VERSION}",
        "Idempotency-Key": message.id,
        **_secret_header(webhook),
    }
    try:
        # Streamed, so that a long answer is never read. A redirect would leak the secret.
        with httpx.stream(
            "POST", url, content=json.encode(body), headers=headers, timeout=_TIMEOUT
        ) as response:
            if response.is_success:
                return
            status = response.status_code
            cause = f"it answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
            if status in (408, 429) or status >= 500:
                raise Undelivered(cause, retry_after=_retry_after(response, time))
            raise Undelivered(cause, permanent=True, halt=status == kind.halts_at)
    except (httpx.InvalidURL, UnicodeError):
        raise Undelivered("its URL is not valid", permanent=True) from None
    except httpx.TimeoutException:
        raise Undelivered("it did not answer in time") from None
    except httpx.ConnectError as error:
        raise Undelivered(f"it cannot be reached: {error}") from None
    except httpx.HTTPError as error:
        raise Undelivered(f"the connection failed ({type(error).__name__})") from None


def _secret_header(webhook: Webhook) -> dict[str, str]:
    if not webhook.secret:
        return {}
    if KINDS[webhook.kind].bearer and not webhook.header:
        return {"Authorization": f"Bearer {webhook.secret}"}
    return {webhook.header or "X-Praxisd-Secret": webhook.secret}


def _retry_after(response: httpx.Response, time: float) -> float:
    """Seconds or a date in the header, or else Discord's field in the body."""
    header, seconds = response.headers.get("Retry-After", ""), 0.0
    with suppress(ValueError, TypeError, LookupError, OverflowError, MsgspecError):
        if not header:
            seconds = float(json.decode(next(response.iter_bytes(), b""))["retry_after"])
        elif header[0].isdigit():
            seconds = float(header)
        else:
            seconds = parsedate_to_datetime(header).timestamp() - time
    return 0 if math.isnan(seconds) else min(max(seconds, 0), _LONGEST_RETRY_AFTER)
