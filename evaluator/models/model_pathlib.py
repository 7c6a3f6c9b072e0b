"""pathlib's POSIX paths, each as one text. What touches files goes through `os` and `open`."""

import io
import os
from typing import Any

from _evaluator import (
    can_arrange,
    is_a,
    is_known,
    lacks,
    plain,
    put_attribute,
    regrettably,
    sealed,
    sort_of,
    traced_as,
    unknown,
    untraced,
)
from _outside.files import listing, make_folders, names_below, names_like, settled, shown
from _outside.replies import fact
from _outside.streams import open_if_allowed


def _text_of(part: Any) -> Any:
    if is_known(part) and isinstance(untraced(part), PurePath):
        return part._model_text
    text = settled(os.fspath(part))
    if sort_of(text) == "bytes":
        raise TypeError("a path must be text")
    return text


def _names(text: Any) -> list[str]:
    return [name for name in plain(text).split("/") if name not in ("", ".")]


def _root(text: Any) -> str:
    slashes = len(plain(text)) - len(plain(text).lstrip("/"))
    return "/" * (slashes if slashes < 3 else 1)


def _made(kind: Any, text: Any) -> Any:
    if not is_known(text):
        return unknown(text)
    made = object.__new__(kind)
    # A class of the project's own is made in another way by each version.
    if sort_of(made) == "<instance>":
        unknown()
    put_attribute(made, "_model_text", traced_as(_root(text) + "/".join(_names(text)) or ".", text))
    return made


def _joined(parts: Any) -> Any:
    texts = [_text_of(part) for part in plain(parts)]
    return texts[0] if len(texts) == 1 else os.path.join(*texts) if texts else ""


@lacks(
    "__bytes__ __hash__ __reduce__ __repr__ __ge__ __gt__ __le__ __lt__ as_uri full_match",
    "is_reserved match parser with_segments",
)
class PurePath:
    _model_source = True
    drive = ""

    def __new__(cls, *parts: Any) -> Any:
        return _made(PurePosixPath if cls is PurePath else cls, _joined(parts))

    def __str__(self) -> Any:
        return shown(self._model_text)

    __fspath__ = as_posix = __str__

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, PurePath):
            return NotImplemented
        return str(self) == str(other)

    def _model_with(self, text: Any) -> Any:
        return _made(type(plain(self)), text)

    def joinpath(self, *parts: Any) -> Any:
        own = () if plain(self._model_text) == "." else (self,)
        return self._model_with(_joined((*own, *parts)))

    def __truediv__(self, other: Any) -> Any:
        if not isinstance(other, (str, os.PathLike)):
            return NotImplemented
        return self.joinpath(other)

    def __rtruediv__(self, other: Any) -> Any:
        if not isinstance(other, (str, os.PathLike)):
            return NotImplemented
        return self._model_with(_joined((other, self)))

    def is_absolute(self) -> Any:
        return self._model_text.startswith("/")

    @property
    def root(self) -> Any:
        return _root(self._model_text)

    anchor = root

    @property
    def name(self) -> Any:
        text = self._model_text
        name = os.path.basename(text)
        if untraced(shown(text)).count("/") == 2:
            name = os.path.basename(shown(text))
        return traced_as("", name) if plain(text) == "." else name

    def _model_split(self) -> Any:
        name = self.name
        if plain(name).endswith(".") or plain(name).startswith(".."):
            unknown()  # Python 3.14 takes these apart in another way.
        return os.path.splitext(name)

    stem = property(lambda self: self._model_split()[0])
    suffix = property(lambda self: self._model_split()[1])

    @property
    def suffixes(self) -> Any:
        self._model_split()
        return ["." + part for part in self.name.lstrip(".").split(".")[1:]]

    @property
    def parts(self) -> Any:
        text = shown(self._model_text)
        if _root(text) or not _names(text):
            return (*[_root(text)][: len(_root(text))], *_names(text))
        return tuple(text.split("/"))

    @property
    def parent(self) -> Any:
        text = self._model_text
        above = os.path.dirname(shown(text) if plain(text).count("/") == 2 else text)
        return self._model_with(above)

    @property
    def parents(self) -> Any:
        return _Parents(self)

    def with_name(self, name: Any) -> Any:
        if not isinstance(name, str) or plain(name) == "." or "/" in plain(name):
            return unknown(name)
        if not self.name or not name:
            raise ValueError("there is no name")
        return self._model_with(os.path.join(os.path.dirname(self._model_text), name))

    def with_stem(self, stem: Any) -> Any:
        if not isinstance(stem, str) or not stem:
            return unknown(stem)
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: Any) -> Any:
        if not isinstance(suffix, str) or plain(suffix) == "." or "/" in plain(suffix):
            return unknown(suffix)
        if suffix and not suffix.startswith("."):
            raise ValueError("not a suffix")
        return self.with_name(self.stem + suffix)

    def is_relative_to(self, other: Any, /) -> Any:
        text, base = self._model_text, PurePosixPath(other)._model_text
        if plain(base) == ".":
            return not text.startswith("/")
        if _root(text) != _root(base) and _root(text) and _root(base):
            return False
        return (shown(text) + "/").startswith(base if plain(base).endswith("/") else base + "/")

    def relative_to(self, other: Any, /) -> Any:
        if not self.is_relative_to(other):
            raise ValueError("it is not below that path")
        base = plain(PurePosixPath(other)._model_text)
        return self._model_with(self._model_text[0 if base == "." else len(base) :].lstrip("/"))


