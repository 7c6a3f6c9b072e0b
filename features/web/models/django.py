"""Django: URL patterns, views, requests and responses. Its middleware and forms have no model."""

import json
import re
from typing import Any
from uuid import UUID

from _evaluator import awaited, is_known, likely, trusted, unknown, untraced
from _web.exchange import APPLICATIONS, Fields, Headers, Open, Operation, known_or, text

METHODS = ("get", "post", "put", "patch", "delete")
_VARIABLE = re.compile(r"<(?:(\w+):)?(\w+)>")
_GROUP = re.compile(r"\(\?P<(\w+)>((?:[^()]|\([^()]*\))*)\)")
_SCHEMAS = {
    "int": {"type": "integer", "minimum": 0},
    "uuid": {"type": "string", "format": "uuid"},
    "slug": {"type": "string", "pattern": "^[-a-zA-Z0-9_]+$"},
}
_MODULES: dict[str, Any] = {"": []}  # Each one's `urlpatterns`.


class Refusal(Exception, Open):
    """An exception that the framework answers with a status."""

    status_code = 400


def refusal(code: int) -> Any:
    class Own(Refusal):
        status_code = code

    return Own


Http404, PermissionDenied, BadRequest = refusal(404), refusal(403), refusal(400)


class ObjectDoesNotExist(Exception):
    pass


class FieldError(Exception):
    pass


class ValidationError(Exception, Open):
    def __init__(self, *_details: Any, **_more: Any) -> None:
        pass


class _Limit:
    def __init__(self, limit_value: Any, message: Any = None) -> None:
        self.limit = limit_value


class MinValueValidator(_Limit):
    option = "min_value"


class MaxValueValidator(_Limit):
    option = "max_value"


class MinLengthValidator(_Limit):
    option = "min_length"


class HttpResponse(Open):
    status_code = 200

    def __init__(self, *_details: Any, status: Any = None, **_more: Any) -> None:
        self.status_code = int(known_or(status, self.status_code))
        self.headers = {}

    def __setitem__(self, name: Any, value: Any) -> None:
        return None


def _response(code: int) -> Any:
    class Own(HttpResponse):
        status_code = code

    return Own


JsonResponse = render = HttpResponse
HttpResponseRedirect = redirect = _response(302)
HttpResponseBadRequest, HttpResponseForbidden = _response(400), _response(403)
HttpResponseNotFound, HttpResponseNotAllowed = _response(404), _response(405)
HttpResponseServerError = _response(500)


def get_object_or_404(source: Any, *parts: Any, **lookups: Any) -> Any:
    rows = source.objects if isinstance(source, type) is True else source
    row = rows.filter(*parts, **lookups).first()
    if row is None:
        raise Http404
    return row


class _Meta(Headers):
    def _key(self, key: Any) -> Any:
        return key.removeprefix("HTTP_").lower().replace("_", "-")


class HttpRequest(Open):
    def __init__(self, operation: Any, parts: Any) -> None:
        path, query, header, cookie, form, self._json = parts
        self.method = operation.method
        self.path = operation.url(path)
        self.GET = Fields(query, pick=-1)
        self.POST = Fields(form, pick=-1)
        self.COOKIES = Fields(cookie)
        self.headers = Headers(header)
        self.META = _Meta(header)

    @property
    def body(self) -> Any:
        return likely(json.dumps(self._json).encode())


def require_http_methods(methods: Any) -> Any:
    def restrict(view: Any) -> Any:
        view._handlers = {method.lower(): view for method in methods}
        return view

    return restrict


require_GET = require_safe = require_http_methods(["GET"])
require_POST = require_http_methods(["POST"])


def csrf_exempt(view: Any) -> Any:
    return view


class View(Open):
    def __init__(self, **attributes: Any) -> None:
        for name in attributes:
            setattr(self, name, attributes[name])

    @classmethod
    def as_view(cls, actions: Any = None, **attributes: Any) -> Any:
        """`actions` are a REST framework's view set's."""
        actions = actions or {method: method for method in METHODS if hasattr(cls, method) is True}

        def view(request: Any, **variables: Any) -> Any:
            self = cls(**attributes)
            self.request, self.args, self.kwargs = request, (), variables
            self.action = actions[request.method.lower()]
            return awaited(self.dispatch(request, **variables))

        view.view_class = cls
        view._actions = actions
        view._handlers = {method: getattr(cls, name) for method, name in actions.items()}
        return view

    def dispatch(self, request: Any, *arguments: Any, **variables: Any) -> Any:
        return getattr(self, self.action)(request, *arguments, **variables)

    @classmethod
    def _schemas(cls, action: str) -> dict[str, Any]:
        return {}


