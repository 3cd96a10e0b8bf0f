"""A model that records each request and plays a script, in the wire format of each host.

The script has one entry for each reply:
    {"name": "Bash", "input": {"command": "true"}}     a tool call
    "some text"                                        a final answer
    ["text", {call}, {call}]                           several blocks in one reply
When it runs out, the model answers "done". Requests that offer no tools use up no entry.
"""

import json
import sys
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def anthropic_events(blocks, model):
    usage = {
        "input_tokens": 100,
        "cache_creation_input_tokens": 20,
        "cache_read_input_tokens": 300,
        "output_tokens": 1,
    }
    yield {
        "type": "message_start",
        "message": {
            "id": "msg_" + uuid.uuid4().hex[:20],
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [],
            "stop_reason": None,
            "usage": usage,
        },
    }
    stop = "end_turn"
    for i, block in enumerate(blocks):
        if isinstance(block, str):
            start, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": block}
        else:
            stop = "tool_use"
            start = {
                "type": "tool_use",
                "id": "toolu_" + uuid.uuid4().hex[:20],
                "name": block["name"],
                "input": {},
            }
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": i, "content_block": start}
        yield {"type": "content_block_delta", "index": i, "delta": delta}
        yield {"type": "content_block_stop", "index": i}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 7}}
    yield {"type": "message_stop"}


def openai_events(blocks, model):
    head = {
        "id": "chatcmpl-" + uuid.uuid4().hex[:20],
        "object": "chat.completion.chunk",
        "created": int(time.time()),
        "model": model,
    }
    delta = {"role": "assistant", "content": "".join(b for b in blocks if isinstance(b, str))}
    calls = [
        {
            "index": i,
            "id": "call_" + uuid.uuid4().hex[:20],
            "type": "function",
            "function": {"name": b["name"], "arguments": json.dumps(b["input"])},
        }
        for i, b in enumerate(b for b in blocks if not isinstance(b, str))
    ]
    if calls:
        delta["tool_calls"] = calls
    yield {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {
        **head,
        "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {
            "prompt_tokens": 420,
            "completion_tokens": 7,
            "total_tokens": 427,
            "prompt_tokens_details": {"cached_tokens": 300},
        },
    }


def responses_events(blocks, model):
    response = {"id": "resp_" + uuid.uuid4().hex[:20]}
    yield {"type": "response.created", "response": response}
    for block in blocks:
        if isinstance(block, str):
            content = [{"type": "output_text", "text": block}]
            item = {"type": "message", "role": "assistant", "content": content}
        else:
            item = {
                "type": "function_call",
                "call_id": "call_" + uuid.uuid4().hex[:20],
                "name": block["name"],
                "namespace": block.get("namespace"),
                "arguments": json.dumps(block["input"]),
            }
        yield {"type": "response.output_item.done", "item": item}
    # A tool call reports a nearly full context, with which a test can cause compaction.
    tokens = 400 if isinstance(blocks[-1], str) else 90_000
    usage = {"input_tokens": tokens, "output_tokens": 7, "total_tokens": tokens + 7}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def gemini_events(blocks, model):
    parts = [
        {"text": b}
        if isinstance(b, str)
        else {"functionCall": {"name": b["name"], "args": b["input"]}}
        for b in blocks
    ]
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": 400,
            "candidatesTokenCount": 7,
            "totalTokenCount": 407,
        },
    }


# By the end of the path: the events, and what closes the stream.
FORMATS = {
    "/v1/messages": (anthropic_events, ""),
    "/chat/completions": (openai_events, "data: [DONE]\n\n"),
    "/v1/responses": (responses_events, ""),
    ":streamGenerateContent": (gemini_events, ""),
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def reply(self, status, kind, text):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.split("?")[0]
        ending = next(filter(path.endswith, FORMATS), None)
        if not ending:
            self.reply(404, "application/json", "{}")
            return
        events, closing = FORMATS[ending]
        body = json.loads(raw)
        stream = (
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in events(self.server.next_reply(body), body.get("model"))
        )
        self.reply(200, "text/event-stream", "".join(stream) + closing)


class Mock(ThreadingHTTPServer):
    def __init__(self, script=()):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = list(script), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_reply(self, body):
        self.requests.append(body)
        step = self.script.pop(0) if self.script and body.get("tools") else "done"
        return step if isinstance(step, list) else [step]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)