@lacks("__contains__ __hash__ __repr__ __reversed__ count index")
class _Parents:
    def __init__(self, path: Any) -> None:
        self._model_all = []
        for _ in _names(shown(path._model_text)):
            path = path.parent
            self._model_all.append(path)

    def __len__(self) -> int:
        return len(self._model_all)

    def __iter__(self) -> Any:
        return iter(self._model_all)

    def __getitem__(self, index: Any) -> Any:
        return self._model_all[index] if is_a(index, int) else unknown(index)


@sealed()
class PurePosixPath(PurePath):
    pass


@lacks(
    "chmod copy copy_into from_uri group hardlink_to info is_block_device is_char_device is_fifo",
    "is_junction is_mount is_socket lchmod link_to lstat move move_into owner readlink rmdir",
    "samefile symlink_to walk",
)
class Path(PurePath):
    def __new__(cls, *parts: Any) -> Any:
        return _made(PosixPath if cls is Path else cls, _joined(parts))

    @classmethod
    def cwd(cls) -> Any:
        return cls(os.getcwd())

    @classmethod
    def home(cls) -> Any:
        return cls(os.path.expanduser("~"))

    def expanduser(self) -> Any:
        return self._model_with(settled(os.path.expanduser(self)))

    def absolute(self) -> Any:
        return self if regrettably(self.is_absolute()) else Path.cwd() / self

    def resolve(self) -> Any:
        return self._model_with(settled(os.path.realpath(self)))

    def exists(self) -> Any:
        return os.path.exists(self)

    def is_file(self) -> Any:
        return os.path.isfile(self)

    def is_dir(self) -> Any:
        return os.path.isdir(self)

    def is_symlink(self) -> Any:
        return fact("pathlib.Path.is_symlink", False) if can_arrange() else unknown(self)

    def stat(self) -> Any:
        return _Status(os.path.getsize(self))

    def open(self, *options: Any, **named: Any) -> Any:
        return io.open(self, *options, **named)

    def read_text(self, encoding: Any = None, errors: Any = None) -> Any:
        if not can_arrange():
            return unknown(self)
        opened = open_if_allowed("pathlib.Path.read_text", self, encoding=encoding, errors=errors)
        return opened.read()

    def read_bytes(self) -> Any:
        return io.open(self, "rb").read()

    def write_text(self, data: Any, encoding: Any = None, errors: Any = None) -> Any:
        if not isinstance(data, str):
            raise TypeError("the data must be a str")
        with io.open(self, "w", -1, encoding, errors) as file:
            return file.write(data)

    def write_bytes(self, data: Any) -> Any:
        data = b"" + data
        with io.open(self, "wb") as file:
            return file.write(data)

    def touch(self) -> None:
        if not self.exists():
            self.write_text("")

    def mkdir(self, mode: Any = 0o777, parents: Any = False, exist_ok: Any = False) -> None:
        if parents:
            make_folders(self, mode, exist_ok) if can_arrange() else unknown(self)
        elif not (exist_ok and self.is_dir()):
            os.mkdir(self, mode)

    def unlink(self, missing_ok: Any = False) -> None:
        try:
            os.unlink(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rename(self, target: Any) -> Any:
        os.rename(self, target)
        return self._model_with(_text_of(target))

    replace = rename

    def iterdir(self) -> Any:
        names = []
        try:
            names = listing(self) if can_arrange() else unknown(self)
        except OSError:
            unknown()  # Before Python 3.13, it raises only once it is iterated over.
            raise
        return map(self.joinpath, names)

    def glob(self, pattern: Any) -> Any:
        return map(self.joinpath, names_like(self, pattern)) if can_arrange() else unknown(self)

    def rglob(self, pattern: Any) -> Any:
        return map(self.joinpath, names_below(self, pattern)) if can_arrange() else unknown(self)


@sealed()
class PosixPath(Path, PurePosixPath):
    pass


class _Status:
    def __init__(self, size: Any) -> None:
        self.st_size = size

    def __getattr__(self, _name: str) -> Any:
        return unknown()

    __getitem__ = __getattr__
