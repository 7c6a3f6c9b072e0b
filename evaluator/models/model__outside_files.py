"""Files and folders, below a current folder and a home folder that a seed makes anew.

Whether a path exists, what it is and what it holds are inputs from when the code first looks.
"""

import os
import re
from typing import Any

from _evaluator import (
    arrange,
    error,
    is_known,
    likely,
    outside,
    plain,
    put_attribute,
    regrettably,
    traced_as,
    trusted,
    unknown,
    untraced,
)
from _outside.replies import if_allowed

# Where the two folders are is only known once they are made, so these are guesses.
_HERE, _HOME = "/tmp/~here", "/tmp/~home"
_NAME = re.compile(r"(?!\.\.?\Z|~)[ -.0-~]{1,100}")

_nodes: dict[str, Any] = {}


class _Node:
    def __init__(self, key: str, parent: Any, exists: Any, is_folder: Any) -> None:
        self.key, self.parent, self.exists, self.is_folder = key, parent, exists, is_folder
        self.text: Any = ""
        self.children: dict[str, Any] = {}
        self.names: Any = None  # Once it is listed, no other child exists.
        self.spelling: Any = None
        self.reads = 0


def _failure(name: str, number: int) -> Any:
    failed = error(name)
    put_attribute(failed, "errno", number)
    return failed


def _missing(node: Any) -> Any:
    above = node.parent
    while above is not None and not plain(above.exists):
        above = above.parent
    if above is not None and not plain(above.is_folder):
        return _failure("NotADirectoryError", 20)
    return _failure("FileNotFoundError", 2)


def _root(key: str) -> Any:
    if key not in _nodes:
        _nodes[key] = _Node(key, None, True, True)
    return _nodes[key]


def _new_child(parent: Any, name: str, exists: Any, usually_folder: bool) -> Any:
    key = name if parent.key == "." else parent.key.rstrip("/") + "/" + name
    is_folder = outside("is folder " + key, usually_folder) if plain(exists) else False
    node = parent.children[name] = _Node(key, parent, exists, is_folder)
    if plain(is_folder):
        arrange("path", "folder", key, "", None)
    elif plain(exists):
        node.text = outside("text " + key, "")
        arrange("path", "file", key, "", node.text)
    else:
        arrange("path", "file", key, "", None)
    return node


def _child(parent: Any, name: str, usually_exists: bool, usually_folder: bool) -> Any:
    if name in parent.children:
        return parent.children[name]
    if not plain(parent.exists):
        exists = parent.exists
    elif not plain(parent.is_folder):
        exists = parent.is_folder
    elif plain(parent.names) is not None:
        exists = name in parent.names
    else:
        exists = outside(f"exists {parent.key}/{name}", usually_exists)
    return _new_child(parent, name, exists, usually_folder)


def settled(text: Any) -> Any:
    """A path below one of the two folders is sure, as long as only these models look at it."""
    is_ours = is_known(text) and isinstance(untraced(text), str)
    return trusted(text) if is_ours and untraced(text).startswith((_HERE, _HOME)) else text


def shown(text: Any) -> Any:
    return likely(text) if untraced(text).startswith((_HERE, _HOME)) else text


