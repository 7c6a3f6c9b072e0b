"""types."""

from collections.abc import Iterator, Mapping
from typing import Any

from _evaluator import is_a, lacks, own_attributes, put_attribute, sealed, unknown, untraced


@lacks("__replace__")
class SimpleNamespace:
    def __init__(self, /, **attributes: Any) -> None:
        for name in untraced(list(attributes)):
            put_attribute(self, name, attributes[name])

    def __eq__(self, other: object) -> Any:
        if not is_a(other, SimpleNamespace):
            return NotImplemented
        return own_attributes(self) == own_attributes(other)


@lacks("__ior__ __ge__ __gt__ __le__ __lt__ __name__ __reduce__")
@sealed()
class MappingProxyType(Mapping):
    def __init__(self, mapping: Any) -> None:
        if not is_a(mapping, Mapping):
            unknown(mapping)
        put_attribute(self, "_model_mapping", mapping)

    def __getitem__(self, key: Any) -> Any:
        return self._model_mapping[key]

    def __contains__(self, key: Any) -> bool:
        return key in self._model_mapping

    def __iter__(self) -> Iterator[Any]:
        return iter(self._model_mapping)

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self._model_mapping)

    def __len__(self) -> int:
        return len(self._model_mapping)

    def __eq__(self, other: object) -> Any:
        return self._model_mapping == other

    def __hash__(self) -> Any:
        return unknown()  # From Python 3.12 it is the mapping's.

    def __or__(self, other: Any) -> Any:
        return self._model_mapping | other

    def __ror__(self, other: Any) -> Any:
        return other | self._model_mapping

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._model_mapping.get(key, default)

    def keys(self) -> Any:
        return self._model_mapping.keys()

    def values(self) -> Any:
        return self._model_mapping.values()

    def items(self) -> Any:
        return self._model_mapping.items()

    def copy(self) -> Any:
        return self._model_mapping.copy()
