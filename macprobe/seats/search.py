"""Each provider's own web search: how to offer it, and what it found."""

import re

from macprobe.records.call import WebSource
from macprobe.records.text import clip, plain
from macprobe.seats.response import RawResponse
from macprobe.seats.wire import MAX_SEARCHES, Json

_OFFERS: dict[str, Json] = {
    "anthropic/": {"tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": MAX_SEARCHES}]},
    "openai/responses/": {
        "tools": [{"type": "web_search"}],
        # A turn that ends in a function call cites nothing, so only this tells what it read.
        "extra_body": {"max_tool_calls": MAX_SEARCHES, "include": ["web_search_call.action.sources"]},
    },
    "gemini/": {"web_search_options": {}},
    "xai/": {"tools": [{"type": "web_search"}]},  # It takes max_turns, which litellm drops.
    "openrouter/": {"tools": [{"type": "openrouter:web_search", "parameters": {"max_uses": MAX_SEARCHES}}]},
}
_PAGES = (
    "content_block.content",  # Anthropic
    "candidates.groundingMetadata.groundingChunks.web",  # Gemini
    "choices.delta.annotations.url_citation",  # OpenRouter
    *("item.action.sources", "item.action", "item.content.annotations"),  # The Responses API
)
_MOST_TITLE = 300


def offer(model: str) -> Json | None:
    """The arguments for litellm that offer a search, or None where the provider has none."""
    return next((named for prefix, named in _OFFERS.items() if model.startswith(prefix)), None)


def was_offered(raw: RawResponse) -> bool:
    """Read from the request that left, because litellm drops the tool in silence for some models."""
    return any("web_search" in tool.get("type", "") or "googleSearch" in tool for tool in raw.tools_sent)


def count(raw: RawResponse) -> int:
    billed = raw.find(int, *(f"usage.server_tool_use{end}.web_search_requests" for end in ("", "_details")))
    queries = raw.find(
        str, "candidates.groundingMetadata.webSearchQueries", "candidates.content.parts.toolCall.args.queries"
    )
    calls = [item for item in raw.find(dict, "response.output") if item.get("type") == "web_search_call"]
    searched = [call for call in calls if (call.get("action") or {}).get("type", "search") == "search"]
    return max(*billed, len(set(queries)), len(searched))


def sources(raw: RawResponse) -> tuple[WebSource, ...]:
    pages = [(page.get("url") or page.get("uri"), page.get("title") or "") for page in raw.find(dict, *_PAGES)]
    return distinct(
        [
            WebSource(url=plain(url), title=clip(plain(str(title)), _MOST_TITLE))
            for url, title in pages
            if isinstance(url, str) and re.fullmatch(r"https?://\S{1,2000}", url)
        ]
    )


def distinct(found: list[WebSource]) -> tuple[WebSource, ...]:
    """Each page once, under the first title that it was given."""
    titles: dict[str, str] = {}
    for source in found:
        titles[source.url] = titles.get(source.url) or source.title
    return tuple(WebSource(url=url, title=title) for url, title in titles.items())