def find(path: Any, usually_exists: bool = False, usually_folder: bool = False) -> Any:
    """None if a seed cannot arrange that path."""
    if not is_known(path):
        return None
    # A descriptor's number, or bytes.
    if isinstance(untraced(path), (int, bytes)) and not isinstance(path, str):
        return None
    text = settled(os.fspath(path))
    if not is_known(text):
        return None
    if regrettably(text == ""):
        return _Node("", None, False, False)
    bare = plain(text)
    node = _root("~/" if bare.startswith(_HOME) else ".")
    if bare.startswith((_HERE, _HOME)):
        bare = bare[len(_HERE) :]
        if bare[:1] not in ("", "/"):
            return None
    elif regrettably(text.startswith("/")):
        return None
    names = [name for name in bare.split("/") if name not in ("", ".")]
    if not all([_NAME.fullmatch(name) for name in names]):
        return None
    # Asked this way, an argument that names no file can be told to.
    if regrettably(text == ".") or not names:
        arrange("path", "folder", node.key, "", None)
    for name in names[:-1]:
        node = _child(node, name, True, True)
    if names:
        node = _child(node, names[-1], usually_exists, usually_folder)
    is_folder_or_will_be = plain(node.is_folder) or (usually_folder and not plain(node.exists))
    if bare.endswith(("/", "/.")) and not is_folder_or_will_be:
        return None
    # Two arguments that name one file can be told to differ.
    if plain(node.spelling) is None or not regrettably(text == node.spelling):
        node.spelling = text
    return node


def exists(path: Any) -> Any:
    node = find(path)
    return unknown(path) if node is None else node.exists


def is_file(path: Any) -> Any:
    node = find(path)
    return unknown(path) if node is None else node.exists and not node.is_folder


def is_folder(s: Any) -> Any:
    node = find(s, False, True)
    return unknown(s) if node is None else node.exists and node.is_folder


def file_to_read(node: Any) -> Any:
    if not node.exists:
        raise _missing(node)
    if node.is_folder:
        raise _failure("IsADirectoryError", 21)
    node.reads += 1
    return node.text


def compose(node: Any, text: str) -> None:
    """Says what the file has held all along. Nothing must have looked at that yet."""
    node.text = text
    node.reads += 1
    arrange("path", "file", node.key, "", text)


def _create(node: Any, as_folder: bool) -> None:
    above = node.parent
    if above is None or not above.exists or not above.is_folder:
        raise _missing(node)
    node.exists, node.is_folder, node.text, node.names = True, as_folder, "", []


def file_to_write(node: Any, action: str) -> Any:
    """What it holds once it is open."""
    if not node.exists:
        _create(node, False)
    elif action == "x":
        raise _failure("FileExistsError", 17)
    kept = file_to_read(node)
    return kept if action == "a" else ""


def size(filename: Any) -> Any:
    node = find(filename, True)
    if node is None or node.is_folder:
        return unknown(filename)
    text = file_to_read(node)
    return len(text) if plain(text).isascii() else len(text.encode())


def _names_in(node: Any) -> Any:
    if not node.exists:
        raise _missing(node)
    if not node.is_folder:
        raise _failure("NotADirectoryError", 20)
    if plain(node.names) is None:
        given, names = outside("names " + node.key, [], [""]), []
        for index in range(plain(len(given))):
            name = untraced(given[index])
            while not _NAME.fullmatch(name) or (name in node.children):
                name = "a" + name if _NAME.fullmatch("a" + name) else f"a{len(node.children)}"
            _new_child(node, name, True, False)
            names.append(traced_as(name, given[index]))
        node.names = traced_as(names, given)
    listed = untraced(node.names)
    present = [name for name, child in node.children.items() if plain(child.exists)]
    if not all([name in present for name in listed]):
        return present
    return node.names + [name for name in present if name not in listed]


def listing(path: Any = ".") -> Any:
    node = find(path, True, True)
    if node is None:
        return unknown(path)
    names = _names_in(node)
    return likely(names) if plain(len(names)) > 1 else names  # Their order is the system's.


def names_like(folder: Any, pattern: Any) -> Any:
    """For a pattern with one star. Hidden names are among them."""
    start, star, end = plain(pattern).partition("*")
    node = find(folder, True, True)
    if node is None or not star or set(start + end) & set("*?[/"):
        return unknown(folder, pattern)
    if not node.exists:
        return []
    if not node.is_folder:
        return unknown(folder)
    found = []
    for name in listing(folder):
        if name.startswith(start) and name.endswith(end) and plain(len(name)) >= len(start + end):
            found.append(name)
    return found


