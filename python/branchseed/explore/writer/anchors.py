"""Paths near the code are spelt from its folder, so that they move with the checkout."""

import ast
import functools
import linecache
import os
import re
from dataclasses import dataclass, replace

from branchseed.explore.places import own_home, within
from branchseed.generation.scripts import Script

FOLDER = "_code_folder()"
_CURRENT = "os.path.abspath(sys.path[0])"
_HOME = "pwd.getpwuid(os.getuid()).pw_dir"
_ABSOLUTE = re.compile(r"""["'](/[^"'\s/]+/[^"'\s]+)["']""")


@dataclass(frozen=True)
class Anchor:
    root: str
    """The folder from which the project is imported."""
    sources: tuple[str, ...]
    current: str
    """The user's folder. Code that lies elsewhere finds it at the head of the import path."""

    def source(self, path: str) -> str:
        """An expression for a path that the import uses."""
        spelt = self.spelt(path)
        if spelt == path and not within(path, self._fixed):
            for start, maker in ((self.current, _CURRENT), (own_home(), _HOME)):
                for folder in (start, os.path.realpath(start)):
                    if folder != "/" and within(path, [folder]):
                        return f"{maker} + {path.removeprefix(folder)!r}"
        return repr(spelt)

    def spelt(self, path: str) -> str:
        """A path that the project's code spells out stays where it is."""
        for folder in (self.root, os.path.realpath(self.root)):
            holder = os.path.dirname(path.rstrip("/"))
            above = os.path.dirname(folder)
            is_near = within(path, [folder if above == "/" else above]) or within(folder, [holder])
            if is_near and not within(path, self._fixed):
                return os.path.relpath(path, folder) + "/" * path.endswith("/")
        return path

    def anchored(self, script: Script) -> Script:
        return replace(script, within=tuple(map(self._item, script.within)))

    def _item(self, item: str) -> str:
        if not item.startswith("_own_files("):
            return item
        tree = ast.parse(item)
        files = next(node for node in ast.walk(tree) if isinstance(node, ast.Dict))
        paths = [ast.literal_eval(key) for key in files.keys if key]
        near = [self.spelt(path) if self._is_above(path) else path for path in paths]
        files.keys = [ast.Constant(path) for path in near]
        return item if near == paths else ast.unparse(tree).replace("'/'", FOLDER, 1)

    def _is_above(self, path: str) -> bool:
        """Code may look upwards from its file. The system's folders are the same elsewhere."""
        holder = os.path.dirname(path.rstrip("/"))
        is_system = holder.count("/") <= 1 or holder.startswith("/usr/")
        return not is_system and within(self.root, [holder])

    @functools.cached_property
    def _fixed(self) -> list[str]:
        texts = ("".join(linecache.getlines(file)) for file in self.sources)
        return [os.path.normpath(path) for text in texts for path in _ABSOLUTE.findall(text)]
