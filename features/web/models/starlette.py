"""Starlette's requests, responses and exceptions."""

from json import dumps
from typing import Any

from _evaluator import likely
from _web.exchange import Fields, Headers, Open, State, Statuses, known_or

status = Statuses()


class HTTPException(Exception):
    def __init__(self, status_code: Any, detail: Any = None, headers: Any = None) -> None:
        self.status_code = status_code
        self.detail = detail
        self.headers = headers


class Response(Open):
    def __init__(self, content: Any = None, status_code: Any = 200, *_rest: Any, **_more: Any):
        self.status_code = int(known_or(status_code, 200))
        self.headers = {}

    def set_cookie(self, *_details: Any, **_more: Any) -> None:
        return None


JSONResponse = HTMLResponse = PlainTextResponse = RedirectResponse = ORJSONResponse = Response


def jsonable_encoder(value: Any, **options: Any) -> Any:
    return likely(value.model_dump(mode="json") if hasattr(value, "_is_model") else value)


class BackgroundTasks(Open):
    def add_task(self, *_details: Any, **_more: Any) -> None:
        return None


class BaseHTTPMiddleware:
    def __init__(self, app: Any, dispatch: Any = None) -> None:
        self.app = app
        if dispatch is not None:
            self.dispatch = dispatch


class Request(Open):
    def __init__(self, operation: Any, app: Any, parts: dict[str, Any]) -> None:
        self._parts = parts
        self._response = Response()
        self.app = app
        self.state = State()
        self.method = operation.method
        self.url = Open()
        self.url.path = operation.url(parts["path"])
        self.path_params = Fields(parts["path"])
        self.query_params = Fields(parts["query"], pick=-1)
        self.headers = Headers(parts["header"])
        self.cookies = Fields(parts["cookie"])

    async def json(self) -> Any:
        return self._parts["body"]

    async def body(self) -> Any:
        return likely(dumps(self._parts["body"]).encode())

    async def form(self) -> Fields:
        return Fields(self._parts["form"], pick=-1)
