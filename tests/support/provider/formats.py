"""The wire formats. Each turns an answer into the events of its content and the events that end it."""

import json
import uuid

from tests.support.provider.steps import SIGNATURE, Call

QUERY = "what the web says"
SEALED_PAGE = "c2VhbGVkLXBhZ2U="


def format_for(path):
    if "GenerateContent" in path:
        return Gemini
    formats = {"completions": Chat, "messages": Anthropic, "responses": Responses, "chat": Ollama}
    return formats.get(path.rsplit("/", 1)[-1])


def pieces(text):
    """In two parts, so that a client has to join them."""
    middle = len(text) // 2
    return [piece for piece in (text[:middle], text[middle:]) if piece]


class Format:
    finishes = {}
    finish_of_call = None
    terminator = ""

    def __init__(self, answer, model):
        self.answer = answer
        self.model = model if answer.answered_by is None else answer.answered_by
        self.calls = isinstance(answer, Call)
        self.pieces = pieces(answer.raw_arguments if self.calls else answer.text)
        self.call_id = f"call_{uuid.uuid4().hex[:12]}"
        self.tokens_in, self.tokens_out = answer.usage
        self.pages = [{"url": url, "title": title} for url, title in answer.sources]
        self.search_usage = {"server_tool_use": {"web_search_requests": 1}} if self.pages else {}

    @property
    def finish(self):
        if self.calls and self.answer.finish == "stop" and self.finish_of_call:
            return self.finish_of_call
        return self.finishes.get(self.answer.finish, self.answer.finish)

    def named(self, key="model"):
        return {key: self.model} if self.model else {}

    @staticmethod
    def frame(event):
        name = f"event: {event['type']}\n" if "type" in event else ""
        return f"{name}data: {json.dumps(event)}\n\n"

    @staticmethod
    def error(status, message):
        return {"error": {"message": message, "code": status}}

    def error_event(self, message):
        return self.error(503, message)


class Chat(Format):
    finishes = {"filter": "content_filter", "refusal": "stop"}
    finish_of_call = "tool_calls"
    terminator = "data: [DONE]\n\n"

    def content(self):
        yield self.delta({"role": "assistant"})
        if self.answer.thinking:
            yield self.delta({"reasoning_content": self.answer.thinking})
        if self.calls:
            yield self.call(id=self.call_id, type="function", function={"name": self.answer.name, "arguments": ""})
        field = "refusal" if self.answer.finish == "refusal" else "content"
        for piece in self.pieces:
            yield self.call(function={"arguments": piece}) if self.calls else self.delta({field: piece})
        if self.pages:
            yield self.delta({"annotations": [{"type": "url_citation", "url_citation": page} for page in self.pages]})

    def ending(self):
        yield self.delta({}, self.finish)
        usage = {
            "prompt_tokens": self.tokens_in,
            "completion_tokens": self.tokens_out,
            "total_tokens": self.tokens_in + self.tokens_out,
            "prompt_tokens_details": {"cached_tokens": self.answer.cached},
        }
        billed = {"cost": self.answer.billed} if self.answer.billed else {}
        yield self.chunk(choices=[], usage=usage | self.search_usage | billed)

    def call(self, **fields):
        return self.delta({"tool_calls": [{"index": 0, **fields}]})

    def delta(self, delta, finish=None):
        return self.chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    def chunk(self, **fields):
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, **self.named()}
        return head | {"system_fingerprint": self.answer.fingerprint, **fields}


class Anthropic(Format):
    finishes = {"stop": "end_turn", "length": "max_tokens", "filter": "refusal"}
    finish_of_call = "tool_use"

    def content(self):
        cache = {
            "cache_read_input_tokens": self.answer.cached,
            "cache_creation_input_tokens": self.answer.cache_written,
        }
        usage = {"input_tokens": self.tokens_in - sum(cache.values()), "output_tokens": 1, **cache}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "content": [], "usage": usage}
        yield {"type": "message_start", "message": message | self.named()}
        for index, (block, deltas) in enumerate(self.blocks()):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}

    def blocks(self):
        if self.answer.thinking:
            thought = {"type": "thinking_delta", "thinking": self.answer.thinking}
            yield {"type": "thinking", "thinking": ""}, [thought, {"type": "signature_delta", "signature": SIGNATURE}]
        if self.pages:
            yield from self.search()
        if self.calls:
            block = {"type": "tool_use", "id": self.call_id, "name": self.answer.name, "input": {}}
            yield block, [{"type": "input_json_delta", "partial_json": piece} for piece in self.pieces]
        elif self.pieces:
            yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": piece} for piece in self.pieces]

    def search(self):
        use = {"type": "server_tool_use", "id": f"srvtoolu_{self.call_id}", "name": "web_search", "input": {}}
        yield use, [{"type": "input_json_delta", "partial_json": part} for part in pieces(json.dumps({"query": QUERY}))]
        results = [{"type": "web_search_result", "encrypted_content": SEALED_PAGE, **page} for page in self.pages]
        yield {"type": "web_search_tool_result", "tool_use_id": use["id"], "content": results}, []

    def ending(self):
        usage = {"output_tokens": self.tokens_out, **self.search_usage}
        yield {"type": "message_delta", "delta": {"stop_reason": self.finish}, "usage": usage}
        yield {"type": "message_stop"}

    @staticmethod
    def error(status, message):
        kind = "overloaded_error" if status >= 500 else "invalid_request_error"
        return {"type": "error", "error": {"type": kind, "message": message}}


