"""What the two protocols share: the options, a request's context, and the route."""

import hmac
import json
import re
from contextlib import ExitStack
from http import HTTPStatus
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import parse_qs

from branchseed import Engine, UsageError, _native
from branchseed.contexts import make_label
from branchseed.recorder.recorder import latest_recorder

_App = TypeVar("_App")

_LONGEST_NAME = 500
_METHODS = ("GET", "POST", "DELETE")


class Reply(NamedTuple):
    status: HTTPStatus
    headers: list[tuple[str, str]]
    body: bytes


class Middleware(Generic[_App]):
    def __init__(
        self,
        app: _App,
        *,
        header: str = "Branchseed-Context",
        token: str | None = None,
        route: str = "/_branchseed/context",
        engine: Engine | None = None,
    ) -> None:
        """The route exists only if there is a `token`.

        Recording is left to `branchseed trace` or `Engine.recording`, unless an `engine` is given:
        then it lasts until `close`.
        """
        if not re.fullmatch(r"[A-Za-z0-9-]+", header):
            raise UsageError(f"{header!r} cannot name a header; use letters, digits and dashes.")
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise UsageError("The token must be printable ASCII, with no spaces, and not empty.")
        if not route.startswith("/"):
            raise UsageError(f"The route is {route!r}; start it with a slash.")
        self.app = app
        self._header = header
        self._token = token
        self._route = route
        self._chosen: str | None = None  # Through the route, for requests without the header.
        self._recording = ExitStack()
        if engine is not None:
            self._recording.enter_context(engine.recording())

    def close(self) -> None:
        """End the recording that was begun for `engine`."""
        self._recording.close()

    def _label(self, header: bytes) -> _native.Label | None:
        """A header that is no name is ignored, as the application must answer all the same."""
        name = header.decode("utf-8", "replace").strip()
        chosen = name if _is_name(name) else self._chosen
        return None if chosen is None else make_label(chosen, scoped=True)

    def _is_route(self, path: str) -> bool:
        return self._token is not None and path == self._route

    def _answer(self, method: str, query: bytes, authorization: bytes) -> Reply:
        scheme, _, given = authorization.partition(b" ")
        is_right = hmac.compare_digest(given.strip(), (self._token or "").encode())
        if not is_right or scheme.lower() != b"bearer":
            message = "Send the token in the header `Authorization: Bearer TOKEN`."
            return _error(HTTPStatus.UNAUTHORIZED, message, ("WWW-Authenticate", "Bearer"))
        if method not in _METHODS:
            allowed = ("Allow", ", ".join(_METHODS))
            return _error(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET, POST or DELETE.", allowed)
        names = parse_qs(query.decode("utf-8", "replace"), keep_blank_values=True).get("name")
        name = names[-1] if names else None if method == "POST" else self._chosen
        if method != "DELETE" and not _is_name(name or ""):
            message = f"Name a context with ?name=, in 1 to {_LONGEST_NAME} printable characters."
            return _error(HTTPStatus.BAD_REQUEST, message)
        recorder = latest_recorder()
        if recorder is None:
            message = "Nothing is recording; start the server under `branchseed trace`."
            return _error(HTTPStatus.SERVICE_UNAVAILABLE, message)
        if method != "GET":
            self._chosen = name if method == "POST" else None
        try:
            strings = recorder.strings(name) if name else []
        except UsageError as error:
            return _error(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
        return _reply(HTTPStatus.OK, {"context": name, "strings": strings})


def _is_name(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_NAME and text.isprintable()


def _reply(status: HTTPStatus, document: object, *more: tuple[str, str]) -> Reply:
    body = json.dumps(document).encode()
    headers = [
        ("Content-Type", "application/json"),
        ("Content-Length", str(len(body))),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
    ]
    return Reply(status, [*headers, *more], body)


def _error(status: HTTPStatus, message: str, *more: tuple[str, str]) -> Reply:
    return _reply(status, {"error": message}, *more)
