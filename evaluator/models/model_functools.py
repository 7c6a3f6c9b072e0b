"""functools."""

from collections.abc import Callable, Iterable
from typing import Any

from _evaluator import (
    defines,
    external,
    is_a,
    is_known,
    lacks,
    likely,
    own_attributes,
    parameters,
    perhaps,
    plain,
    put_attribute,
    sort_of,
    trusted,
    unknown,
    unsaid,
)

_LABELS = ("__module__", "__name__", "__qualname__", "__doc__")
_SAME_STEPS = True  # As the real code's, so a value of the wrong type fails alike.
_ABSENT = object()


def _passed_on(wrapped: Any) -> dict[str, Any]:
    """What a wrapper takes from it: the labels, and the attributes that it was given."""
    source = wrapped.__func__ if sort_of(wrapped) == "method" else wrapped
    if sort_of(source) == "function":
        return {**own_attributes(source), **{name: getattr(source, name) for name in _LABELS}}
    taken = {name: likely("") for name in _LABELS}
    if sort_of(source) == "type":
        for name in trusted(dir(source)):
            if not name.startswith("__"):
                taken[name] = unsaid()
        taken["__name__"] = source.__name__
    elif sort_of(source).startswith("<"):
        for name, value in trusted(own_attributes(source)).items():
            taken[name] = likely(value)
    return taken


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = _ABSENT, updated: Any = _ABSENT
) -> Any:
    is_usual = sort_of(assigned) == sort_of(updated) == "<object>"
    put = put_attribute if sort_of(wrapper).startswith("<") else setattr
    for name, value in _passed_on(wrapped).items():
        put(wrapper, name, value if is_usual else unsaid())
    if sort_of(assigned) in ("tuple", "list"):
        for name in assigned:
            put(wrapper, name, unsaid())
    put(wrapper, "__wrapped__", wrapped)
    # Which methods it takes from a built-in class is not known.
    is_class = sort_of(wrapped) == "external" and is_known(isinstance(wrapped, type))
    return likely(wrapper) if is_class else wrapper


def wraps(wrapped: Any, assigned: Any = _ABSENT, updated: Any = _ABSENT) -> Callable[..., Any]:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


def _cached(function: Callable[..., Any], maxsize: Any) -> Any:
    """The result is sure, but an earlier call may spare a real run the function's branches."""
    keys: list[Any] = []
    entries: list[Any] = []
    is_exact = sort_of(maxsize) in ("int", "NoneType")

    def cached(*positional: Any, **named: Any) -> Any:
        if is_exact and maxsize is not None and maxsize <= 0:
            return function(*positional, **named)
        values = (*positional, *named.values())
        sorts = []
        for value in values:
            hash(value)
            sorts.append(sort_of(value))
        key = (values, tuple(named))
        if keys and plain(key in keys):
            at = plain(keys.index(key))
            keys.append(keys.pop(at))
            entries.append(entries.pop(at))
            # Whether 1 and 1.0 share an entry depends on `typed`, and on the other arguments.
            if entries[-1][0] != sorts or not is_exact:
                unknown()
            return entries[-1][1]
        result = perhaps(lambda: function(*positional, **named))
        keys.append(key)
        entries.append((sorts, result))
        if is_exact and maxsize is not None and len(keys) > maxsize:
            del keys[0], entries[0]
        return result

    def cache_clear() -> None:
        keys.clear()
        entries.clear()

    made = update_wrapper(cached, function)
    cached.cache_clear = cache_clear
    cached.cache_info = cached.cache_parameters = unknown
    return made


def cache(user_function: Callable[..., Any], /) -> Any:
    return _cached(user_function, None)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if sort_of(maxsize) in ("", "int", "NoneType"):
        return lambda function: _cached(function, maxsize)
    return _cached(maxsize, 128) if callable(maxsize) else unknown(maxsize)


def reduce(function: Callable[..., Any], items: Iterable[Any], initial: Any = _ABSENT, /) -> Any:
    is_started = plain(initial) is not _ABSENT
    for item in items:
        initial = function(initial, item) if is_started else item
        is_started = True
    if not is_started:
        raise TypeError("an empty sequence")
    return initial


@lacks("__dict__ __get__ __setstate__")
class partial:
    def __new__(cls, function: Any, /, *args: Any, **keywords: Any) -> Any:
        if sort_of(function) and not callable(plain(function)):
            raise TypeError("it cannot be called")
        made = object.__new__(cls)
        if sort_of(function) == "<partial>" and is_a(function, partial):
            args, keywords = (*function.args, *args), {**function.keywords, **keywords}
            function = function.func
        put_attribute(made, "_model_parts", (function, args, keywords))
        return made

    func = property(lambda self: self._model_parts[0])
    args = property(lambda self: self._model_parts[1])
    keywords = property(lambda self: self._model_parts[2])

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        function, first, named = self._model_parts
        return function(*first, *args, **{**named, **keywords})


def _annotated_types(annotation: Any) -> Any:
    name, own, arguments = annotation
    if name == "typing.Union":
        return [kind for each in arguments for kind in _annotated_types(each)]
    return [unsaid() if arguments else external(name) if name else own or unsaid()]


def _dispatcher(function: Any, position: int) -> Any:
    kinds: list[Any] = []
    functions: list[Any] = []

    def chosen(value: Any) -> Any:
        fitting = [index for index, kind in enumerate(kinds) if isinstance(value, kind)]
        for index in reversed(fitting):
            if all([issubclass(kinds[index], kinds[other]) for other in fitting]):
                return functions[index]
        return likely(functions[fitting[0]]) if fitting else function

    def dispatching(*positional: Any, **more: Any) -> Any:
        if len(plain(positional)) <= position:
            return unknown(*more.values())
        return chosen(positional[position])(*positional, **more)

    def register(cls: Any, func: Any = None) -> Any:
        if sort_of(cls) == "function":
            annotations = [each[1] for each in parameters(cls)][position:]
            given, func = _annotated_types(annotations[0]) if annotations else [unsaid()], cls
        elif sort_of(cls) == "descriptor":
            given, func = [unsaid()], cls
        elif sort_of(func) == "NoneType":
            return lambda later: register(cls, later)
        else:
            given = [cls]
        for kind in given:
            kinds.append(kind)
            functions.append(func)
        return func

    made = update_wrapper(dispatching, function)
    dispatching.register, dispatching._model_functions = register, functions
    dispatching.dispatch = dispatching.registry = unsaid()
    return made if sort_of(function) == "function" else unknown(function)


def singledispatch(func: Any) -> Any:
    return _dispatcher(func, 0)


def singledispatchmethod(func: Any) -> Any:
    return _dispatcher(func, 1)


def _derived(root: str, negated: bool, on_equal: bool | None) -> Callable[..., Any]:
    def compare(self: Any, other: Any) -> Any:
        result = getattr(type(self), root)(self, other)
        if result is NotImplemented:
            return result
        if negated:
            result = not result
        if on_equal is None:
            return result
        return (result or self == other) if on_equal else (result and self != other)

    return compare


def total_ordering(cls: Any) -> Any:
    if issubclass(cls, (int, float, str, bytes, tuple, list, dict, set, frozenset)):
        return cls  # It inherits all four.
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    defined = [name for name in names if defines(cls, name)]
    if not defined:
        return unknown(cls)
    root = defined[0]
    for name in names:
        if name not in defined:
            negated = name[2] != root[2]
            inclusive = name[3] == "e"
            differs = ((root[3] == "e") != negated) != inclusive
            setattr(cls, name, _derived(root, negated, inclusive if differs else None))
    return cls
