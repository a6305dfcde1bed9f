"""One server for each model and context size in use."""

from macprobe.records.events import OnProgress
from macprobe.seats.embedded.catalog import CONTEXT_TOKENS
from macprobe.seats.embedded.child import Child
from macprobe.seats.embedded.messages import Endpoint


class EmbeddedServers:
    def __init__(self) -> None:
        self._children: dict[tuple[str, int], Child] = {}

    async def endpoint(self, model: str, progress: OnProgress, *, context: int = CONTEXT_TOKENS) -> Endpoint:
        """Where the model is served, fetching and starting it first if need be."""
        key = model, context
        if key not in self._children or self._children[key].is_over:
            self._children[key] = Child(model, context)
        return await self._children[key].ready(progress)

    def close(self) -> None:
        while self._children:
            self._children.popitem()[1].stop()
