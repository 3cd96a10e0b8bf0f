"""Desktop notifications: the session bus on Linux, AppleScript on macOS."""

import os
import subprocess
import sys
from collections.abc import Mapping

from praxisd.notify.message import Message, Undelivered
from praxisd.notify.payloads import escape_markup

_SECONDS = 10
_ROOM = 600
_SERVICE = "org.freedesktop.Notifications"
_SCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def address_in(env: Mapping[str, str]) -> str | None:
    """Where this environment's desktop listens, if it has one."""
    if sys.platform == "darwin":
        return "/usr/bin/osascript"
    runtime = env.get("XDG_RUNTIME_DIR")
    usual = f"unix:path={runtime}/bus" if runtime and os.path.exists(f"{runtime}/bus") else None
    return env.get("DBUS_SESSION_BUS_ADDRESS") or usual


def show(address: str, message: Message) -> None:
    (show_with_osascript if sys.platform == "darwin" else _show_on_bus)(address, message)


def show_with_osascript(program: str, message: Message) -> None:
    # The text goes in as arguments, so that none of it is ever script.
    command = [program, "-e", _SCRIPT, "--", message.title, message.body(_ROOM)]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.SubprocessError) as error:
        raise Undelivered(f"osascript failed ({type(error).__name__})") from None


def _show_on_bus(address: str, message: Message) -> None:
    from jeepney import DBusAddress, DBusErrorResponse, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    server = DBusAddress("/org/freedesktop/Notifications", _SERVICE, _SERVICE)
    try:
        with open_dbus_connection(address) as bus:
            asking = new_method_call(server, "GetCapabilities")
            (capabilities,) = unwrap_msg(bus.send_and_get_reply(asking, timeout=_SECONDS))
            body = message.body(_ROOM, escape_markup if "body-markup" in capabilities else str)
            fields: tuple[object, ...] = ("praxisd", 0, "", message.title, body, [], {}, -1)
            showing = new_method_call(server, "Notify", "susssasa{sv}i", fields)
            unwrap_msg(bus.send_and_get_reply(showing, timeout=_SECONDS))
    except DBusErrorResponse as error:
        raise Undelivered(f"no notification server took it ({error.name})") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise Undelivered(f"the session bus cannot be used ({type(error).__name__})") from None
