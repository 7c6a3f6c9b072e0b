"""Werkzeug's exceptions and responses."""

from typing import Any

from _web.exchange import Open, known_or


class Response(Open):
    def __init__(self, response: Any = None, status: Any = 200, *_rest: Any, **_more: Any) -> None:
        self.status_code = status_code(status, 200)
        self.headers = {}

    def set_cookie(self, *_details: Any, **_more: Any) -> None:
        return None


def status_code(status: Any, otherwise: int) -> Any:
    status = known_or(status, otherwise)
    return int(status) if isinstance(status, int) else otherwise


class HTTPException(Exception, Open):
    code = 500

    def __init__(self, description: Any = "", response: Any = None, **_more: Any) -> None:
        self.description = description
        self.name = ""


def _with_code(code: int) -> Any:
    class Refusal(HTTPException):
        pass

    Refusal.code = code
    return Refusal


BadRequest = _with_code(400)
Unauthorized = _with_code(401)
Forbidden = _with_code(403)
NotFound = _with_code(404)
MethodNotAllowed = _with_code(405)
Conflict = _with_code(409)
Gone = _with_code(410)
PreconditionFailed = _with_code(412)
UnsupportedMediaType = _with_code(415)
UnprocessableEntity = _with_code(422)
TooManyRequests = _with_code(429)
InternalServerError = _with_code(500)
ServiceUnavailable = _with_code(503)


class BadRequestKeyError(BadRequest, KeyError):
    pass


def abort(code: Any = 500, *_details: Any, **_more: Any) -> None:
    error = HTTPException()
    error.code = code.status_code if isinstance(code, Response) else status_code(code, 400)
    raise error


def redirect(location: Any, code: int = 302) -> Response:
    return Response(status=code)
