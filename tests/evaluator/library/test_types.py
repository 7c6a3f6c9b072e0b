"""has_attribute(), bases(), is_subtype() and constant() against the real classes and modules."""

import builtins
import collections.abc
import importlib
import io
import numbers
import re
import string
import struct
import sys

import pytest

from .wire import UNKNOWN, decode, exact, resolve

INSTANCES = {
    **{
        type(value).__name__: value
        for value in (
            *(object(), None, True, 1, 1.0, "", b"", bytearray(), [], (), set(), frozenset(), {}),
            *(range(1), slice(1), {}.keys(), {}.values(), {}.items()),
        )
    },
    "re.Pattern": re.compile(""),
    "re.Match": re.match("", ""),
    "io.StringIO": io.StringIO(),
    "io.BytesIO": io.BytesIO(),
    "struct.Struct": struct.Struct(""),
}

MODULES = "argparse binascii calendar collections collections.abc configparser copy csv "
MODULES += "dataclasses decimal enum fractions io ipaddress json numbers os pickle queue re shutil "
MODULES += "socket statistics struct subprocess urllib.error zipfile zlib"


def members(module):
    return [f"{module}.{name}" for name in dir(importlib.import_module(module))]


@pytest.mark.parametrize("kind", INSTANCES)
def test_attributes(library, kind):
    names = sorted({name for value in INSTANCES.values() for name in dir(value)} | {"__", "len"})
    answers = library.ask(f"has {kind} {name}" for name in names)
    said = {name: next(words) for name, words in zip(names, answers, strict=True)}
    sure = {name: answer for name, answer in said.items() if answer != UNKNOWN}
    assert sure == {name: str(hasattr(INSTANCES[kind], name)) for name in sure}
    assert len(said) - len(sure) <= 4


def test_attributes_of_other_types_are_not_known(library):
    assert next(library.ask(["has zip real"])[0]) == UNKNOWN


@pytest.fixture(scope="module")
def classes(library):
    """The direct bases of each class that the library knows."""
    names = {*dir(builtins), *INSTANCES, *(name for m in MODULES.split() for name in members(m))}
    answers = map(list, library.ask(f"bases {name}" for name in names))
    return {name: said for name, said in zip(names, answers, strict=True) if said != [UNKNOWN]}


def test_the_usual_classes_are_known(classes):
    aliases = {"EnvironmentError", "IOError"}
    newer = {"BaseExceptionGroup", "ExceptionGroup", "PythonFinalizationError"}
    exceptions = {name for name in dir(builtins) if name.endswith(("Error", "Warning", "Group"))}
    assert {name for name in exceptions - aliases - newer if name[0] != "_"} <= set(classes)
    assert set(INSTANCES) <= set(classes)
    assert {f"numbers.{name}" for name in numbers.__all__} <= set(classes)
    assert {base for bases in classes.values() for base in bases} <= set(classes)


def test_subtypes(library, classes):
    # An abstract class is hashable though its subclasses are not, and a slice is from Python 3.12.
    def comparable(kind, base):
        abstract = kind == "object" or kind.startswith(("collections.abc.", "numbers.", "os."))
        return resolve(base) is not collections.abc.Hashable or not (abstract or kind == "slice")

    pairs = [(kind, base) for kind in classes for base in classes if comparable(kind, base)]
    answers = library.ask(f"subtype {kind} {base}" for kind, base in pairs)
    wrong = [
        (kind, base)
        for (kind, base), words in zip(pairs, answers, strict=True)
        if next(words) != str(issubclass(resolve(kind), resolve(base)))
    ]
    assert wrong == []


def test_constants(library):
    modules = "codecs csv datetime decimal errno io keyword logging math os os.path re string"
    modules += " sys zlib"
    names = [name for module in modules.split() for name in members(module)]
    names += [f"sys.float_info.{name}" for name in dir(sys.float_info)]
    answers = map(list, library.ask(f"constant {name}" for name in names))
    known = {name: said for name, said in zip(names, answers, strict=True) if said != [UNKNOWN]}
    assert {name: decode(iter(said)) for name, said in known.items()} == {
        name: exact(resolve(name)) for name in known
    }
    texts = {f"string.{name}" for name in string.__all__ if isinstance(getattr(string, name), str)}
    assert texts | {"math.pi", "sys.maxsize", "os.sep", "errno.ENOENT", "re.I"} <= set(known)
