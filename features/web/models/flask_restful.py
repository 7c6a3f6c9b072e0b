"""The resources and request parsers of Flask-RESTful and Flask-RESTX."""

from typing import Any

from _evaluator import is_known, unknown
from _web.exchange import Open, known_or
from _web.flask import Blueprint, MethodView, request
from _web.werkzeug import abort


class Resource(MethodView):
    method_decorators = ()

    def __init__(self, *_details: Any, **_more: Any) -> None:
        return None

    def dispatch_request(self, **variables: Any) -> Any:
        method = getattr(self, request.method.lower())
        decorators = self.method_decorators
        if isinstance(decorators, dict):
            decorators = decorators.get(request.method.lower(), ())
        for decorator in decorators:
            method = known_or(decorator(method), method)
        return method(**variables)


class _Arguments(dict):
    def __getattr__(self, name: str) -> Any:
        return self[name]


class RequestParser:
    _holds_state = False

    def __init__(self, **_options: Any) -> None:
        self._arguments = []

    def add_argument(self, name: str, **options: Any) -> Any:
        self._arguments.append((name, options))
        return self

    def copy(self) -> Any:
        copy = RequestParser()
        copy._arguments = list(self._arguments)
        return copy

    def parse_args(self, *_details: Any, **_more: Any) -> Any:
        parsed = _Arguments()
        for name, options in self._arguments:
            location = options.get("location", "args" if request.method == "GET" else "json")
            source = getattr(request, location if isinstance(location, str) else location[0])
            value = source.get(name, options.get("default"))
            if name in source:
                try:
                    value = options.get("type", str)(value)
                except (ValueError, TypeError):
                    abort(400)
                if "choices" in options and value not in options["choices"]:
                    abort(400)
            elif options.get("required"):
                abort(400)
            parsed[options.get("dest", name)] = value
        return parsed


class reqparse:
    RequestParser = RequestParser


def _leaves_as_it_is(*_details: Any, **_more: Any) -> Any:
    return lambda decorated: decorated


marshal_with = _leaves_as_it_is


class Namespace(Open):
    def __init__(self, name: Any = "", *_details: Any, path: Any = None, **_more: Any) -> None:
        self._routes = Blueprint(url_prefix=known_or(path, "/" + known_or(name, "")))

    def add_resource(self, resource: Any, *urls: str, **options: Any) -> Any:
        arguments = options.get("resource_class_args", ())
        view = resource.as_view("", *arguments, **options.get("resource_class_kwargs", {}))
        for url in urls:
            self._routes.add_url_rule(url, view_func=view)
        return resource

    def route(self, *urls: str, **options: Any) -> Any:
        return lambda resource: self.add_resource(resource, *urls, **options)

    def parser(self) -> RequestParser:
        return RequestParser()

    def model(self, *_details: Any, **_more: Any) -> Any:
        return unknown()

    @property
    def payload(self) -> Any:
        return request.json

    resource = route
    abort = staticmethod(abort)
    doc = expect = param = response = header = _leaves_as_it_is
    marshal_with = marshal_list_with = _leaves_as_it_is


class Api(Namespace):
    def __init__(self, app: Any = None, *_details: Any, prefix: Any = "", **_more: Any) -> None:
        super().__init__(path=known_or(prefix, ""))
        if is_known(app) and app is not None:
            self.init_app(app)

    def init_app(self, app: Any, **_options: Any) -> None:
        app.register_blueprint(self._routes)

    def add_namespace(self, namespace: Any, path: Any = None) -> None:
        self._routes.register_blueprint(namespace._routes, path)

    def namespace(self, *details: Any, **more: Any) -> Namespace:
        made = Namespace(*details, **more)
        self.add_namespace(made)
        return made
