"""types."""

from typing import Any

from _evaluator import put_attribute, untraced


class SimpleNamespace:
    def __init__(self, **attributes: Any) -> None:
        for name in attributes:
            put_attribute(self, name, attributes[untraced(name)])


def MappingProxyType(mapping: Any) -> Any:
    return mapping
