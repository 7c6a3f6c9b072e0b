"""For FastAPI, Starlette, Django and any other ASGI application."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, MutableMapping
from typing import Any

from branchseed import _native
from branchseed.contexts import holding, leave
from branchseed.middleware.base import Middleware

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


class ASGIMiddleware(Middleware[Application]):
    """Records each request or WebSocket under the context that its header names."""

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] not in ("http", "websocket"):
            return await self.app(scope, receive, send)
        if isinstance(scope.get("headers"), Iterator):  # It could be read only once.
            scope = {**scope, "headers": list(scope["headers"])}
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] == "http" and self._is_route(path):
            return await self._serve_route(scope, send)
        label = self._label(_header(scope, self._header))
        around = _native.label_variable.get(None)

        # A server can start a connection's next request from inside these two, and that request
        # would inherit the label.
        async def receive_outside() -> Message:
            with holding(around):
                return await receive()

        async def send_outside(message: Message) -> None:
            _native.flush_recorders()  # Whoever gets an answer may ask which lines made it.
            with holding(around):
                await send(message)

        try:
            with holding(label or around):
                await self.app(scope, receive_outside, send_outside)
        finally:
            if label is not None:
                leave(label)

    async def _serve_route(self, scope: Message, send: Send) -> None:
        request = scope["method"], scope.get("query_string", b""), _header(scope, "Authorization")
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # Under Trio.
            reply = self._answer(*request)
        else:
            reply = await loop.run_in_executor(None, self._answer, *request)
        headers = [(name.lower().encode(), value.encode()) for name, value in reply.headers]
        await send(
            {"type": "http.response.start", "status": reply.status.value, "headers": headers}
        )
        await send({"type": "http.response.body", "body": reply.body})


def _header(scope: Message, name: str) -> bytes:
    wanted = name.lower().encode()
    return next((value for key, value in scope.get("headers", ()) if key.lower() == wanted), b"")
