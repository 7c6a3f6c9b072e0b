"""Which of the user's files and values the code under test must not see, nor a test hold."""

import ast
import contextlib
import fnmatch
import functools
import glob
import json
import os
import stat
import subprocess
import sys
import urllib.parse
from collections.abc import Iterable, Iterator
from pathlib import Path

from branchseed import _native
from branchseed.explore import limits, made_up
from branchseed.explore.places import Places, own_home, within
from branchseed.explore.sandbox.protocol import View

_SECRET_FILES = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pgpass", ".pypirc", ".secret*"),
    *("*.key", "*.p12", "*.pem", "*.pfx", "id_rsa", "id_ecdsa", "id_ed25519"),
    *("credentials", "credentials.*", "secret", "secret.*", "secrets", "secrets.*", "*.token"),
)
_METADATA = ("*.egg-info", "*.dist-info")
_CODE = ("*.py", "*.pyc", "*.pyi", "*.so", "*.so.*", "__pycache__", *_METADATA)


class Privacy:
    """A file is private if git ignores it, or if it is not committed and looks like a secret's."""

    def __init__(self, path: tuple[str, ...], source: str = "") -> None:
        self._places = Places(path)
        self._path = path
        self._homes = _homes()
        starts = [*path[:1], *([source] if os.path.isdir(source) else [])]
        self._projects = [os.path.realpath(each) for each in starts]
        self._tracked: set[str] = set()
        self._ignored: list[str] = []
        self._secret_files: list[str] = []
        for folder in dict.fromkeys(self._projects):
            if self._places.kind(folder) != "library":
                self._survey(folder)
        self._withheld = {v for name, v in os.environ.items() if _native.is_secret(name, v)}
        self._revealed: set[str] = set()
        self.is_private = functools.cache(self._is_private)

    def view(self, *, with_data: bool) -> View:
        """`with_data` shows what is ignored or in the home folder, unless it is a secret's."""
        shown = [*self._projects, *self._needed()]
        for home in self._homes:
            if with_data or within(home, shown):
                shown += glob.glob(f"{glob.escape(home)}/*")
        hidden = [*self._homes, *self._secret_files, *([] if with_data else self._ignored)]
        shown = [each for each in shown if not any(within(home, [each]) for home in self._homes)]
        hidden = [each for each in hidden if each in self._homes or not _is_code(each)]
        seen = {os.path.realpath(each) for each in shown} | self._revealed
        unseen = {os.path.realpath(each) for each in hidden} - self._revealed
        unseen -= {each for each in seen if os.path.isdir(each)}
        return View(tuple(sorted(seen - unseen)), tuple(sorted(unseen)))

    def stand_in(self, path: str) -> str | bool:
        """For an existing file: a copy if it comes with the code, else made-up text or nothing."""
        if self.is_private(path):
            text = _text(path)
            return False if text is None else made_up.file_like(text)
        real = os.path.realpath(path)
        return real in self._tracked or self._places.kind(real) == "library"

    def is_published(self, path: str) -> bool:
        """Whether it is committed or a library's. Without git, any is but a secret's."""
        real = os.path.realpath(path)
        if self._tracked and self._places.kind(real) != "library":
            return real in self._tracked
        return not within(real, self._ignored) and not _matches(real, _SECRET_FILES)

    def reveal(self, path: str) -> None:
        self._revealed.add(os.path.realpath(path))
        self.is_private.cache_clear()

    def holds_secrets(self, path: str) -> bool:
        """By its name, or by its text if it exists."""
        text = _text(path) or ""
        pairs = [("", text), *made_up.settings(text)]
        return _matches(path, _SECRET_FILES) or any(_native.is_secret(*pair) for pair in pairs)

    def secrets_in_code(self, files: Iterable[str]) -> dict[str, frozenset[str]]:
        """The secrets in those that git ignores, such as local settings. They are withheld too."""
        found = {}
        for file in files:
            if within(os.path.realpath(file), self._ignored):
                found[file] = frozenset(_secret_literals(file))
                self._withheld |= found[file]
        return found

    def leaks(self, source: str) -> bool:
        return any(
            len(secret) >= limits.SECRET_LENGTH
            and (secret in source or repr(secret)[1:-1] in source)
            for secret in self._withheld
        )

    def _is_private(self, path: str) -> bool:
        """For a path that exists. Data in a system's folder is private only by its mode."""
        real = os.path.realpath(path)
        kind = self._places.kind(real)
        if kind == "library" or real in self._tracked or real in self._revealed:
            return False
        if _matches(os.path.dirname(real), _METADATA):  # As an editable install leaves it.
            return False
        if _is_code(real):  # Settings may be Python that the program reads by itself.
            return within(real, self._ignored) and self.holds_secrets(real)
        if kind == "system":
            return within(real, ["/etc"]) and not os.stat(real).st_mode & stat.S_IROTH
        if within(real, self._ignored + self._secret_files):
            return True
        if not os.path.isfile(real):
            return False
        is_near = kind == "project" or within(real, self._projects)
        return not is_near or self.holds_secrets(real)

    def _survey(self, folder: str) -> None:
        top = "".join(_git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n")
        # A home under version control, or a scratch folder that some checkout ignores, is no guide.
        if top and top not in self._homes and not _git(folder, "check-ignore", "."):
            self._projects.append(top)

            def listed(*options: str) -> list[str]:
                names = _git(top, "ls-files", "-z", *options)
                return [os.path.normpath(os.path.join(top, name)) for name in names]

            self._tracked.update(listed())
            ignored = listed("--others", "--ignored", "--exclude-standard", "--directory")
            self._ignored += (each for each in ignored if self._places.kind(each) != "library")
            self._secret_files.append(f"{top}/.git/config")
            folder = top
        near = [*map(str, Path(folder).parents), folder, *glob.glob(f"{glob.escape(folder)}/*/")]
        for parent in near:
            with contextlib.suppress(OSError):
                entries = (os.path.join(parent, name) for name in os.listdir(parent))
                self._secret_files += (
                    each
                    for each in entries
                    if _matches(each, _SECRET_FILES) and each not in self._tracked
                    if os.path.isfile(each)
                )

    def _needed(self) -> Iterator[str]:
        """What Python imports from, wherever that lies."""
        yield from (sys.prefix, sys.base_prefix, *self._places.libraries, *self._places.project)
        yield from filter(os.path.isfile, self._path)
        yield from filter(os.path.isdir, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
        for folder in self._places.libraries:
            for record in Path(folder).glob("*.dist-info/direct_url.json"):
                with contextlib.suppress(OSError, ValueError, KeyError):
                    origin = json.loads(record.read_bytes())
                    if origin["dir_info"]["editable"]:
                        yield urllib.parse.unquote(urllib.parse.urlsplit(origin["url"]).path)


def _homes() -> list[str]:
    homes = os.path.expanduser("~"), own_home()
    return sorted({os.path.realpath(each) for each in homes if os.path.isdir(each)} - {"/"})


def _git(folder: str, *arguments: str) -> list[str]:
    command = ["git", "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    try:
        ran = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except FileNotFoundError:
        return []
    return [os.fsdecode(each) for each in ran.stdout.split(b"\0") if each]


def _matches(path: str, patterns: Iterable[str]) -> bool:
    name = os.path.basename(path).lower()
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def _is_code(path: str) -> bool:
    """Generated modules and packages are ignored by git, and still needed."""
    if _matches(path, _CODE) or "/__pycache__/" in path:
        return True
    return any(any(glob.iglob(pattern, root_dir=path)) for pattern in ("*.py", "*/__init__.py"))


def _text(path: str) -> str | None:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > limits.STAND_IN_BYTES:
            return None
        text = Path(path).read_text("utf-8-sig")
    except (OSError, UnicodeError):
        return None
    return None if "\0" in text else text


def _secret_literals(file: str) -> Iterator[str]:
    named: list[tuple[str, ast.AST]] = []
    for node in ast.walk(ast.parse(Path(file).read_bytes())):
        match node:
            case ast.Assign(targets=[name, *_], value=value) | ast.AnnAssign(name, _, value):
                named += [(ast.unparse(name), value)] if value else []
            case ast.keyword(arg=str(key), value=argument):
                named.append((key, argument))
            case ast.Dict(keys=keys, values=values):
                named += ((ast.unparse(k), v) for k, v in zip(keys, values, strict=True) if k)
            case ast.Constant():
                named.append(("", node))
    for label, literal in named:
        match literal:
            case ast.Constant(value=str(text)) if _native.is_secret(label, text):
                yield text
