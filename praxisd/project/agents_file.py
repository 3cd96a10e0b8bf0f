"""The block in AGENTS.md, for hosts that run no hook."""

import os
import re

from praxisd.project.errors import ProjectError
from praxisd.project.folder import Folder, failing_as, opened

NAME = "AGENTS.md"
START = "<!-- praxis:tutor-fallback:start -->"
END = "<!-- praxis:tutor-fallback:end -->"
_INSTRUCTIONS = (
    "Before software work here, run `praxisctl project status --cwd . --brief`.",
    "Only if `active` is true, load the `praxis` skill and tutor as it says.",
    "If the command fails, tell the user. Never reset or hand-edit `.praxis/`.",
    "To remove this block: `praxisctl project agents-fallback --remove`.",
)


def status(root: str) -> dict[str, object]:
    with opened(root) as folder:
        return {"installed": bool(_block(_read(folder))), "path": os.path.join(root, NAME)}


def set_installed(root: str, wanted: bool) -> dict[str, object]:
    with opened(root) as folder:
        text = _read(folder)
        block = _block(text)
        changed = bool(block) != wanted
        if changed:
            data = (_without(text, *block) if block else _with_block(text)).encode()
            mode = folder.file_mode(NAME, "unsafe_state_path")
            with failing_as("invalid_request", f"{root}/{NAME} cannot be written"):
                folder.replace(
                    NAME, data, "unsafe_state_path", mode=0o644 if mode is None else mode
                )
    notice = (
        f"{NAME} tells agents to check whether this project is enabled. It stays when the "
        "project is paused; `praxisctl project agents-fallback --remove` takes it out."
        if wanted
        else f"{NAME} has no Tutor block."
    )
    return report(root, installed=wanted, changed=changed, notice=notice)


def report(root: str, *, installed: bool, changed: bool, notice: str) -> dict[str, object]:
    path = os.path.join(root, NAME)
    return {"installed": installed, "path": path, "changed": changed, "notice": notice}


def _read(folder: Folder) -> str:
    path = os.path.join(folder.path, NAME)
    with failing_as("invalid_request", f"{path} cannot be read"):
        data = folder.read(NAME, "unsafe_state_path") or b""
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise ProjectError("invalid_request", f"{path} is not UTF-8; save it as that") from None


def _block(text: str) -> tuple[int, int] | None:
    if START not in text and END not in text:
        return None
    if text.count(START) != 1 or text.count(END) != 1 or text.index(END) < text.index(START):
        raise ProjectError(
            "invalid_request", f"{NAME} must hold {START} once and then {END} once; fix it by hand"
        )
    return text.index(START), text.index(END) + len(END)


def _line_end(text: str) -> str:
    first = re.search(r"\r\n|\n|\r", text)
    return first[0] if first else "\n"


def _with_block(text: str) -> str:
    return text + _line_end(text).join(["", START, *_INSTRUCTIONS, END, ""])


def _without(text: str, start: int, end: int) -> str:
    newline = _line_end(text[start:end])
    before, after = text[:start].removesuffix(newline), text[end:].removeprefix(newline)
    # The user's lines on either side must not become one.
    joined = before and after and before[-1] not in "\r\n" and after[0] not in "\r\n"
    return before + (newline if joined else "") + after
