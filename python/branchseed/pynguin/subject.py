"""The module under test as Pynguin sees it: what a test may call, and what that gives."""

import os
import sys
from types import FunctionType
from typing import cast

import pynguin.configuration as config
from pynguin.analyses.module import (
    ModuleTestCluster,
    _is_blacklisted,
    is_name_visible_under_configured_element_visibility,
)
from pynguin.analyses.typesystem import Instance
from pynguin.testcase.literalgen import LITERAL_TYPES
from pynguin.utils.generic.genericaccessibleobject import (
    GenericAccessibleObject,
    GenericConstructor,
    GenericFunction,
    GenericMethod,
)
from pynguin.utils.naming import get_module_alias

from branchseed import UsageError
from branchseed.pynguin.relay import UNKNOWN, member


class Subject:
    def __init__(self, cluster: ModuleTestCluster) -> None:
        self.name = config.configuration.module_name
        self.alias = get_module_alias(self.name)
        self.namespace = vars(sys.modules[self.name])
        self._ignored = {name.rpartition(".")[2] for name in config.configuration.ignore_methods}
        # By identity, since hashing a class may run its metaclass's code.
        self._accessibles: dict[int, GenericAccessibleObject] = {}
        for each in cluster.accessible_objects_under_test:
            if isinstance(each, GenericConstructor) and each.owner:
                self._accessibles[id(each.owner.raw_type)] = each
            elif isinstance(each, GenericFunction | GenericMethod):
                self._accessibles[id(each.callable)] = each

    def file(self) -> str:
        path = self.namespace.get("__file__")
        if not isinstance(path, str) or not path.endswith(".py"):
            raise UsageError(f"{self.name} has no Python source.")
        return os.path.abspath(path)

    def accessible(self, callee: object) -> GenericAccessibleObject | None:
        """Pynguin's own entry for it, with which it can give the call other arguments."""
        return self._accessibles.get(id(callee))

    def result_of(self, callee: object) -> type | None:
        if issubclass(type(callee), type):
            return None if any(callee is each for each in LITERAL_TYPES) else cast("type", callee)
        accessible = self.accessible(callee)
        result = accessible.generated_type() if accessible else None
        kind = result.type.raw_type if isinstance(result, Instance) else None
        return kind if isinstance(kind, type) else None

    def may_call(self, function: str) -> bool:
        """For one of the engine's qualified names. A nested function is as its outermost one."""
        first, *rest = function.split(".")
        found = self.namespace.get(first, UNKNOWN)
        name = first
        while rest and issubclass(type(found), type):
            name = rest.pop(0)
            found = member(found, name)
        return self.may_use(name, found)

    def may_use(self, name: str, found: object) -> bool:
        """By --element-visibility, --ignore-methods, --ignore-modules and Pynguin's own list.

        An object that is UNKNOWN is judged by its name alone.
        """
        if type(found) in (classmethod, staticmethod):
            found = member(found, "__func__")
        is_class = issubclass(type(found), type)
        if is_class or type(found) is FunctionType:
            home = found.__module__
            if home in config.configuration.ignore_modules:
                return False
            if not is_class and home == self.name and _is_blacklisted(found):
                return False
        elif name in self._ignored:
            return False
        return is_class or is_name_visible_under_configured_element_visibility(name)
