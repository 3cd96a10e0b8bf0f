"""Tokens and tool calls from a host's transcript. Only ids and numbers are decoded."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from praxisd.errors import PraxisError
from praxisd.outcomes.outcome import Charges, Cost, total

T = TypeVar("T")
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**12)]


def charges_in(transcript: Path, host: str, session: str = "") -> Charges:
    """What a conversation and its subagents have used. OSError if it cannot be read."""
    if host not in READERS:
        raise PraxisError(f"transcripts can be read for {', '.join(READERS)}, not for {host!r}")
    if transcript.parent.name == "subagents":  # a subagent's hook may name its own
        transcript = transcript.parent.parent.with_name(transcript.parent.parent.name + ".jsonl")
    if not transcript.is_file():
        raise FileNotFoundError(2, "there is no such transcript", str(transcript))
    return READERS[host](transcript, session)


def _lines(files: Iterable[Path], shape: type[T]) -> Iterator[T]:
    """A line of another shape, or one that is still being written, is skipped."""
    decode = msgspec.json.Decoder(shape, strict=False).decode
    for path in filter(Path.is_file, files):
        with path.open("rb") as file:
            for line in file:
                with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                    yield decode(line.removeprefix(b"\xef\xbb\xbf"))


def _with_subagents(transcript: Path) -> list[Path]:
    return [transcript, *sorted(transcript.with_suffix("").glob("subagents/**/agent-*.jsonl"))]


def _note_tokens(charges: Charges, reply: str, read: int, written: int) -> None:
    # A reply's first line may be written before its count is complete.
    if read + written >= charges.get(f"reply {reply}", Cost()).tokens:
        charges[f"reply {reply}"] = Cost(read + written, read, written)


def _note_call(charges: Charges, reply: str, call: str) -> None:
    charges[f"round {reply}"] = Cost(tool_rounds=1)
    charges[f"call {reply} {call}"] = Cost(tool_calls=1)


class _Usage(Struct):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None


class _Part(Struct):
    type: str = ""
    id: str = ""


class _Message(Struct):
    id: str = ""
    usage: _Usage | None = None
    content: list[_Part] = []


class _ModelUsage(Struct, rename="camel"):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_creation_input_tokens: Count = 0
    cache_read_input_tokens: Count = 0


class _ClaudeLine(Struct, rename="camel"):
    type: str
    message: _Message | None = None
    model_usage: dict[str, _ModelUsage] = {}


def _claude(transcript: Path, session: str) -> Charges:
    charges: Charges = {}
    billed = 0
    for line in _lines(_with_subagents(transcript), _ClaudeLine):
        if line.type == "cost-state":
            billed = sum(sum(msgspec.structs.astuple(u)) for u in line.model_usage.values())
        elif line.type == "assistant" and (message := line.message):
            if usage := message.usage:
                cached = usage.cache_creation_input_tokens, usage.cache_read_input_tokens
                read = usage.input_tokens + sum(filter(None, cached))
                _note_tokens(charges, message.id, read, usage.output_tokens)
            for part in message.content:
                if part.type == "tool_use":
                    _note_call(charges, message.id, part.id)
    if (overhead := billed - total(charges.values()).tokens) > 0:
        charges[f"overhead {transcript.stem}"] = Cost(overhead_tokens=overhead)
    return charges


class _Provider(Struct, rename="camel"):
    message_id: str


class _CodeBuddyLine(Struct, rename="camel"):
    type: str
    provider_data: _Provider
    message: _Message | None = None
    call_id: str = ""


def _codebuddy(transcript: Path, session: str) -> Charges:
    charges: Charges = {}
    for line in _lines(_with_subagents(transcript), _CodeBuddyLine):
        reply = line.provider_data.message_id
        if line.message and (usage := line.message.usage):
            _note_tokens(charges, reply, usage.input_tokens, usage.output_tokens)
        if line.type == "function_call":
            _note_call(charges, reply, line.call_id)
    return charges


class _CodexTotals(Struct):
    last_token_usage: _Usage
    total_token_usage: _Usage | None = None


class _CodexPayload(Struct):
    type: str = ""
    id: str | None = None
    call_id: str | None = None
    usage: _Usage | None = None
    thread_token_usage: _Usage | None = None
    info: _CodexTotals | None = None


class _CodexLine(Struct):
    type: str
    payload: _CodexPayload


def _codex(transcript: Path, session: str) -> Charges:
    """A reply is known by the thread's running total, which a repeated report leaves as it was."""
    charges: Charges = {}
    thread, tool_round, has_records = session or transcript.stem, "", False
    for number, line in enumerate(_lines([transcript], _CodexLine)):
        payload, usage, running = line.payload, None, None
        if line.type == "session_meta":
            thread = payload.id or thread  # a fork names its parent last, above the copied replies
        elif line.type == "token_usage_record":
            usage, running, has_records = payload.usage, payload.thread_token_usage, True
        elif payload.type == "token_count" and payload.info and not has_records:
            usage, running = payload.info.last_token_usage, payload.info.total_token_usage
        elif line.type == "response_item" and payload.type.endswith("_call"):
            call = payload.id or payload.call_id or str(number)
            tool_round = tool_round or f"{thread} {call}"
            _note_call(charges, tool_round, call)
        elif line.type == "response_item" and payload.type.endswith("_call_output"):
            tool_round = ""
        if usage:
            place = f"{running.input_tokens} {running.output_tokens}" if running else number
            _note_tokens(charges, f"{thread} {place}", usage.input_tokens, usage.output_tokens)
            tool_round = ""
    return charges


class _GeminiTokens(Struct):
    input: Count = 0
    tool: Count = 0
    output: Count = 0
    thoughts: Count = 0


class _GeminiLine(Struct, rename="camel"):
    type: str
    id: str
    tokens: _GeminiTokens | None = None
    tool_calls: list[_Part] | None = None


def _gemini(transcript: Path, session: str) -> Charges:
    files, chats = {transcript}, transcript.parent
    if session and "/" not in session and session != "..":
        # A resumed session may have a second file, and subagents have a folder.
        files.update(chats.glob(f"session-*-{escape(session[:8])}.jsonl"))
        files.update((chats / session).glob("*.jsonl"))
    charges: Charges = {}
    for line in _lines(sorted(files), _GeminiLine):
        if line.type == "gemini":
            if used := line.tokens:
                _note_tokens(charges, line.id, used.input + used.tool, used.output + used.thoughts)
            for call in line.tool_calls or ():
                _note_call(charges, line.id, call.id)
    return charges


READERS: dict[str, Callable[[Path, str], Charges]] = {
    "claude": _claude,
    "codex": _codex,
    "codebuddy": _codebuddy,
    "gemini": _gemini,
}
