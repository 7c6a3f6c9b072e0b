"""argparse's usual actions, with options spelt in full. Whatever else a parser has is unknown.

Where a parser reads the command line itself, each of its options is an input, and the words follow
from those. They are then parsed like any others.
"""

import argparse
import sys
from typing import Any

from _evaluator import (
    can_arrange,
    error,
    in_part,
    is_known,
    is_sure,
    lacks,
    outside,
    own_attributes,
    plain,
    put_attribute,
    sort_of,
    traced_as,
    unknown,
    untraced,
)
from _outside.process import command_line

_FLAGS = {"store_true": False, "store_false": True, "store_const": None, "count": None}
_ACTIONS = (*_FLAGS, "store", "append", "version", "help")
_DESCRIBING = ("prog", "usage", "description", "epilog", "formatter_class", "help", "title")
_DESCRIBING += ("metavar", "version", "allow_abbrev")
_OPTIONS = ("action", "nargs", "const", "default", "type", "choices", "required", "dest")


def _exit() -> Any:
    return error("SystemExit")


@lacks("__repr__")
class Namespace:
    __hash__ = None

    def __init__(self, **values: Any) -> None:
        for name in untraced(list(values)):
            put_attribute(self, name, values[name])

    def __contains__(self, name: Any) -> Any:
        return name in own_attributes(self)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Namespace):
            return NotImplemented
        return own_attributes(self) == own_attributes(other)


class _Argument:
    def __init__(self, flags: list[str], options: Any) -> None:
        self.flags, self.action = flags, options.get("action", "store")
        self.dest, self.nargs = options.get("dest"), options.get("nargs")
        self.const, self.type = options.get("const"), options.get("type")
        self.choices, self.is_required = options.get("choices"), options.get("required", False)
        self.default = options.get("default", _FLAGS.get(self.action))
        self.commands: Any = None
        self.rivals: list[Any] = []
        self.is_composed = False
        self.absence: Any = None  # What its default is traced to.

    def converted(self, word: Any) -> Any:
        try:
            return word if self.type is None else self.type(word)
        except (TypeError, ValueError, argparse.ArgumentTypeError):
            raise _exit() from None

    def value_of(self, word: Any) -> Any:
        value = self.converted(word)
        if self.choices is not None and value not in self.choices:
            raise _exit()
        return value

    def sample(self) -> Any:
        for choice in self.choices or ():
            return untraced(choice) if sort_of(choice) in ("int", "float") else str(choice)
        name = self.type.__name__ if sort_of(self.type) == "external" else ""
        return {"int": 1, "float": 1.0}.get(name, "a")

    def words(self, key: str) -> list[Any]:
        """Those that give it, or none."""
        self.is_composed = True
        if self.action in _FLAGS:
            self.absence = outside(key, int(self.is_required) if self.action == "count" else False)
            return [self.flags[0]] * min(int(plain(self.absence)), 8)
        sample = self.sample()
        is_needed = self.is_required or (not self.flags and self.nargs in (None, "+"))
        if self.nargs in ("*", "+") or self.action == "append":
            given = self.absence = outside(key, [sample] if is_needed else [], [sample])
            values = [str(given[index]) for index in range(plain(len(given)))]
        else:
            given = outside(key, {"": sample} if is_needed else {}, {"": sample})
            self.absence = given.get("")
            values = [str(given[""])] if "" in plain(given) else []
        if not self.flags or not values:
            return values
        if self.nargs in ("*", "+"):
            return [self.flags[-1], *values]
        words = []
        for value in values:
            is_joined = plain(value).startswith("-")
            words += [self.flags[-1] + "=" + value] if is_joined else [self.flags[-1], value]
        return words


@in_part
class _Commands:
    def __init__(self, owner: Any, argument: _Argument) -> None:
        self._model_owner, self._model_argument = owner, argument

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("required", "dest"):
            setattr(self._model_argument, "is_required" if name == "required" else name, value)
        put_attribute(self, name, value)

    def add_parser(self, name: Any, aliases: Any = (), **options: Any) -> Any:
        parser = ArgumentParser(**options)
        for each in (name, *aliases):
            self._model_owner._model_lose(not is_sure(each))
            self._model_argument.commands[each] = parser
        return parser


class _Group:
    def __init__(self, owner: Any, rivals: Any) -> None:
        self._model_owner, self._model_rivals = owner, rivals

    def add_argument(self, *names: Any, **options: Any) -> Any:
        owner, rivals = self._model_owner, self._model_rivals
        added = owner.add_argument(*names, **options)
        if rivals is not None and not owner._model_is_lost:
            owner._model_arguments[-1].rivals = rivals
            rivals.append(owner._model_arguments[-1])
            owner._model_lose(not rivals[-1].flags)
        return added

    def __getattr__(self, _name: str) -> Any:
        self._model_owner._model_lose()
        return unknown()


class _Action:
    """What add_argument() returns. To use it is to do more than is modelled."""

    def __init__(self, owner: Any) -> None:
        put_attribute(self, "_model_owner", owner)

    def __getattr__(self, _name: str, _value: Any = None) -> Any:
        self._model_owner._model_lose()
        return unknown()

    __setattr__ = __getattr__


