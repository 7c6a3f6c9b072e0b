"""Tells the project's folders from those of libraries and of the system."""

import functools
import glob
import os
import pwd
import sys
import sysconfig
from collections.abc import Iterable

_SYSTEM = (
    "/bin",
    "/dev",
    "/etc",
    "/lib",
    "/lib64",
    "/nix",
    "/opt/homebrew",
    "/opt/local",
    "/proc",
    "/sbin",
    "/sys",
    "/usr",
)
_MACOS = ("/Library", "/System", "/private/etc")


def within(path: str, folders: Iterable[str]) -> bool:
    """Whether it is one of them, or below one."""
    return any(f"{path}/".startswith(folder.rstrip("/") + "/") for folder in folders)


class Places:
    """By an import path, whose first entry is the user's current folder."""

    def __init__(self, path: Iterable[str]) -> None:
        folders = [each for each in path if os.path.isdir(each)]
        libraries = [sysconfig.get_path("stdlib"), *filter(_has_packages, folders)]
        libraries.append(os.path.dirname(os.path.dirname(__file__)))
        self.libraries = _with_real(libraries)
        self.project = _with_real(each for each in folders if not within(each, self.libraries))
        self._system = _with_real((*_SYSTEM, *_MACOS, sys.prefix, sys.base_prefix))
        self.kind = functools.lru_cache(maxsize=4096)(self._kind)

    def _kind(self, path: str) -> str:
        """It is "library", "project", "system" or "other", by the nearest folder that holds it."""
        kinds = {"library": self.libraries, "project": self.project, "system": self._system}
        holders = (
            (len(folder), kind)
            for kind, folders in kinds.items()
            for folder in folders
            if within(path, [folder])
        )
        return max(holders, key=lambda holder: holder[0], default=(0, "other"))[1]


def own_home() -> str:
    """By the table of users, which code can ask whatever HOME says. The root if that has none."""
    try:
        return pwd.getpwuid(os.getuid()).pw_dir or "/"
    except KeyError:
        return "/"


def import_root(module: str, file: str) -> str:
    """The folder in which the module's outermost package lies."""
    for _ in range(module.count(".") + 1 + (os.path.basename(file) == "__init__.py")):
        file = os.path.dirname(file)
    return file


def _has_packages(folder: str) -> bool:
    named = os.path.basename(folder) in ("site-packages", "dist-packages")
    return named or any(glob.iglob("*.dist-info", root_dir=folder))


def _with_real(folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(x for each in folders for x in (each, os.path.realpath(each))))
