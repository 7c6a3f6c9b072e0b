"""Flask: routing, blueprints, class-based views, and the request's globals."""

import json
import logging
import re
from typing import Any
from uuid import UUID

from _evaluator import awaited, is_known, likely, trusted, unknown
from _web.exchange import (
    APPLICATIONS,
    ROUTERS,
    Fields,
    Headers,
    Open,
    Operation,
    handler_for,
    known_or,
    text,
)
from _web.werkzeug import (
    BadRequestKeyError,
    HTTPException,
    Response,
    abort,
    redirect,  # noqa: F401
    status_code,
)

_VARIABLE = re.compile(r"<(?:(\w+)(?:\((.*?)\))?:)?(\w+)>")
_METHODS = ("get", "post", "put", "patch", "delete")
_SCHEMAS = {
    "int": {"type": "integer", "minimum": 0},
    "float": {"type": "number", "format": "double", "minimum": 0},
    "uuid": {"type": "string", "format": "uuid"},
}
_BOUNDS = {
    "min": ["minimum"],
    "max": ["maximum"],
    "minlength": ["minLength"],
    "maxlength": ["maxLength"],
    "length": ["minLength", "maxLength"],
}


class _Headers(Headers):
    def _key(self, key: Any) -> Any:
        return key.lower().replace("_", "-")


class Request(Open):
    is_json = True
    mimetype = content_type = likely("application/json")

    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        return self.json

    def get_data(self, cache: bool = True, as_text: bool = False) -> Any:
        return likely(json.dumps(self.json) if as_text else json.dumps(self.json).encode())

    @property
    def data(self) -> Any:
        return self.get_data()

    @property
    def values(self) -> Fields:
        return self.form if self.method != "GET" and len(self.args) == 0 else self.args


class _Globals:
    _holds_state = False

    def __getattr__(self, name: str) -> Any:
        if name not in request._globals:
            raise AttributeError(name)
        return request._globals[name]

    def __setattr__(self, name: str, value: Any) -> None:
        request._globals[name] = value

    def __contains__(self, name: str) -> bool:
        return name in request._globals

    def get(self, name: str, default: Any = None) -> Any:
        return request._globals.get(name, default)

    def pop(self, name: str, *default: Any) -> Any:
        return request._globals.pop(name, *default)

    def setdefault(self, name: str, default: Any = None) -> Any:
        return request._globals.setdefault(name, default)


class _CurrentApplication:
    def __getattr__(self, name: str) -> Any:
        return getattr(request._application, name)


request = Request()
g = _Globals()
current_app = _CurrentApplication()


def jsonify(*_values: Any, **_named: Any) -> Response:
    return Response()


def make_response(*parts: Any) -> Response:
    return Response(status=_status_of(parts if len(parts) != 1 else parts[0]))


def url_for(*_details: Any, **_more: Any) -> Any:
    return likely("/")


def _status_of(result: Any) -> Any:
    if not is_known(result):
        return 200
    if isinstance(result, tuple) and result:
        return status_code(result[1] if len(result) > 1 else None, _status_of(result[0]))
    return result.status_code if isinstance(result, Response) else 200


class Config(dict):
    _holds_state = True

    def __missing__(self, key: str) -> Any:
        return unknown()

    def from_mapping(self, mapping: Any = None, **more: Any) -> None:
        self.update(known_or(mapping, {}), **more)

    def from_object(self, source: Any) -> None:
        if is_known(source) and not isinstance(source, str):
            for name in known_or(dir(source), []):
                if name.isupper():
                    self[name] = getattr(source, name)

    def __getattr__(self, name: str) -> Any:
        return unknown()


def _joined(prefix: str, rule: str) -> str:
    return prefix.rstrip("/") + "/" + rule.lstrip("/") if prefix and rule else prefix + rule


def _shortcut(method: str) -> Any:
    return lambda self, rule, **options: self.route(rule, methods=[method], **options)


class _Scaffold(Open):
    def __init__(self) -> None:
        self._rules = []
        self._blueprints = []
        self._preprocessors = []
        self._before = []
        self._before_all = []
        self._on_error = []
        self._on_any_error = []

    def route(self, rule: str, **options: Any) -> Any:
        def register(view: Any) -> Any:
            self.add_url_rule(rule, view_func=view, **options)
            return view

        return register

    get, post, put, patch, delete = [_shortcut(method) for method in _METHODS]

    def add_url_rule(
        self, rule: str, endpoint: Any = None, view_func: Any = None, **options: Any
    ) -> None:
        if not is_known(rule) or known_or(view_func, None) is None:
            return
        view_class = known_or(getattr(view_func, "view_class", None), None)
        methods = options.get("methods") or getattr(view_func, "methods", None)
        for method in known_or(methods, ["GET"]):
            handler = view_func
            if view_class is not None:
                handler = getattr(view_class, method.lower(), view_class.dispatch_request)
            defaults = known_or(options.get("defaults"), {})
            self._rules.append((method.upper(), trusted(rule), view_func, handler, defaults))

    def register_blueprint(self, blueprint: Any, url_prefix: Any = None, **_options: Any) -> None:
        if is_known(blueprint) and isinstance(blueprint, Blueprint):
            self._blueprints.append((blueprint, known_or(url_prefix, blueprint.url_prefix)))

    def url_value_preprocessor(self, function: Any) -> Any:
        self._preprocessors.append(function)
        return function

    def before_request(self, function: Any) -> Any:
        self._before.append(function)
        return function

    def register_error_handler(self, kind: Any, function: Any) -> Any:
        self._on_error.append((kind, function))
        return function

    def errorhandler(self, kind: Any) -> Any:
        return lambda function: self.register_error_handler(kind, function)

    def after_request(self, function: Any) -> Any:
        return function

    teardown_request = teardown_appcontext = after_app_request = after_request

    def _everything(self) -> list[Any]:
        return [self, *[one for inner, _ in self._blueprints for one in inner._everything()]]

    def _operations(self, prefix: Any = None, outer: Any = ()) -> list[Operation]:
        prefix = self.url_prefix if prefix is None else prefix
        owners = (*outer, self)
        found = [_View(_joined(prefix, rule[1]), rule, owners) for rule in self._rules]
        for blueprint, inner in self._blueprints:
            found += blueprint._operations(_joined(prefix, inner), owners)
        return found


