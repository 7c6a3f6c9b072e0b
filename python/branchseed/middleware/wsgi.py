"""For Flask, Django and any other WSGI application."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar, cast

from branchseed import _native
from branchseed.contexts import holding, leave
from branchseed.middleware.base import Middleware

_Result = TypeVar("_Result")
Application = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]


class WSGIMiddleware(Middleware[Application]):
    """Records each request, to the end of its body, under the context that its header names."""

    def __call__(
        self, environ: dict[str, Any], start_response: Callable[..., Any]
    ) -> Iterable[bytes]:
        def given(key: str) -> bytes:
            return str(environ.get(key, "")).encode("latin-1", "replace")

        if self._is_route(environ.get("PATH_INFO", "")):
            method = environ["REQUEST_METHOD"]
            reply = self._answer(method, given("QUERY_STRING"), given("HTTP_AUTHORIZATION"))
            start_response(f"{reply.status.value} {reply.status.phrase}", reply.headers)
            return [reply.body]
        label = self._label(given("HTTP_" + self._header.upper().replace("-", "_")))
        request = _Request(label)
        try:
            body = request.run(self.app, environ, start_response)
        except BaseException:
            request.end()
            raise
        # These run none of the application's code, and a server sends them faster as they are.
        if type(body) in (list, tuple, environ.get("wsgi.file_wrapper")):
            request.end()
            return body
        return (_SizedBody if isinstance(body, Sized) else _Body)(body, request)


class _Request:
    """A server may do each step on another thread, and other requests' steps in between."""

    def __init__(self, label: _native.Label | None) -> None:
        self._own = label
        self._label = label or _native.label_variable.get(None)

    def end(self) -> None:
        if self._own is not None:
            leave(self._own)
        self._own = self._label = None

    def run(self, step: Callable[..., _Result], *arguments: Any) -> _Result:
        with holding(self._label):
            try:
                return step(*arguments)
            finally:
                self._label = _native.label_variable.get()  # The application may have set another.
                _native.flush_recorders()


class _Body:
    def __init__(self, body: Iterable[bytes], request: _Request) -> None:
        self._body = body
        self._request = request

    def __iter__(self) -> Iterator[bytes]:
        chunks = self._request.run(iter, self._body)
        while True:
            try:
                chunk = self._request.run(next, chunks)
            except StopIteration:
                return
            yield chunk

    def close(self) -> None:
        try:
            if close := getattr(self._body, "close", None):
                self._request.run(close)
        finally:
            self._request.end()


class _SizedBody(_Body):
    """A server adds a Content-Length to a body that says it has one chunk."""

    def __len__(self) -> int:
        return self._request.run(len, cast("Sized", self._body))