@lacks("__dict__ __repr__")
class ArgumentParser:
    _model_source = True

    def __init__(self, *described: Any, add_help: Any = True, **options: Any) -> None:
        self._model_arguments: list[_Argument] = []
        self._model_defaults: dict[str, Any] = {}
        self._model_required_groups: list[Any] = []
        self._model_is_lost = False
        self._model_lose(len(described) > 4 or not set(options) <= set(_DESCRIBING))
        self._model_lose(sort_of(self) == "<instance>")
        if add_help:
            self.add_argument("-h", "--help", action="help")

    def _model_lose(self, is_lost: bool = True) -> None:
        """An import keeps no doubt, so the parser itself must."""
        if is_lost:
            self._model_is_lost = True
            unknown()

    def __getattr__(self, _name: str) -> Any:
        self._model_lose()
        return unknown()

    def add_argument(self, *names: Any, **options: Any) -> Any:
        action, nargs = options.get("action", "store"), options.get("nargs")
        self._model_lose(not names or not set(options) <= {*_OPTIONS, *_DESCRIBING})
        self._model_lose(not all([sort_of(each) == "str" for each in (*names, action)]))
        self._model_lose(not is_sure((names, action, nargs, options.get("dest"))))
        self._model_lose(sort_of(options.get("default", 0)) in ("", "external"))
        if self._model_is_lost:
            return _Action(self)
        flags = [name for name in names if name.startswith("-") and name.strip("-")[:1].isalpha()]
        taken = [flag for each in self._model_arguments for flag in each.flags]
        is_option = len(flags) == len(names) and not set(flags) & set(taken)
        is_operand = len(names) == 1 and names[0][:1].isalpha() and action == "store"
        is_operand = is_operand and not {"dest", "required"} & set(options)
        self._model_lose(not (is_option or is_operand) or action not in _ACTIONS)
        self._model_lose(nargs not in ((None, "?", "*", "+") if action == "store" else (None,)))
        self._model_lose(action in _FLAGS and bool({"type", "choices"} & set(options)))
        self._model_lose(("const" in options) != (action == "store_const") and nargs != "?")
        if self._model_is_lost:
            return _Action(self)
        argument = _Argument(flags, options)
        if argument.dest is None:
            long = [flag for flag in flags if flag.startswith("--")]
            argument.dest = (long or flags)[0].lstrip("-").replace("-", "_") if flags else names[0]
        if "default" not in options and argument.dest in self._model_defaults:
            argument.default = self._model_defaults[argument.dest]
        self._model_arguments.append(argument)
        return _Action(self)

    def add_argument_group(self, *_described: Any, **options: Any) -> Any:
        self._model_lose(not set(options) <= set(_DESCRIBING))
        return _Group(self, None)

    def add_mutually_exclusive_group(self, *, required: Any = False) -> Any:
        rivals: list[Any] = []
        if required:
            self._model_required_groups.append(rivals)
        return _Group(self, rivals)

    def add_subparsers(self, **options: Any) -> Any:
        self._model_lose(not set(options) <= {"dest", "required", *_DESCRIBING})
        argument = _Argument([], options)
        argument.commands = {}
        self._model_arguments.append(argument)
        return _Commands(self, argument)

    def set_defaults(self, **values: Any) -> None:
        self._model_defaults.update(values)
        for argument in self._model_arguments:
            if argument.dest in values:
                argument.default = values[argument.dest]

    def print_help(self, _file: Any = None, /) -> None:
        return None

    print_usage = print_help

    def error(self, message: Any) -> Any:
        raise _exit()

    def exit(self, status: Any = 0, message: Any = None) -> Any:
        raise _exit()

    def parse_args(self, args: Any = None) -> Any:
        if self._model_is_lost or not is_known(args) or (plain(args) is None and not can_arrange()):
            return unknown(args)
        if plain(args) is None:
            command_line(lambda: self._model_words("option"))
            args = sys.argv[1:]
        values = _parsed(self, list(args))
        if values is None:
            return unknown(args)
        made = Namespace()
        for name, value in values.items():
            put_attribute(made, name, value)
        return made

    def _model_words(self, key: str) -> list[Any]:
        operands, options, command = [], [], []
        for argument in self._model_arguments:
            own = f"{key} {argument.dest} {argument.flags}"
            if argument.commands:
                names = list(argument.commands)
                given = outside(own, {"": names[0]} if argument.is_required else {}, {"": ""})
                argument.absence = given.get("")
                for name in names:
                    if not command and given.get("") == name:
                        parser = argument.commands[name]
                        command = [traced_as(name, given[""]), *parser._model_words(own + name)]
            elif argument.action not in ("help", "version"):
                (options if argument.flags else operands).extend(argument.words(own))
        return operands + options + command


def _is_option(word: Any) -> Any:
    return word.startswith("-") and plain(word) != "-"


