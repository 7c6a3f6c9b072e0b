"""The values that a project's code, tests and docs give to a name, wherever they spell one out.

Their text is only scanned, so a default, a keyword, an entry, a comparison and a doc's example all
count alike, and a large project costs little.
"""

import ast
import collections
import contextlib
import os
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from branchseed import _native
from branchseed.explore import limits, made_up
from branchseed.explore.places import import_root, within
from branchseed.generation.scripts import singular

_LITERAL = r"""(?:'[^'\\\n]*'|"[^"\\\n]*"|-?\d+(?:\.\d+)?|True|False|\[[^][()\n]*\]|\{\})"""
_GIVEN = re.compile(
    r"""(?:\b(\w{3,})(?:["']\]?)? ?(?:(?:: [\w.\[\] |]+ )?=|==|!=)|["'](\w{3,})["']:"""
    r"""|\.(?:get|pop|setdefault)\(["'](\w{3,})["'],)"""
    rf""" ?({_LITERAL})(?=[,:)}}\n]| +#| (?:and|or|else) )"""
)
# A test must not be led to a real place.
_UNFIT = re.compile(r"^[/~]|\.\.|://|@|^.?$")
_CHOICES = frozenset(("category", "kind", "level", "method", "mode", "role", "state"))
_BESIDE = ("tests", "test", "docs", "doc", "examples", "README.md", "README.rst")
_DEFAULTS = re.compile(r"setting|config|default|constant|option")
_OWN, _NEAR, _FAR = 6, 3, 1


class Usage:
    """Of the files for a module, only those that `is_published` admits are read, and its own."""

    def __init__(
        self, module: str = "", file: str = "", is_published: Callable[[str], bool] = bool
    ) -> None:
        self._values: dict[str, list[object]] = {}
        self._given: dict[str, dict[str, int]] = {}
        """A value counts once for each file, and for more in a near one."""
        room = limits.USAGE_BYTES
        for weight, path in sorted(_files(module, file) if file else (), key=lambda e: -e[0]):
            with contextlib.suppress(OSError):
                size = os.path.getsize(path)
                if size <= room and (path == file or is_published(path)):
                    room -= size
                    for name, text in _pairs(Path(path).read_text("utf-8", "replace")):
                        counts = self._given.setdefault(name, {})
                        counts[text] = counts.get(text, 0) + weight

    def values(self, name: str) -> list[object]:
        """The commonest first. A word such as `path` or `name` means something else everywhere."""
        name = name.strip("_").lower()
        if name not in self._values:
            is_vague = "_" not in name and made_up.example(name) is not None
            least = _NEAR if name in _CHOICES else _FAR
            is_read = least > _FAR or not is_vague
            found = self._given.get(name, {}) if is_read else {}
            texts = sorted((e for e in found if found[e] >= least), key=lambda e: -found[e])
            values = (each for text in texts[: limits.ITEMS] for each in _parsed(text))
            self._values[name] = [e for e in values if not _native.is_secret(name, ascii(e))]
        return self._values[name]

    def kind(self, name: str) -> str:
        """The name of the type that nearly all of its values have, or nothing."""
        kinds = collections.Counter(type(each).__name__ for each in self.values(name))
        return next((e for e, count in kinds.items() if count >= 0.7 * kinds.total()), "")

    def examples(self, name: str) -> list[object]:
        """Its own values, and then the items of the lists that its plural has."""
        lists = (each for each in self.values(f"{name}s") if isinstance(each, list))
        items = [item for each in lists for item in each] * (singular(f"{name}s") == name)
        plain = (each for each in (*self.values(name), *items) if type(each) in (str, int, float))
        return [each for each in plain if not (isinstance(each, str) and _UNFIT.search(each))]


def _files(module: str, file: str) -> Iterator[tuple[int, str]]:
    root, package = import_root(module, file), module.partition(".")[0]
    # A library that is only installed has nothing to do with the current folder.
    is_checkout = within(root, [os.getcwd()]) and "site-packages" not in root
    starts = [os.path.join(root, package), *map(os.path.abspath, _BESIDE * is_checkout)]
    folder, stem = os.path.dirname(file), module.rpartition(".")[2].strip("_")
    yield _OWN, file
    for path in dict.fromkeys(path for start in starts for path in _texts(start)):
        name = os.path.basename(path)
        is_near = os.path.dirname(path) == folder or stem in name or _DEFAULTS.search(name)
        yield from [(_NEAR if is_near else _FAR, path)] * (path != file)


def _texts(start: str) -> Iterator[str]:
    yield from [start] * os.path.isfile(start)
    for folder, folders, names in os.walk(start):
        folders[:] = sorted(each for each in folders if each[0] not in "._")
        kept = (each for each in sorted(names) if each.endswith((".py", ".md", ".rst")))
        yield from (os.path.join(folder, each) for each in kept)


def _pairs(text: str) -> list[tuple[str, str]]:
    """None for a file of written tests, whose values are made up."""
    if "branchseed" in text.partition("\n")[0]:
        return []
    found = ((("".join(names)).strip("_").lower(), e) for *names, e in _GIVEN.findall(text))
    return list(dict.fromkeys((name, each.replace('"', "'")) for name, each in found))


def _parsed(text: str) -> list[object]:
    with warnings.catch_warnings(), contextlib.suppress(SyntaxError, ValueError, TypeError):
        warnings.simplefilter("ignore")
        return [ast.literal_eval(text)]
    return []
