"""Network clients. A seed patches the call, and answers with the client's own kind of response."""

import json
from typing import Any

from _evaluator import (
    arrange,
    can_arrange,
    error,
    in_part,
    outside,
    plain,
    put_attribute,
    regrettably,
    unknown,
    untraced,
)
from _outside.replies import ascii_text, failure, may_fail, own_turn, within
from _outside.streams import reader

_ERRORS = "requests.exceptions."
_MESSAGE = "<email>.message_from_string(%)"


@in_part
class _Headers:
    """Each one is an input from when it is asked for. `changed` says so to the seed."""

    def __init__(self, key: str, changed: Any, raises: bool) -> None:
        self._model_key, self._model_changed, self._model_raises = key, changed, raises
        self._model_given: dict[str, Any] = {}

    def _model_entry(self, name: Any) -> Any:
        bare = plain(name).lower()
        table = outside(f"{self._model_key} header {bare}", {}, {"": ""})
        value = untraced(table).get(bare)
        if value is not None:
            is_plain = value.isascii() and value.isprintable() and value == value.strip()
            # The client acts on these itself.
            if not is_plain or bare.endswith(("-length", "-encoding")) or "charset" in value:
                unknown()
            self._model_given[bare] = value
            self._model_changed()
        return table

    def get(self, name: Any, default: Any = None) -> Any:
        return self._model_entry(name).get(plain(name).lower(), default)

    def __getitem__(self, name: Any) -> Any:
        return (
            self._model_entry(name)[plain(name).lower()] if self._model_raises else self.get(name)
        )

    def __contains__(self, name: Any) -> Any:
        return plain(name).lower() in self._model_entry(name)

    def __iter__(self) -> Any:
        return iter(unknown())

    def __len__(self) -> Any:
        return unknown()


@in_part
class _Response:
    def __init__(self, key: str, place: str) -> None:
        self._model_call = key, place
        self.status_code = within(outside(key + " status", 200), 100, 599)
        status = self.status_code
        has_body = not (regrettably(status < 200) or regrettably(status in (204, 304)))
        self.text = ascii_text(key + " body", "{}") if has_body else ""
        self.headers = _Headers(key, self._model_arrange, True)
        self._model_arrange()

    def _model_arrange(self) -> None:
        key, place = self._model_call
        pattern = (
            "<requests>.adapters.HTTPAdapter().build_response(<requests>.Request(url=''), "
            "<urllib3>.HTTPResponse(<io>.BytesIO(%), %, status=%, preload_content=False))"
        )
        body = untraced(self.text).encode()
        arrange(key, "reply", place, pattern, body, self.headers._model_given, self.status_code)

    @property
    def content(self) -> Any:
        return self.text.encode()

    @property
    def ok(self) -> Any:
        return self.status_code < 400

    def __bool__(self) -> Any:
        return self.ok

    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except ValueError:
            raise error(_ERRORS + "JSONDecodeError") from None

    def raise_for_status(self) -> None:
        if self.status_code >= 400:
            failed = error(_ERRORS + "HTTPError")
            put_attribute(failed, "response", self)
            raise failed

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_exception: Any) -> None:
        return None

    def __iter__(self) -> Any:
        return iter(unknown())


def request(place: str, /, *_positional: Any, **_named: Any) -> Any:
    key = own_turn(place)
    for name in ("TooManyRedirects", "ConnectTimeout", "ReadTimeout", "ConnectionError"):
        may_fail(key, place, _ERRORS + name, f"<requests>.{name}()")
    return _Response(key, place)


def _method(name: str) -> Any:
    def send(_self: Any, /, *given: Any, **named: Any) -> Any:
        return request("requests.Session." + name) if can_arrange() else unknown(*given, named)

    return send


@in_part
class Session:
    _model_source = True

    def __init__(self) -> None:
        self.headers = _Settings()

    delete, get, head, patch = _method("delete"), _method("get"), _method("head"), _method("patch")
    post, put, request = _method("post"), _method("put"), _method("request")

    def mount(self, _prefix: Any, _adapter: Any, /) -> None:
        return None

    def __enter__(self) -> Any:
        return self

    def close(self) -> None:
        return None

    def __exit__(self, *_exception: Any) -> None:
        return None


@in_part
class _Settings:
    """A session's own headers, which no answer depends on."""

    def update(self, _more: Any, /) -> None:
        return None

    def __setitem__(self, _name: Any, _value: Any) -> None:
        return None

    def __getitem__(self, _name: Any) -> Any:
        return unknown()

    def __len__(self) -> Any:
        return unknown()

    __contains__ = __delitem__ = __eq__ = __getitem__


@in_part
class _Connection:
    def __init__(self, received: Any) -> None:
        self.recv = reader(received).read

    def sendall(self, _data: Any = None, /) -> None:
        return None

    close = settimeout = sendall

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_exception: Any) -> None:
        return None


def connect(place: str, /, *_positional: Any, **_named: Any) -> Any:
    key = own_turn(place)
    may_fail(key, place, "socket.gaierror", "<socket>.gaierror()")
    for name in ("TimeoutError", "ConnectionRefusedError"):
        may_fail(key, place, name, name + "()")
    received = outside(key + " received", b"")
    pattern = (
        "<unittest.mock>.Mock(recv=<io>.BytesIO(%).read, sendall=lambda _: None, "
        "settimeout=lambda _: None, close=lambda: None, __enter__=lambda self: self, "
        "__exit__=lambda *_: None)"
    )
    arrange(key, "reply", place, pattern, received)
    return _Connection(received)


def urlopen(place: str, /, *_positional: Any, **_named: Any) -> Any:
    key = own_turn(place)
    may_fail(key, place, "TimeoutError", "TimeoutError()")
    may_fail(key, place, "urllib.error.URLError", "<urllib.error>.URLError('no route')")
    status = within(outside(key + " status", 200), 200, 599)
    if status >= 300:
        pattern = "<urllib.error>.HTTPError('', %, '', " + _MESSAGE + ", <io>.BytesIO())"
        failed = failure(key, place, "urllib.error.HTTPError", pattern, status, "")
        put_attribute(failed, "code", status)
        put_attribute(failed, "status", status)
        raise failed
    body = ascii_text(key + " body", "{}").encode()
    response = reader(body)

    def changed() -> None:
        lines = "".join([f"{name}: {text}\n" for name, text in headers._model_given.items()])
        pattern = "<urllib.response>.addinfourl(<io>.BytesIO(%), " + _MESSAGE + ", '', %)"
        arrange(key, "reply", place, pattern, body, lines, status)

    response.headers = headers = _Headers(key, changed, False)
    response.status = response.code = status
    response.getcode = lambda: status
    changed()
    return response
