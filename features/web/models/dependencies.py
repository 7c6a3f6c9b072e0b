"""How FastAPI fills a function's parameters from a request."""

from collections.abc import Generator
from typing import Any

from _evaluator import awaited, is_known, parameters, unknown, untraced
from _web.kinds import MISSING, Rules, Slot, unannotated
from _web.starlette import BackgroundTasks, HTTPException, Request, Response

_DEPTH = 12


def _marker(location: str) -> Any:
    return lambda default=..., **options: Rules(default=[default], location=location, **options)


Path, Query, Header, Cookie = [_marker(part) for part in ("path", "query", "header", "cookie")]
Body, Form, File = _marker("body"), _marker("form"), _marker("file")


class UploadFile:
    pass


class Depends:
    _holds_state = False

    def __init__(self, dependency: Any = None, *, use_cache: bool = True, **_more: Any) -> None:
        self.dependency = dependency
        self.use_cache = use_cache


Security = Depends


def _locate(slot: Slot, path_names: Any) -> None:
    otherwise = "path" if slot.key in path_names else "query" if slot.kind.is_scalar else "body"
    slot.location = slot.options.get("location", otherwise)
    # A model of parameters stands for all of them.
    is_model = not slot.kind.is_scalar and not slot.kind.is_sequence
    slot.is_whole = is_model and slot.location in ("query", "cookie", "form")
    if slot.location == "header":
        converts = slot.key == slot.name and slot.options.get("convert_underscores", True)
        slot.key = (slot.key.replace("_", "-") if converts else slot.key).lower()


class Dependant:
    """A handler or a dependency, and where each of its arguments comes from."""

    def __init__(self, function: Any, path_names: Any, needs: Any = (), depth: int = 0) -> None:
        self._function = function
        self._inner = [(None, need, need.dependency) for need in needs]
        self._slots = []
        self._given = []
        if is_known(function) and isinstance(function, type) and hasattr(function, "_is_model"):
            for slot in function._fields():
                self._slots.append(Slot(slot.key, slot.type, False, None))
                self._slots[-1].kind = slot.kind
                self._slots[-1].default = None if slot.default is MISSING else slot.default
                self._slots[-1].is_required = slot.is_required
        elif is_known(function) and depth < _DEPTH:
            for parameter in parameters(function):
                self._add(*parameter)
        for slot in self._slots:
            _locate(slot, path_names)
        self._inner = [
            (name, need.use_cache, Dependant(inner, path_names, (), depth + 1))
            for name, need, inner in self._inner
        ]

    def _add(self, name: str, annotation: Any, has_default: bool, default: Any) -> None:
        (_, own, _), marks = unannotated(annotation)
        for mark in [*marks, default]:
            if is_known(mark) and isinstance(mark, Depends):
                is_implied = is_known(mark.dependency) and mark.dependency is None
                self._inner.append((name, mark, own if is_implied else mark.dependency))
                return
        if own in (Request, Response, BackgroundTasks, UploadFile):
            self._given.append((name, own))
            return
        slot = Slot(name, annotation, has_default, default)
        if slot.options.get("location") == "file":
            self._given.append((name, UploadFile))
        else:
            self._slots.append(slot)

    def every_slot(self) -> list[Slot]:
        return [*[slot for _, _, one in self._inner for slot in one.every_slot()], *self._slots]

    def call(self, request: Request, cache: dict[Any, Any]) -> Any:
        function = self._function
        if not is_known(function) or function is None:
            return unknown()
        arguments = {}
        for name, use_cache, inner in self._inner:
            key = inner._function if is_known(inner._function) else inner
            if not use_cache or key not in cache:
                value = inner.call(request, cache)
                is_lazy = is_known(value) and isinstance(untraced(value), Generator) is True
                cache[key] = next(value) if is_lazy else value
            if name is not None:
                arguments[name] = cache[key]
        try:
            for slot in self._slots:
                part = request._parts[slot.location]
                arguments[slot.name] = slot.kind.convert(part) if slot.is_whole else slot.take(part)
        except ValueError:
            raise HTTPException(422) from None
        given = {Request: request, Response: request._response, BackgroundTasks: BackgroundTasks()}
        for name, kind in self._given:
            arguments[name] = given[kind] if kind in given else unknown()
        return awaited(function(**arguments))
