"""Open files."""

import os
from typing import Any

from _evaluator import in_part, is_known, likely, plain, sort_of, unknown, unsaid, untraced
from _outside.files import file_to_read, file_to_write, find
from _outside.replies import if_allowed

_OTHER_LINE_ENDS = "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"


def lines_of(data: Any) -> Any:
    bare = untraced(data)
    ends = _OTHER_LINE_ENDS if isinstance(bare, str) else b"\r"
    if set(bare) & set(ends):
        return unknown(data)
    return data.splitlines(True)


class _Open:
    closed = False

    def _model_check(self) -> None:
        if self.closed:
            raise ValueError("the file is closed")

    def close(self) -> None:
        self.closed = True

    def __enter__(self) -> Any:
        self._model_check()
        return self

    def __exit__(self, *_exception: Any) -> None:
        self.close()


@in_part
class _Reader(_Open):
    """It holds the rest as one text, until that is first read by lines."""

    def __init__(self, data: Any, node: Any = None) -> None:
        self._model_node, self._model_whole = node, data
        self._model_rest, self._model_empty, self._model_lines = data, untraced(data)[:0], None

    def _model_fresh(self) -> Any:
        """Its file, if nothing has been seen of what that holds. The caller takes it all."""
        node, self._model_node = self._model_node, None
        if node is None or node.reads != 1 or self.closed:
            return None
        self._model_rest = self._model_whole = unsaid()
        return node

    def __iter__(self) -> Any:
        self._model_check()
        self._model_node = None
        if self._model_lines is None:
            self._model_lines = iter(lines_of(self._model_rest))
        return self._model_lines

    def __next__(self) -> Any:
        return next(self.__iter__())

    def seek(self, offset: Any, /) -> Any:
        self._model_check()
        self._model_rest = self._model_whole if plain(offset) == 0 else unknown(offset)
        # An iterator that the code still holds would start again too.
        if self._model_lines is not None:
            self._model_lines = None
            unknown()
        return offset

    def readline(self) -> Any:
        return next(self.__iter__(), self._model_empty)

    def readlines(self) -> Any:
        self._model_check()
        return lines_of(self.read())

    def read(self, size: Any = -1, /) -> Any:
        self._model_check()
        rest, self._model_node = self._model_rest, None
        if self._model_lines is not None:
            rest, self._model_lines = self._model_empty.join(self._model_lines), None
        if plain(size) is None or size < 0:
            self._model_rest = self._model_empty
            return rest
        self._model_rest = rest[size:]
        return rest[:size]


@in_part
class _Writer(_Open):
    """Until it is closed, what the file holds depends on the buffer."""

    def __init__(self, node: Any, text: Any, sort: str, is_utf8: bool) -> None:
        self._model_node, self._model_text = node, text
        self._model_sort, self._model_is_utf8 = sort, is_utf8
        node.text = likely(text)

    def write(self, data: Any, /) -> Any:
        self._model_check()
        if not isinstance(data, str if self._model_sort == "str" else (bytes, bytearray)):
            raise TypeError("the data is of the wrong type")
        if not plain(data).isascii() and not (self._model_is_utf8 and self._model_sort == "str"):
            unknown()
        self._model_text += data if self._model_sort == "str" else data.decode("latin-1")
        return len(data)

    def writelines(self, lines: Any, /) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._model_check()

    def close(self) -> None:
        self._model_node.text, self.closed = self._model_text, True

    def __iter__(self) -> Any:
        return iter(unknown())


def reader(data: Any) -> Any:
    return _Reader(data)


def open_file(
    file: Any,
    mode: Any = "r",
    buffering: Any = -1,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
) -> Any:
    action = (
        plain(mode).replace("t", "", 1)
        if "b" not in plain(mode)
        else plain(mode).replace("b", "", 1)
    )
    is_binary = "b" in plain(mode)
    codec = "" if plain(encoding) is None else plain(encoding).lower().replace("-", "")
    is_usual = codec in ("", "utf8", "ascii", "latin1") and plain(newline) in (None, "", "\n")
    has_text_options = codec != "" or plain(errors) is not None or plain(newline) is not None
    if action not in ("r", "w", "a", "x") or not is_usual or (is_binary and has_text_options):
        return unknown(file)
    node = find(file, action == "r") if plain(buffering) == -1 else None
    if node is None:
        return unknown(file)
    if action != "r":
        kept = file_to_write(node, action)
        opened = _Writer(node, kept, "bytes" if is_binary else "str", codec == "utf8")
    else:
        text = file_to_read(node)
        if not is_known(text):
            return unknown(file)
        if not is_binary and (
            "\r" in plain(text) or not (codec == "utf8" or plain(text).isascii())
        ):
            unknown()
        opened = _Reader(text.encode() if is_binary else text, node)
    opened.name = file if sort_of(file) == "str" else os.fspath(file)
    return opened


open_if_allowed = if_allowed(open_file)
