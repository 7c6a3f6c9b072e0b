"""types."""

from typing import Any

from _evaluator import put_attribute, untraced


class SimpleNamespace:
    def __init__(self, **attributes: Any) -> None:
        for name in untraced(list(attributes)):
            put_attribute(self, name, attributes[name])


def MappingProxyType(mapping: Any) -> Any:
    return mapping
