"""One operation of a schema, matched with its handler: cases to parts of a request, and back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any
from urllib.parse import quote, unquote

from requests.structures import CaseInsensitiveDict
from schemathesis import APIOperation, Case
from schemathesis.core import NOT_SET
from schemathesis.core.parameters import ParameterLocation
from schemathesis.core.transforms import split_body_path
from schemathesis.generation.body_overrides import resolve_body_overrides
from schemathesis.generation.dictionaries import walk_substitute
from schemathesis.generation.overrides import with_config_headers

from branchseed.schemathesis.merging import overlaid
from branchseed.web import Operation, Parts

CONTAINERS = {"path": "path_parameters", "query": "query", "header": "headers", "cookie": "cookies"}

_VARIABLE = re.compile(r"\{([^{}]*)\}")
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
AnyOperation = APIOperation[Any, Any, Any, Any]


def _segments(path: str) -> list[str]:
    return [segment for segment in _VARIABLE.sub("{}", path).split("/") if segment]


def handler_for(operation: AnyOperation, candidates: list[Operation]) -> Operation | None:
    """The one with the same path, else the only one that differs by a prefix."""
    path = _segments(operation.path)
    alike = [
        (_segments(candidate.path), candidate)
        for candidate in candidates
        if candidate.method == operation.method.upper()
        and candidate.path.count("{") == operation.path.count("{")
    ]
    for wanted in (_segments(operation.schema.base_path) + path, path):
        same = [candidate for own, candidate in alike if own == wanted]
        if same:
            return min(same, key=lambda one: one.path[-1:] != operation.path[-1:])
    ends = [
        candidate
        for own, candidate in alike
        if own and path and (own[-len(path) :] == path or path[-len(own) :] == own)
    ]
    return ends[0] if len(ends) == 1 else None


def _text(value: Any) -> Any:
    if isinstance(value, list):
        return [_text(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else value


class Binding:
    """Parts use the source's names, cases the schema's."""

    def __init__(self, operation: AnyOperation, handler: Operation | None, body: Any) -> None:
        self.operation = operation
        self.handler = handler
        self.names = {
            part: {self._own(part, one.name): one.name for one in getattr(operation, container)}
            for part, container in CONTAINERS.items()
        }
        in_schema = _VARIABLE.findall(operation.path)
        in_source = _VARIABLE.findall(handler.path) if handler else in_schema
        self.names["path"] = dict(zip(in_source, in_schema, strict=True))
        bodies = [one for one in operation.body if "json" in one.media_type] or [
            one for one in operation.body if one.media_type.startswith(_FORMS)
        ]
        self._body = bodies[0] if bodies else None
        self.media_type: str = self._body.media_type if self._body else "application/json"
        self.body_part = "form" if self.media_type.startswith(_FORMS) else "body"
        self._overrides = (
            resolve_body_overrides(operation=operation, body_schema=self._body.validation_schema)
            if self._body
            else {}
        )
        self.body = body
        """What the user wants in every body, or NOT_SET."""

    @staticmethod
    def _own(part: str, name: str) -> str:
        return name.lower() if part == "header" else name

    def _renamed(self, part: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """From the schema's names to the source's."""
        own = {name: key for key, name in self.names[part].items()}
        return {own.get(name, self._own(part, name)): item for name, item in values.items()}

    def schemas(self) -> Parts:
        schemas: Parts = {}
        for part, container in CONTAINERS.items():
            schema = dict(getattr(self.operation, container).validation_schema)
            # A handler may read a parameter that the schema does not mention.
            schema.pop("additionalProperties", None)
            schema["properties"] = self._renamed(part, schema.get("properties", {}))
            schema["required"] = list(
                self._renamed(part, dict.fromkeys(schema.get("required", ())))
            )
            schemas[part] = schema
        if self._body is not None:
            schemas[self.body_part] = self._body.validation_schema
        return schemas

    def given(self, body: Any) -> Parts:
        """What the user has fixed, here and in Schemathesis's configuration."""
        override = with_config_headers(self.operation.schema.config, operation=self.operation)
        given = {
            part: self._renamed(part, getattr(override, container))
            for part, container in CONTAINERS.items()
        }
        if body is not NOT_SET or self._overrides:
            given[self.body_part] = self.with_overrides({} if body is NOT_SET else body)
        return given

    def with_overrides(self, body: Any) -> Any:
        for pointer, value in self._overrides.items():
            constant: Any = lambda _, value=value: value  # noqa: E731
            body = walk_substitute(body, split_body_path(pointer), constant, create_missing=True)
        return body

    def parameters(self, part: str, values: Mapping[str, Any] | None) -> dict[str, Any]:
        """A case's container as a part."""
        renamed = self._renamed(part, values or {})
        if part != "path":
            return renamed
        return {name: unquote(str(item)) for name, item in renamed.items()}

    def parts_of(self, case: Case[Any]) -> Parts:
        parts = {
            part: self.parameters(part, getattr(case, container))
            for part, container in CONTAINERS.items()
        }
        return parts if case.body is NOT_SET else {**parts, self.body_part: case.body}

    def is_valid(self, case: Case[Any], part: str, value: Any) -> bool:
        """Whether the schema allows a seed's body or parameters."""
        with suppress(ValueError):  # The validator cannot read the schema: a pattern, say.
            judge = case.operation.schema.adapter.jsonschema_validator_cls
            if part in CONTAINERS:
                names = self.names[part]
                declared = {names[key]: item for key, item in value.items() if key in names}
                return case._validate_component(ParameterLocation(part), declared, judge)
            if self._body is None:
                return not self.operation.body
            probe = self.operation.Case(body=value, media_type=self.media_type)
            return probe._validate_component(ParameterLocation.BODY, value, judge)
        return False

    def on_the_wire(self, part: str, values: Mapping[str, Any]) -> dict[str, Any]:
        """A seed's parameters in the styles that the schema gives them."""
        named = {self.names[part].get(key, key): _text(item) for key, item in values.items()}
        serializer = self.operation.get_parameter_serializer(part)
        named = serializer(named) if serializer is not None else named
        if part != "query":
            named = {name: str(item) for name, item in named.items()}
        return self._renamed(part, named)

    def put(self, case: Case[Any], parts: Parts) -> None:
        """Makes these the case's values, as if they had been generated."""
        for part, container in CONTAINERS.items():
            values = {self.names[part].get(key, key): item for key, item in parts[part].items()}
            if part == "path":
                values = {name: quote(item, safe="") for name, item in values.items()}
            setattr(case, container, CaseInsensitiveDict(values) if part == "header" else values)
        for part, media_type in (("form", _FORMS[0]), ("body", "application/json")):
            if part in parts and (self._body is None or part == self.body_part):
                case.body = deepcopy(parts[part])
                case.media_type = self.media_type if self._body else media_type
        case._record_starting_state()

    def keep_body(self, body: Any, given: Any) -> Any:
        return self.with_overrides(body if given is NOT_SET else overlaid(body, given))
