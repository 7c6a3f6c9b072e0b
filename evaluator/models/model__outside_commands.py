"""click's commands. Each parameter's value is an input, and the command line follows from those."""

import os
from typing import Any

from _evaluator import (
    can_arrange,
    error,
    in_part,
    is_known,
    is_sure,
    outside,
    own_attributes,
    plain,
    regrettably,
    sort_of,
    traced_as,
    unknown,
    unsaid,
    untraced,
)
from _outside.process import command_line

_DESCRIBING = {"help", "short_help", "epilog", "hidden", "metavar", "show_default", "show_choices"}
_MODELLED = {"type", "default", "required", "is_flag", "count", "multiple", "nargs", "prompt"}
_SAMPLES = {"int": 1, "float": 1.0, "str": "a"}


class _Type:
    """What a word must be. `accepts` says whether click would take the value."""

    def __init__(self, sample: Any, accepts: Any = None, convert: Any = None) -> None:
        self.sample, self.accepts, self.convert = sample, accepts, convert

    def __getattr__(self, _name: str) -> Any:
        return unknown()


def choice(choices: Any) -> Any:
    options = list(choices)
    is_plain = options and all([sort_of(each) == "str" for each in options])
    return _Type(options[0], lambda value: value in options) if is_plain else unknown()


def bounded(min: Any = None, max: Any = None) -> Any:
    def accepts(value: Any) -> Any:
        return (min is None or value >= min) and (max is None or value <= max)

    return _Type(min if min is not None else max or 0, accepts)


def path(
    *, exists: Any = False, file_okay: Any = True, dir_okay: Any = True, path_type: Any = None
) -> Any:
    def accepts(name: Any) -> Any:
        if not os.path.exists(name):
            return not exists
        return dir_okay if os.path.isdir(name) else file_okay

    return _Type("a", accepts, None if sort_of(path_type) == "NoneType" else path_type)


class _Parameter:
    def __init__(self, is_option: bool, names: Any, options: Any) -> None:
        self.is_option, self.options, self.default = is_option, options, options.get("default")
        spellings = [part.strip() for name in names for part in name.split("/")]
        flags = [each for each in spellings if each.startswith("-")]
        long = [each for each in flags if each.startswith("--")]
        own = [each for each in spellings if each.isidentifier()] if is_option else []
        self.flag = (long or flags or names)[0]
        self.name = own[0] if own else self.flag.lstrip("-").replace("-", "_").lower()
        self.opposite = next((x.split("/")[1].strip() for x in names if "/" in x), None)
        self.is_many = options.get("multiple") or options.get("nargs") == -1
        self.type = self._type_of(options.get("type"))
        self.is_modelled = (
            set(options) <= _MODELLED | _DESCRIBING
            and options.get("nargs", 1) in (1, -1)
            and is_sure(self.default)
            and sort_of(self.default) in ("NoneType", "bool", *_SAMPLES)
            and is_known(self.type)
        )

    def _type_of(self, given: Any) -> Any:
        if sort_of(given) == "<_Type>":
            return given
        name = given.__name__ if sort_of(given) == "external" else ""
        if sort_of(given) == "NoneType":
            name = "str" if sort_of(self.default) == "NoneType" else sort_of(self.default)
        is_flag = self.options.get("is_flag") or self.opposite is not None
        return _Type(_SAMPLES.get(name)) if name in _SAMPLES or is_flag else unsaid()

    def _words(self, value: Any) -> list[str]:
        word = str(untraced(value))
        if not self.is_option:
            return [word]
        return [self.flag + "=" + word] if self.flag.startswith("--") else [self.flag, word]

    def _switch(self, key: str) -> tuple[Any, list[str]]:
        allowed = {"count"} if self.options.get("count") else {"is_flag", "default"}
        if not set(self.options) <= allowed | _DESCRIBING:
            return unknown(), []
        if self.options.get("count"):
            times = outside(key, 0)
            words = [self.flag] * min(plain(times), 8)
            return traced_as(len(words), times), words
        value = outside(key, bool(self.default))
        if self.opposite is not None:
            return value, [self.flag if plain(value) else self.opposite]
        return (unknown() if self.default else value), [self.flag] * plain(value)

    def given(self, key: str) -> tuple[Any, list[str]]:
        """Its value before any check, and the words that give it."""
        options = self.options
        if not self.is_modelled:
            return unknown(), [] if self.is_option else ["a"]
        if options.get("is_flag") or options.get("count") or self.opposite is not None:
            return self._switch(key)
        sample = self.type.sample
        is_needed = not self.is_option and self.default is None and not self.is_many
        is_needed = options.get("required", is_needed) or options.get("prompt")
        if self.is_many:
            values = outside(key, [sample] if is_needed else [], [sample])
            if not plain(values) and (is_needed or self.default is not None):
                unknown()
            return tuple(values), [word for each in untraced(values) for word in self._words(each)]
        if is_needed:
            value = outside(key, sample)
            return self._exact(value), self._words(value)
        table = outside(key, {}, {"": sample})
        value = table.get("", self.default)
        if "" not in plain(table) and sort_of(value) not in ("NoneType", sort_of(sample)):
            unknown()  # click converts the default too.
        return self._exact(value), self._words(value) if "" in plain(table) else []

    def _exact(self, value: Any) -> Any:
        is_whole = sort_of(self.type.sample) == "float" and sort_of(value) == "int"
        return float(value) if is_whole else value

    def checked(self, value: Any) -> Any:
        if not self.is_modelled or self.type.accepts is None or plain(value) is None:
            return value
        items = value if self.is_many else [value]
        for item in items:
            if regrettably(not self.type.accepts(item)):
                raise error("SystemExit")
        if self.type.convert is None:
            return value
        return tuple(map(self.type.convert, items)) if self.is_many else self.type.convert(value)