class include:
    def __init__(self, source: Any, namespace: Any = None) -> None:
        self._source = source[0] if isinstance(source, tuple) is True else source

    def _patterns(self) -> Any:
        source = known_or(self._source, [])
        if isinstance(source, str):
            return _MODULES.get(source, [])
        return source if isinstance(source, list) else known_or(source.urlpatterns, [])


class _Pattern:
    """`variables` has each one's converter and schema."""

    def __init__(self, route: str, variables: Any, view: Any, extra: Any) -> None:
        self._route = route
        self._variables = variables
        self._view = view
        self._extra = known_or(extra, {})


def path(route: str, view: Any, kwargs: Any = None, name: Any = None) -> Any:
    route = trusted(route)
    variables = {
        found.group(2): (found.group(1), _SCHEMAS.get(found.group(1), {"type": "string"}))
        for found in _VARIABLE.finditer(route)
    }
    return _Pattern(_VARIABLE.sub(r"{\2}", route), variables, view, kwargs)


def re_path(route: str, view: Any, kwargs: Any = None, name: Any = None) -> Any:
    route = trusted(route)
    variables = {
        found.group(1): ("path", {"type": "string", "pattern": f"^(?:{found.group(2)})$"})
        for found in _GROUP.finditer(route)
    }
    plain = _GROUP.sub(r"{\1}", route).strip("^$").replace("/?", "/").replace("\\", "")
    return _Pattern(plain, variables, view, kwargs)


def _included(patterns: Any) -> list[Any]:
    views = [one._view for one in patterns if is_known(one) and is_known(one._view)]
    inner = [view._patterns() for view in views if isinstance(view, include) is True]
    return [*inner, *[deeper for one in inner for deeper in _included(one)]]


def _operations(patterns: Any, prefix: str, outer: Any) -> list[Operation]:
    found = []
    for one in patterns:
        if not is_known(one) or not is_known(one._view):
            continue
        view, route, variables = (
            trusted(one._view),
            prefix + one._route,
            {**outer, **one._variables},
        )
        if isinstance(view, include):
            found += _operations(view._patterns(), route, variables)
        else:
            handlers = known_or(getattr(view, "_handlers", None), {"get": view, "post": view})
            for method, handler in handlers.items():
                found.append(_Route(method.upper(), route, handler, one, variables))
    return found


class _Root:
    """Any module's patterns that no other includes."""

    def _operations(self) -> list[Operation]:
        inner = [one for patterns in _MODULES.values() for one in _included(patterns)]
        roots = [own for own in _MODULES.values() if not any(own is one for one in inner)]
        return [operation for own in roots for operation in _operations(own, "/", {})]


def add_patterns(module: str, patterns: Any) -> None:
    if len(_MODULES) == 1:
        APPLICATIONS.append(_Root())
    _MODULES[module] = trusted(patterns)


def _converted(converter: Any, value: Any) -> Any:
    if converter == "int":
        return value if isinstance(untraced(value), int) else int(value)
    value = text(value)
    if converter != "path" and "/" in value:
        raise Http404
    if converter == "uuid":
        return UUID(value)
    return value if converter in (None, "str", "slug", "path") else unknown(value)


class _Route(Operation):
    def __init__(self, method: str, path: str, handler: Any, pattern: Any, variables: Any) -> None:
        super().__init__(method, path, handler)
        self.view_class = known_or(getattr(pattern._view, "view_class", None), None)
        self._pattern = pattern
        self._variables = variables

    def prepare(self) -> dict[str, Any]:
        properties = {name: schema for name, (_, schema) in self._variables.items()}
        own = {"path": {"type": "object", "properties": properties, "required": list(properties)}}
        if self.view_class is None:
            return own
        action = self._pattern._view._actions[self.method.lower()]
        return {**known_or(self.view_class._schemas(action), {}), **own}

    def send(self, path: Any, query: Any, header: Any, cookie: Any, form: Any, body: Any) -> Any:
        unknown()  # The middleware.
        request = HttpRequest(self, (path, query, header, cookie, form, body))
        try:
            variables = {
                name: _converted(kind, path[name]) for name, (kind, _) in self._variables.items()
            }
            response = awaited(self._pattern._view(request, **variables, **self._pattern._extra))
        except Refusal as error:
            return error.status_code
        return response.status_code if is_known(response) else 200