def _taken(argument: _Argument, words: list[Any], before: Any) -> Any:
    """The value, once the option has been given with those words."""
    if argument.action in ("help", "version"):
        raise _exit()
    if argument.action == "count":
        return traced_as((before or 0) + 1, argument.absence)
    if argument.action in _FLAGS:
        is_given = argument.action == "store_true"
        constant = argument.const if argument.action == "store_const" else is_given
        return _traced(argument, constant, True)
    values = [argument.value_of(word) for word in words]
    if argument.nargs in ("*", "+"):
        return traced_as(values, argument.absence)
    if argument.action == "append":
        return traced_as([*(before or ()), *values], argument.absence)
    return values[0] if values else argument.const


def _traced(argument: _Argument, value: Any, is_given: bool) -> Any:
    """Ties a constant to whether the option is given."""
    given = argument.absence
    if sort_of(given) == "NoneType" and argument.action in _FLAGS:
        return value
    if argument.action == "store_false":
        return traced_as(value, not given)
    if argument.action == "store_const" and bool(given) != is_given:
        return value
    return traced_as(value, given)


def _default(argument: _Argument, words: Any) -> Any:
    """Among words that were not composed, the way to another value is to add the option."""
    if argument.flags and not argument.is_composed:
        if argument.action in _FLAGS:
            argument.absence = argument.flags[-1] in words
        elif argument.flags[-1] not in words:
            return plain(argument.default)
    return _traced(argument, argument.default, False)


def _fill_operands(operands: list[_Argument], words: list[Any], values: Any, seen: Any) -> None:
    for index, argument in enumerate(operands):
        later = len([each for each in operands[index + 1 :] if each.nargs in (None, "+")])
        spare = max(len(words) - later, 0)
        count = 1 if argument.nargs is None else min(spare, 1) if argument.nargs == "?" else spare
        if argument.nargs in (None, "+") and (not words or not count):
            raise _exit()
        if count:
            values[argument.dest] = _taken(argument, words[:count], None)
            seen.append(argument)
        elif argument.nargs == "*" and plain(argument.default) is None:
            values[argument.dest] = traced_as([], argument.absence)
        if not count and (
            argument.choices is not None or (argument.nargs == "*" and argument.type)
        ):
            unknown()  # The versions differ on whether they check the default.
        words = words[count:]
    if words:
        raise _exit()


def _parsed(parser: Any, words: Any) -> Any:
    """The namespace as a dict. None where the model stops."""
    arguments = parser._model_arguments
    operands = [each for each in arguments if not each.flags and each.commands is None]
    commands = [each for each in arguments if each.commands is not None]
    is_elastic = any([each.nargs is not None for each in operands])
    if parser._model_is_lost or (commands and (is_elastic or operands[-1:] > [] or commands[1:])):
        return None
    by_flag = {flag: each for each in arguments for flag in each.flags}
    values, seen, loose, chunks, below = {}, [], [], 0, {}
    for each in arguments:
        if each.action not in ("help", "version") and each.dest not in (*values, None):
            values[each.dest] = _default(each, words)
    at, was_loose = 0, False
    while at < len(words):
        word, at = words[at], at + 1
        if not isinstance(word, str):
            return None
        if not _is_option(word) and commands:
            if word not in commands[0].commands:
                raise _exit()
            below = _parsed(commands[0].commands[plain(word)], words[at:])
            values[commands[0].dest], at = word, plain(len(words))
            seen.append(commands[0])
            continue
        if not _is_option(word):
            loose.append(word)
            chunks, was_loose = chunks + (0 if was_loose else 1), True
            continue
        flag, joined, given = word.partition("=")
        argument, was_loose = by_flag.get(plain(flag)), False
        if argument is None or (
            joined and (argument.action in _FLAGS or plain(given) in ("", "--"))
        ):
            return None
        own = [given] if joined else []
        most = 0 if joined or argument.action not in ("store", "append") else 1
        while (len(own) < most or (most and argument.nargs in ("*", "+"))) and at < len(words):
            if not isinstance(words[at], str) or _is_option(words[at]):
                break
            own, at = [*own, words[at]], at + 1
        if most and not own and argument.nargs in (None, "+"):
            if at < plain(len(words)):
                return None  # It may be a negative number.
            raise _exit()
        if any([rival in seen for rival in argument.rivals if rival is not argument]):
            return None
        if most and not own and argument.nargs == "?" and argument.type is not None:
            return None
        values[argument.dest] = _taken(argument, own, values.get(argument.dest))
        seen.append(argument)
    if below is None or (is_elastic and chunks > 1):
        return None
    _fill_operands(operands, loose, values, seen)
    for each in arguments:
        if each not in seen and each.is_required:
            raise _exit()
        is_default = each not in seen and sort_of(each.default) == "str" and each.nargs != "*"
        if is_default and each.type is not None:
            values[each.dest] = traced_as(each.converted(each.default), each.absence)
    for rivals in parser._model_required_groups:
        if not any([rival in seen for rival in rivals]):
            raise _exit()
    values.pop(None, None)
    return {**parser._model_defaults, **values, **below}