class Flask(_Scaffold):
    url_prefix = ""

    def __init__(self, *_details: Any, **_more: Any) -> None:
        super().__init__()
        self.config = Config()
        self.extensions = Config()
        self.logger = logging.getLogger()
        APPLICATIONS.append(self)


class Blueprint(_Scaffold):
    def __init__(
        self, name: Any = "", *_details: Any, url_prefix: Any = None, **_more: Any
    ) -> None:
        super().__init__()
        self.name = name
        self.url_prefix = known_or(url_prefix, "")
        ROUTERS.append(self)

    def before_app_request(self, function: Any) -> Any:
        self._before_all.append(function)
        return function

    def app_errorhandler(self, kind: Any) -> Any:
        def register(function: Any) -> Any:
            self._on_any_error.append((kind, function))
            return function

        return register


class View:
    methods = None
    decorators = ()

    @classmethod
    def as_view(cls, name: Any, *arguments: Any, **named: Any) -> Any:
        def view(**variables: Any) -> Any:
            return awaited(cls(*arguments, **named).dispatch_request(**variables))

        for decorator in cls.decorators:
            view = known_or(decorator(view), view)
        view.view_class = cls
        view.methods = cls.methods or [method for method in _METHODS if hasattr(cls, method)]
        if not view.methods:
            view.methods = ["GET"]
        return view


class MethodView(View):
    def dispatch_request(self, **variables: Any) -> Any:
        return getattr(self, request.method.lower())(**variables)


def _schema_of(converter: Any, arguments: Any) -> dict[str, Any]:
    schema = dict(_SCHEMAS.get(converter, {"type": "string"}))
    parts = [part.strip().strip("'\"") for part in (arguments or "").split(",")]
    if converter == "any":
        return {"enum": parts}
    for part in parts:
        name, _, value = part.partition("=")
        if name == "signed":
            schema.pop("minimum", None)
        for keyword in _BOUNDS.get(name, []) if value.isdigit() else []:
            schema[keyword] = int(value)
    return schema


def _converted(converter: Any, value: Any) -> Any:
    if converter in ("int", "float"):
        return int(value) if converter == "int" else float(value)
    value = text(value)
    if converter != "path" and "/" in value:
        abort(404)
    if converter == "uuid":
        return UUID(value)
    return value if converter in (None, "string", "path", "any") else unknown(value)


class _View(Operation):
    def __init__(self, rule: str, route: Any, owners: Any) -> None:
        method, _, self._view, handler, self._defaults = route
        super().__init__(method, _VARIABLE.sub(r"{\3}", rule), handler)
        self._variables = [found.groups() for found in _VARIABLE.finditer(rule)]
        self._owners = owners

    def prepare(self) -> dict[str, Any]:
        application, *blueprints = self._owners
        everything = application._everything()
        self._preprocessors = [one for owner in self._owners for one in owner._preprocessors]
        self._before = [
            *application._before,
            *[one for owner in everything for one in owner._before_all],
            *[one for owner in blueprints for one in owner._before],
        ]
        self._on_error = [
            *[one for owner in everything for one in owner._on_any_error],
            *[one for owner in self._owners for one in owner._on_error],
        ]
        properties = {name: _schema_of(kind, options) for kind, options, name in self._variables}
        return {"path": {"type": "object", "properties": properties, "required": list(properties)}}

    def send(self, path: Any, query: Any, header: Any, cookie: Any, form: Any, body: Any) -> Any:
        request._application = self._owners[0]
        request._globals = {}
        request.method = self.method
        request.path = self.url(path)
        request.args = Fields(query, BadRequestKeyError)
        request.headers = _Headers(header, BadRequestKeyError)
        request.cookies = Fields(cookie, BadRequestKeyError)
        request.form = Fields(form, BadRequestKeyError)
        request.json = body
        try:
            return _status_of(self._dispatch(path))
        except HTTPException as error:
            return error.code
        except Exception as error:
            handler = handler_for(error, self._on_error)
            if handler is None:
                raise
            return _status_of(awaited(handler(error)))

    def _dispatch(self, path: Any) -> Any:
        variables = dict(self._defaults)
        for converter, _, name in self._variables:
            variables[name] = _converted(converter, path[name])
        request.view_args = variables
        for function in self._preprocessors:
            function(unknown(), variables)
        for function in self._before:
            answer = awaited(function())
            if is_known(answer) and answer is not None:
                return answer
        return awaited(self._view(**variables))