def _declaring(is_option: bool, names: Any, options: Any) -> Any:
    def declare(function: Any) -> Any:
        if sort_of(function) != "function":
            return unknown(function)
        is_plain = names and is_sure(names)
        added = _Parameter(is_option, names, options) if is_plain else unsaid()
        function._model_parameters = [added, *own_attributes(function).get("_model_parameters", [])]
        return function

    return declare


def option(*names: Any, **options: Any) -> Any:
    return _declaring(True, names, options)


def argument(*names: Any, **options: Any) -> Any:
    return _declaring(False, names, options)


def pass_context(f: Any) -> Any:
    def with_context(**values: Any) -> Any:
        return f(unsaid(), **values)

    with_context._model_parameters = own_attributes(f).get("_model_parameters", [])
    return with_context


@in_part
class _Command:
    _model_takes_nothing = True

    def __init__(self, callback: Any, is_plain: Any) -> None:
        self.callback, self._model_is_plain = callback, is_plain

    def __call__(self, *given: Any) -> Any:
        if given or not can_arrange():
            return unknown(*given)
        if not self._model_is_plain:
            unknown()
        parameters = own_attributes(self.callback).get("_model_parameters", [])
        values, options, operands, has_gap = [], [], [], False
        for each in parameters:
            value, words = each.given("parameter " + each.name)
            values.append(value)
            (options if each.is_option else operands).extend(words)
            # A word goes to the first argument that can take it.
            if not each.is_option and words and has_gap:
                unknown()
            has_gap = has_gap or (not each.is_option and (each.is_many or not words))
        words = options + ["--"] * any([word.startswith("-") for word in operands]) + operands
        if untraced(command_line(lambda: words))[1:] != words:
            unknown()
        self.callback(**{each.name: each.checked(x) for each, x in zip(parameters, values)})
        raise error("SystemExit")


def command(name: Any = None, **options: Any) -> Any:
    if sort_of(name) == "function":
        return _Command(name, True)
    is_plain = set(options) <= _DESCRIBING
    return lambda function: _Command(function, is_plain) if is_known(function) else unknown()


@in_part
class _Group:
    """Each of its commands is called by itself."""

    def __init__(self, callback: Any) -> None:
        self.callback = callback

    def command(self, name: Any = None, **options: Any) -> Any:
        return command(name, **options)

    def add_command(self, *_added: Any) -> None:
        return None

    def __call__(self, *given: Any, **named: Any) -> Any:
        return unknown(*given, named)


def group(name: Any = None, **_options: Any) -> Any:
    return _Group(name) if sort_of(name) == "function" else _Group