class Gemini(Format):
    finishes = {
        "stop": "STOP",
        "length": "MAX_TOKENS",
        "filter": "SAFETY",
        "refusal": "PROHIBITED_CONTENT",
        "error": "MALFORMED_FUNCTION_CALL",
    }

    def content(self):
        if self.answer.thinking:
            yield self.chunk({"text": self.answer.thinking, "thought": True})
        if self.pages and self.calls:
            search = {"toolType": "GOOGLE_SEARCH_WEB", "id": "search_1"}
            yield self.chunk({"toolCall": search | {"args": {"queries": [QUERY]}}, "thoughtSignature": SEALED_PAGE})
            yield self.chunk({"toolResponse": search | {"response": {}}, "thoughtSignature": SEALED_PAGE})
        if self.calls:
            # Arguments travel as an object here, so they cannot be broken JSON.
            call = {"name": self.answer.name, "args": json.loads(self.answer.raw_arguments)}
            yield self.chunk({"functionCall": call} | ({"thoughtSignature": SIGNATURE} if self.answer.thinking else {}))
        else:
            yield from (self.chunk({"text": piece}) for piece in self.pieces)

    def ending(self):
        usage = {
            "promptTokenCount": self.tokens_in,
            "cachedContentTokenCount": self.answer.cached,
            "candidatesTokenCount": self.tokens_out,
            "totalTokenCount": self.tokens_in + self.tokens_out,
        }
        yield self.chunk({"text": ""}, finishReason=self.finish, **self.grounding()) | {"usageMetadata": usage}

    def grounding(self):
        chunks = [{"web": {"uri": url, "title": title}} for url, title in self.answer.sources]
        return {"groundingMetadata": {"webSearchQueries": [QUERY], "groundingChunks": chunks}} if chunks else {}

    def chunk(self, part, **fields):
        candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, **fields}
        return {"candidates": [candidate], **self.named("modelVersion")}


class Responses(Format):
    finishes = {"length": "max_output_tokens", "filter": "content_filter"}

    def content(self):
        yield self.state("created", status="in_progress", output=[])
        for index, (item, kind, deltas) in enumerate(self.items()):
            place = {"output_index": index, "item_id": item["id"], "content_index": 0, "summary_index": 0}
            blank = {key: type(item[key])() for key in ("arguments", "content", "summary") if key in item}
            yield {"type": "response.output_item.added", "output_index": index, "item": item | blank}
            yield from ({"type": f"response.{kind}.delta", "delta": delta, **place} for delta in deltas)
            yield {"type": "response.output_item.done", "output_index": index, "item": item}

    def items(self):
        if thinking := self.answer.thinking:
            summary = [{"type": "summary_text", "text": thinking}]
            item = {"id": "rs_1", "type": "reasoning", "summary": summary, "encrypted_content": SIGNATURE}
            yield item, "reasoning_summary_text", [thinking]
        if self.pages:
            sources = [{"type": "url", "url": page["url"]} for page in self.pages]
            action = {"type": "search", "query": QUERY, "sources": sources}
            yield {"id": "ws_1", "type": "web_search_call", "status": "completed", "action": action}, "", []
        if self.pieces:
            yield self.call() if self.calls else self.message()

    def call(self):
        item = {"id": "fc_1", "type": "function_call", "call_id": self.call_id, "name": self.answer.name}
        item |= {"namespace": self.answer.namespace} if self.answer.namespace else {}
        return item | {"arguments": self.answer.raw_arguments}, "function_call_arguments", self.pieces

    def message(self):
        citations = [{"type": "url_citation", "start_index": 0, "end_index": 1, **page} for page in self.pages]
        part = {"type": "output_text", "text": self.answer.text, "annotations": citations}
        if self.finish == "refusal":
            part = {"type": "refusal", "refusal": self.answer.text}
        item = {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
        return item, part["type"], self.pieces

    def ending(self):
        usage = {
            "input_tokens": self.tokens_in,
            "input_tokens_details": {"cached_tokens": self.answer.cached},
            "output_tokens": self.tokens_out,
            "total_tokens": self.tokens_in + self.tokens_out,
        }
        usage |= {"cost_in_usd_ticks": round(self.answer.billed * 1e10)} if self.answer.billed else {}
        outcome = self.outcome()
        yield self.state(outcome["status"], output=[item for item, _, _ in self.items()], usage=usage, **outcome)

    def outcome(self):
        if self.finish in ("stop", "refusal"):
            return {"status": "completed"}
        if self.finish == "error":
            return {"status": "failed", "error": {"code": "server_error", "message": "The model failed."}}
        return {"status": "incomplete", "incomplete_details": {"reason": self.finish}}

    def state(self, name, **fields):
        response = {"id": "resp_1", "object": "response", "created_at": 1, **self.named(), **fields}
        return {"type": f"response.{name}", "response": response}

    def error_event(self, message):
        return {"type": "error", "code": "server_error", "message": message, "sequence_number": 9}


class Ollama(Format):
    def content(self):
        if self.calls:
            call = {"function": {"name": self.answer.name, "arguments": json.loads(self.answer.raw_arguments)}}
            yield self.line(tool_calls=[call])
        else:
            yield from (self.line(content=piece) for piece in self.pieces)

    def ending(self):
        usage = {"prompt_eval_count": self.tokens_in, "eval_count": self.tokens_out}
        yield self.line() | {"done": True, "done_reason": self.finish, **usage}

    def line(self, **fields):
        return {**self.named(), "message": {"role": "assistant", "content": "", **fields}, "done": False}

    @staticmethod
    def frame(event):
        return json.dumps(event) + "\n"

    @staticmethod
    def error(status, message):
        return {"error": message}