def matching(pathname: Any) -> Any:
    folder, pattern = os.path.split(settled(pathname))
    if set(plain(folder)) & set("*?["):
        return unknown(pathname)
    found = []
    for name in names_like(folder or ".", pattern):
        if plain(pattern).startswith(".") or not name.startswith("."):
            found.append(shown(os.path.join(folder, name)))
    return found


def names_below(folder: Any, pattern: Any) -> Any:
    """The same at any depth, as paths from the folder."""
    found = names_like(folder, pattern)
    node = find(folder, True, True)
    if node is not None and plain(node.is_folder):
        for name, child in list(node.children.items()):
            if plain(child.is_folder) and plain(child.exists):
                inner = names_below(os.path.join(folder, name), pattern)
                found += [likely(name + "/" + each) for each in inner]
    return found


def walk(top: Any) -> Any:
    node = find(top, True, True)
    if node is None:
        yield from unknown(top)
    elif node.exists and node.is_folder:
        folders, files = [], []
        for name in listing(top):
            (folders if node.children[plain(name)].is_folder else files).append(name)
        yield os.fspath(top), folders, files
        for name in folders:
            yield from walk(os.path.join(top, name))


def make_folder(path: Any, mode: Any = 0o777) -> None:
    node = find(path, False, True)
    if node is None or plain(mode) & 0o700 != 0o700:
        unknown(path)
    elif node.exists:
        raise _failure("FileExistsError", 17)
    else:
        _create(node, True)


def _make_above(node: Any) -> None:
    if node.parent is not None and not node.parent.exists:
        _make_above(node.parent)
        _create(node.parent, True)


def make_folders(name: Any, mode: Any = 0o777, exist_ok: Any = False) -> None:
    node = find(name, False, True)
    if node is None:
        unknown(name)
    elif not (node.exists and exist_ok and node.is_folder):
        _make_above(node)
        make_folder(name, mode)


def remove(path: Any) -> None:
    node = find(path, True)
    if node is None or node.is_folder:
        unknown(path)
    else:
        file_to_read(node)
        node.exists = False


def move(src: Any, dst: Any) -> None:
    old, new = find(src, True), find(dst)
    if old is not None and new is not None and new.key == "":
        raise _missing(new)
    if old is None or new is None or old is new or old.is_folder or new.is_folder:
        unknown(src, dst)
    elif not old.exists and (new.parent is None or not plain(new.parent.is_folder)):
        unknown(src, dst)  # The system chooses which to complain of.
    else:
        text = file_to_read(old)
        file_to_write(new, "w")
        new.text, old.exists = text, False


def copy(src: Any, dst: Any) -> Any:
    old, new = find(src, True), find(dst)
    if old is None or new is None or old is new or plain(new.is_folder):
        return unknown(src, dst)
    text = file_to_read(old)
    file_to_write(new, "w")
    new.text = text
    return dst


def current_folder() -> Any:
    arrange("path", "folder", ".", "", None)
    return likely(_HERE)


def absolute(path: Any) -> Any:
    text = settled(os.fspath(path))
    whole = text if regrettably(text.startswith("/")) else trusted(current_folder()) + "/" + text
    if ".." in plain(text) and plain(whole).startswith((_HERE, _HOME)):
        return unknown(text)
    return shown(os.path.normpath(whole))


def real(filename: Any) -> Any:
    whole = absolute(filename)
    return (
        whole if is_known(whole) and untraced(whole).startswith((_HERE, _HOME)) else unknown(whole)
    )


def expand_user(path: Any) -> Any:
    text = settled(os.fspath(path))
    if not isinstance(untraced(text), str):
        return unknown(text)
    if not text.startswith("~"):
        return shown(text)
    if plain(text)[1:2] not in ("", "/"):
        return unknown(text)
    arrange("path", "folder", "~/", "", None)
    return likely(_HOME + text[1:])


list_if_allowed, make_if_allowed = if_allowed(listing), if_allowed(make_folders)
remove_if_allowed = if_allowed(remove)
