"""fastapi.security: dependencies that read a credential."""

from typing import Annotated, Any

from _web.dependencies import Form
from _web.starlette import HTTPException, Request


class _Scheme:
    _holds_state = False

    def __init__(self, *_details: Any, name: str = "", auto_error: bool = True, **_more: Any):
        self._name = name
        self._auto_error = auto_error

    def __call__(self, request: Request) -> Any:
        credential = self._read(request)
        if self._auto_error and not credential:
            raise HTTPException(401)
        return credential


class APIKeyHeader(_Scheme):
    def _read(self, request: Request) -> Any:
        return request.headers.get(self._name)


class APIKeyQuery(_Scheme):
    def _read(self, request: Request) -> Any:
        return request.query_params.get(self._name)


class APIKeyCookie(_Scheme):
    def _read(self, request: Request) -> Any:
        return request.cookies.get(self._name)


class OAuth2PasswordBearer(_Scheme):
    def _read(self, request: Request) -> Any:
        header = request.headers.get("authorization", "")
        return header[len("Bearer ") :] if header.startswith("Bearer ") else None


OAuth2AuthorizationCodeBearer = OAuth2PasswordBearer


class HTTPAuthorizationCredentials:
    def __init__(self, scheme: str, credentials: str) -> None:
        self.scheme = scheme
        self.credentials = credentials


class HTTPBearer(OAuth2PasswordBearer):
    def _read(self, request: Request) -> Any:
        token = super()._read(request)
        return HTTPAuthorizationCredentials("Bearer", token) if token else None


class OAuth2PasswordRequestForm:
    def __init__(
        self,
        username: Annotated[str, Form()],
        password: Annotated[str, Form()],
        scope: Annotated[str, Form()] = "",
    ) -> None:
        self.username = username
        self.password = password
        self.scopes = scope.split()
