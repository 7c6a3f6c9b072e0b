"""What the frameworks' models share: operations, and the parts of a request.

Like the evaluator's other models, these are Python that only the evaluator runs. A request is six
JSON values. Reading an absent key goes through `dict.get`, so that the solver can supply it.
"""

from typing import Any

from _evaluator import is_known, likely, trusted, unknown, untraced

APPLICATIONS: list[Any] = []
ROUTERS: list[Any] = []

# Every client sends these, with values of its own.
_CLIENT_HEADERS = ("accept", "accept-encoding", "content-length", "host", "user-agent")


def known_or(value: Any, fallback: Any) -> Any:
    value = trusted(value)
    return value if is_known(value) and value is not None else fallback


def text(value: Any) -> Any:
    """A parameter as it is on the wire."""
    plain = untraced(value)
    if isinstance(plain, str):
        return value
    if isinstance(plain, bool):
        return "true" if value else "false"
    return str(value)


def constant(value: Any) -> Any:
    return lambda: value


class Counter:
    """Stands in for a module's own iterator, which is most often `itertools.count(1)`."""

    def __init__(self) -> None:
        self._last = 0

    def __next__(self) -> Any:
        self._last += 1
        return likely(self._last)


class Open:
    """Has more attributes than its model."""

    _holds_state = False

    def __getattr__(self, name: str) -> Any:
        return unknown()


class Statuses:
    """Such as `HTTP_404_NOT_FOUND`."""

    def __getattr__(self, name: str) -> Any:
        return int(name.split("_")[1]) if name.startswith("HTTP_") else unknown()


class State(Open):
    """Where an application keeps things of its own."""

    _holds_state = True


class Fields(Open):
    """A query, a form or the cookies. A key with several values has a list."""

    def __init__(self, values: Any, missing: Any = KeyError, pick: int = 0) -> None:
        self._values = values
        self._missing = missing
        self._pick = pick

    def _key(self, key: Any) -> Any:
        return key

    def _one(self, key: Any) -> Any:
        value = self._values[key]
        return text(value[self._pick] if isinstance(untraced(value), list) else value)

    def __contains__(self, key: Any) -> Any:
        return self._key(key) in self._values

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise self._missing(key)
        return self._one(self._key(key))

    def __iter__(self) -> Any:
        return iter(self._values)

    def __len__(self) -> Any:
        return len(self._values)

    def get(self, key: Any, default: Any = None, type: Any = None) -> Any:
        key = self._key(key)
        if key not in untraced(self._values):
            return self._values.get(key, default)
        if type is None:
            return self._one(key)
        try:
            return type(self._one(key))
        except (ValueError, TypeError):
            return default

    def getlist(self, key: Any, type: Any = None) -> Any:
        values = self._values.get(self._key(key), [])
        if not isinstance(untraced(values), list):
            values = [values]
        return [text(value) if type is None else type(text(value)) for value in values]

    def to_dict(self, flat: bool = True) -> Any:
        copy = dict(self._values)
        for key, value in untraced(self._values).items():
            if not flat or not isinstance(value, str):
                copy[key] = self._one(key) if flat else self.getlist(key)
        return copy

    copy = to_dict

    def keys(self) -> Any:
        return self._values.keys()

    def values(self) -> Any:
        return self.to_dict().values()

    def items(self) -> Any:
        return self.to_dict().items()


class Headers(Fields):
    def _key(self, key: Any) -> Any:
        return key.lower()

    def get(self, key: Any, default: Any = None, type: Any = None) -> Any:
        if self._key(key) == "content-type":
            return likely("application/json")
        if self._key(key) in _CLIENT_HEADERS:
            return likely(super().get(key, "1", type))
        return super().get(key, default, type)


class Operation:
    """A method and a path, with `{name}` for each parameter."""

    def __init__(self, method: str, path: str, handler: Any) -> None:
        self.method = method
        self.path = path
        self.handler = handler

    def prepare(self) -> dict[str, Any]:
        """A JSON schema for each part of a request that the source declares."""
        return {}

    def send(self, path: Any, query: Any, header: Any, cookie: Any, form: Any, body: Any) -> Any:
        """Handles a request, and returns the status."""
        raise NotImplementedError

    def url(self, path: Any) -> Any:
        url = self.path
        for name in untraced(path):
            url = url.replace("{" + name + "}", text(path[name]))
        return url


def handler_for(error: Any, handlers: list[Any]) -> Any:
    """The function that was registered for the exception's most specific class."""
    best = None
    for kind, function in handlers:
        applies = is_known(kind) and not isinstance(kind, int) and isinstance(error, kind)
        if applies and (best is None or issubclass(kind, best[0])):
            best = (kind, function)
    return None if best is None else best[1]


def operations_of(owner: Any) -> list[Operation]:
    return owner._operations()
