"""FastAPI's routers, and the names that it and Starlette export."""

import re
from typing import Any

from _evaluator import awaited, is_known, trusted, unknown
from _web.dependencies import *  # noqa: F403
from _web.dependencies import Dependant, Depends
from _web.exchange import APPLICATIONS, ROUTERS, Open, Operation, State, handler_for, known_or
from _web.kinds import object_schema
from _web.security import *  # noqa: F403
from _web.starlette import *  # noqa: F403
from _web.starlette import BaseHTTPMiddleware, HTTPException, Request, Response

_VARIABLE = re.compile(r"\{(\w+)(?::(\w+))?\}")


def _shortcut(method: str) -> Any:
    return lambda self, path, **options: self.api_route(path, methods=[method], **options)


class APIRouter(Open):
    def __init__(self, *, prefix: Any = "", dependencies: Any = None, **_options: Any) -> None:
        self.prefix = known_or(prefix, "")
        self._dependencies = known_or(dependencies, [])
        self._routes = []
        self._routers = []
        self._mounts = []
        self._middleware = []
        self._on_error = []
        (APPLICATIONS if isinstance(self, FastAPI) else ROUTERS).append(self)

    def api_route(self, path: str, **options: Any) -> Any:
        def register(endpoint: Any) -> Any:
            self.add_api_route(path, endpoint, **options)
            return endpoint

        return register

    get, post, put, patch, delete, head, options = [
        _shortcut(method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
    ]

    def add_api_route(self, path: str, endpoint: Any, **options: Any) -> None:
        if is_known(path) and is_known(endpoint):
            needs = known_or(options.get("dependencies"), [])
            for method in known_or(options.get("methods"), ["GET"]):
                self._routes.append((method.upper(), trusted(path), endpoint, needs))

    def include_router(
        self, router: Any, *, prefix: Any = "", dependencies: Any = None, **_options: Any
    ) -> None:
        if is_known(router) and isinstance(router, APIRouter):
            self._routers.append((router, known_or(prefix, ""), known_or(dependencies, [])))

    def mount(self, path: str, app: Any, name: Any = None) -> None:
        if is_known(app) and isinstance(app, FastAPI):
            self._mounts.append((app, known_or(path, "").rstrip("/")))
            # It is served under this path only.
            APPLICATIONS.remove(app)
            ROUTERS.append(app)

    def on_event(self, event: str) -> Any:
        return lambda function: function

    def _operations(self, prefix: str = "", needs: Any = (), app: Any = None) -> list[Operation]:
        app = self if app is None else app
        prefix += self.prefix
        needs = [*needs, *self._dependencies]
        found = [
            _Route(method, prefix + path, endpoint, [*needs, *own], app)
            for method, path, endpoint, own in self._routes
        ]
        for router, inner, more in self._routers:
            found += router._operations(prefix + inner, [*needs, *more], app)
        for mounted, path in self._mounts:
            found += mounted._operations(prefix + path)
        return found


class FastAPI(APIRouter):
    def __init__(self, *, dependencies: Any = None, **_options: Any) -> None:
        super().__init__(dependencies=dependencies)
        self.state = State()
        self.router = self

    def middleware(self, kind: str) -> Any:
        def register(function: Any) -> Any:
            self._middleware.insert(0, function)
            return function

        return register

    def add_middleware(self, kind: Any, *arguments: Any, **named: Any) -> None:
        if is_known(kind) and issubclass(kind, BaseHTTPMiddleware):
            self._middleware.insert(0, kind(self, *arguments, **named).dispatch)
        elif is_known(kind):
            self._middleware.insert(0, _past_unknown_code)

    def add_exception_handler(self, kind: Any, function: Any) -> Any:
        self._on_error.append((kind, function))
        return function

    def exception_handler(self, kind: Any) -> Any:
        return lambda function: self.add_exception_handler(kind, function)


def _past_unknown_code(request: Request, call_next: Any) -> Any:
    unknown()
    return call_next(request)


class _Route(Operation):
    def __init__(self, method: str, path: str, endpoint: Any, needs: Any, app: Any) -> None:
        super().__init__(method, _VARIABLE.sub(r"{\1}", path), endpoint)
        self._converters = dict([found.groups() for found in _VARIABLE.finditer(path)])
        self._needs = [need for need in needs if is_known(need) and isinstance(need, Depends)]
        self._app = app

    def prepare(self) -> dict[str, Any]:
        self._root = Dependant(self.handler, self._converters, self._needs)
        slots = {"path": [], "query": [], "header": [], "cookie": [], "form": [], "body": []}
        for slot in self._root.every_slot():
            slots[slot.location].append(slot)
        body = slots["body"]
        if len({slot.key for slot in body}) == 1 and not body[0].options.get("embed"):
            for slot in body:
                slot.is_whole = True
        schemas = {}
        for location, own in slots.items():
            whole = [slot for slot in own if slot.is_whole]
            if own:
                schemas[location] = whole[0].kind.schema(0) if whole else object_schema(own, 0)
        path = schemas.setdefault("path", object_schema([], 0))
        for name in self._converters:
            path["properties"].setdefault(name, {"type": "string"})
        path["required"] = list(self._converters)
        return schemas

    def send(self, path: Any, query: Any, header: Any, cookie: Any, form: Any, body: Any) -> Any:
        for name, converter in self._converters.items():
            if converter != "path" and isinstance(path[name], str) and "/" in path[name]:
                return 404
        parts = {"path": path, "query": query, "header": header, "cookie": cookie}
        request = Request(self, self._app, {**parts, "form": form, "body": body})
        response = awaited(self._through(self._app._middleware, request))
        return response.status_code if is_known(response) else 200

    async def _through(self, middleware: list[Any], request: Request) -> Any:
        if middleware:
            return awaited(middleware[0](request, lambda on: self._through(middleware[1:], on)))
        try:
            result = self._root.call(request, {})
        except HTTPException as error:
            return Response(status_code=known_or(error.status_code, 400))
        except Exception as error:
            handler = handler_for(error, self._app._on_error)
            if handler is None:
                raise
            result = awaited(handler(request, error))
        return result if is_known(result) and isinstance(result, Response) else request._response
