"""Puts a condition and its outcome into words, for a test's name."""

import ast
import re
import unicodedata

from branchseed import _native
from branchseed.generation.scripts import singular
from branchseed.results import Branch

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?:(?<=[A-Z]{2})|(?<=[a-z]A))(?=[A-Z][a-z])")
_PROPER_NAME = re.compile(r"SQLite|(My|Postgre|No)SQL|MariaDB|GraphQL|IPv[46]|OAuth|Git(Hub|Lab)")
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
# Where Unicode's names are not the usual ones.
_SIGNS = {"\n": "newline", "\t": "tab", ".": "dot", "/": "slash", "\\": "backslash", "#": "hash"}
_SIGNS |= {"-": "dash", "_": "underscore", "@": "at", "|": "bar", "^": "caret", "`": "backtick"}
_SIGNS |= {"\0": "null", "\r": "carriage return", "\x1b": "escape", "(": "parenthesis"}
# For the outcomes true and false.
_RELATIONS = {
    ast.Eq: ("is", "is not"),
    ast.NotEq: ("is not", "is"),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.Lt: ("is below", "is at least"),
    ast.LtE: ("is at most", "is above"),
    ast.Gt: ("is above", "is at most"),
    ast.GtE: ("is at least", "is below"),
    ast.In: ("is in", "is not in"),
    ast.NotIn: ("is not in", "is in"),
}
_METHODS = {
    "startswith": ("starts with", "does not start with"),
    "endswith": ("ends with", "does not end with"),
}
_GETTER = re.compile(r"_?(get|find)_(?=\w{4})")
_MATCHES = ("match", "search", "fullmatch")
_SEE_THROUGH = frozenset(
    [
        "lower",
        "upper",
        "strip",
        "lstrip",
        "rstrip",
        "casefold",
        "replace",
        "int",
        "float",
        "str",
        "bool",
        "list",
    ]
)
_PLACES = {"0": "first", "1": "second", "-1": "last"}
_WORDS = 4  # For one operand.


def snake(text: str) -> str:
    text = "".join(e for e in unicodedata.normalize("NFD", text) if not unicodedata.combining(e))
    text = _PROPER_NAME.sub(lambda found: found[0].capitalize(), text)
    return "_".join(re.findall(r"[a-z0-9]+", _WORD_START.sub("_", text).lower()))


def condition(branch: Branch, outcome: bool) -> str:
    if branch.kind == "except":
        caught = "" if "," in branch.text else snake(branch.text.rpartition(".")[2])
        caught = "error" if caught in ("", "except", "exception") else caught
        return caught if outcome else ""
    try:
        node = ast.parse(f"({branch.text})", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return snake(f"{'' if outcome else 'not'} {' '.join(branch.text.split()[:_WORDS])}")
    return snake(_clause(node, outcome)).replace("_not_not_", "_")


def _clause(node: ast.expr, holds: bool) -> str:
    side, no = int(not holds), "" if holds else "not"
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            return _clause(inner, not holds)
        case ast.Compare(
            ast.BinOp(op=ast.Mod()) as rest, [ast.Eq() | ast.NotEq() as sign], [ast.Constant(0)]
        ):
            return _clause(rest, holds == isinstance(sign, ast.NotEq))
        case ast.BinOp(number, ast.Mod(), divisor):
            return f"{noun(number)} is {'no' * holds} multiple of {noun(divisor)}"
        case ast.NamedExpr(value=inner):
            return _clause(inner, holds)
        case ast.Compare(ast.Constant() as part, [ast.In() | ast.NotIn() as sign], [whole]):
            has = holds == isinstance(sign, ast.In)
            return f"{noun(whole)} {'has' if has else 'lacks'} {noun(part)}"
        case ast.Compare(
            ast.Call(ast.Name("len"), [value]),
            [ast.Eq() | ast.Gt() | ast.NotEq() as sign],
            [ast.Constant(0)],
        ):
            return f"{noun(value)} is {'' if holds == isinstance(sign, ast.Eq) else 'not'} empty"
        case ast.Compare(
            ast.Call(ast.Attribute(_, name)) as call, [ast.Is() | ast.IsNot() as sign]
        ) if name in _MATCHES:
            return _clause(call, holds == isinstance(sign, ast.IsNot))
        case ast.Compare(left, [sign], [right]):
            relation = _RELATIONS[type(sign)][side]
            if isinstance(right, ast.Tuple | ast.List | ast.Set) and "in" in relation.split():
                return f"{noun(left)} {relation.removesuffix(' in')} {noun(right)}"
            if noun(left) == noun(right) and relation in ("is", "is not"):
                return f"{noun(left)} {'is the same' if relation == 'is' else 'differs'}"
            other = "the other" if noun(left) == noun(right) else noun(right)
            words = f"{noun(left)} {relation} {other}"
            return words.replace("is not None", "is given")
        case ast.Compare(comparators=[middle, *_]):
            return f"{noun(middle)} is {'in' if holds else 'out of'} range"
        case ast.Call(ast.Name("isinstance" | "issubclass"), [value, cls]):
            return f"{noun(value)} is {no} {re.sub(r'_types?$', '', noun(cls))}"
        case ast.Call(ast.Name(name), [value, *_]) if re.match(r"_*is_|callable$", name):
            return f"{noun(value)} is {no} {name.lstrip('_').removeprefix('is_')}"
        case ast.Call(ast.Name("hasattr"), [value, name]):
            owner = "it" if noun(value) == "self" else noun(value)
            return f"{owner} has {'' if holds else 'no'} {noun(name)}"
        case ast.Call(ast.Attribute(value, name), [part, *_]) if name in _METHODS:
            return f"{noun(value)} {_METHODS[name][side]} {noun(part)}"
        case ast.Call(ast.Attribute(ast.Name("re"), name), [_, text, *_]) | ast.Call(
            ast.Attribute(_, name), [text, *_]
        ) if name in _MATCHES:
            return f"{noun(text)} {'matches' if holds else 'does not match'}"
        case ast.Call(ast.Attribute(inner, "any" | "all")) | ast.Call(
            ast.Name("any" | "all"), [ast.GeneratorExp(inner) | ast.ListComp(inner)]
        ):
            is_any = "any" in (getattr(node.func, "attr", ""), getattr(node.func, "id", ""))
            amount = (("some", "no") if is_any else ("every", "not every"))[side]
            return f"{amount} {_clause(inner, True)}"
        case ast.Call(ast.Attribute(value, name), given) if re.fullmatch(r"exists|is[a-z]+", name):
            thing = noun(given[0] if given else value)
            state = f"is {no} {name[2:]}" if name != "exists" else ("exists", "is missing")[side]
            return f"{thing} {state}"
    thing = noun(node)
    if found := re.search(r"(?:^|[ _])(is|was|can|should|has)_(\w+)", thing):
        return f"{_holder(node)} {found[1]} {'no' if no and found[1] == 'has' else no} {found[2]}"
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == thing:
        return f"{thing} is {holds}"
    return f"{thing} is {'set' if holds else 'unset'}"


def _holder(node: ast.expr) -> str:
    """What a question such as `is_open` is about."""
    match node:
        case (
            ast.Call(ast.Attribute(), [value, *_])
            | ast.Call(ast.Attribute(value))
            | ast.Attribute(value)
        ):
            name = noun(value)
            return "it" if name in ("self", "cls") else name
    return "it"


def _item(whole: str, place: str) -> str:
    """What holds of `words[0]` need not hold of `words`."""
    one = singular(whole)
    if one != whole:
        return f"{place} {one}"
    return f"{whole} {'start' if place == 'first' else 'end' if place == 'last' else 'item'}"


def _sign(character: str) -> str:
    name = unicodedata.name(character, "").lower().removesuffix(" sign")
    return _SIGNS.get(character, name)


def noun(node: ast.expr) -> str:
    match node:
        case ast.Constant(bool() | None as value):
            return str(value)
        case ast.Constant(int(number)):
            return _NUMBERS[number] if number < len(_NUMBERS) else str(number)[:12]
        case ast.Constant(value):
            text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
            if _native.is_secret("", text.encode(errors="replace").decode()):
                return "secret"
            signs = " ".join(map(_sign, dict.fromkeys(text[:2])))
            signs = f"double {signs}" if signs and text == text[:1] * 2 else signs
            return (
                " ".join(snake(text).split("_")[:_WORDS]) or signs or ("sign" if text else "empty")
            )
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(owner), name) if len(name) < 6 and owner not in ("self", "cls"):
            return f"{owner} {name}" if len(owner) > 2 and not name.isupper() else name
        case ast.Attribute(_, name):
            return name
        case ast.Subscript(_, ast.Constant(str()) as key) | ast.Call(
            ast.Attribute(_, "get" | "getenv" | "pop" | "get_option"), [ast.Constant() as key, *_]
        ):
            return noun(key)
        case ast.Call(ast.Attribute(_, name) | ast.Name(name), given) if _GETTER.match(name):
            keys = [each for each in given[:1] if isinstance(getattr(each, "value", None), str)]
            return noun(keys[0]) if keys else _GETTER.sub("", name)
        case ast.Call(ast.Attribute(value, "get"), []):
            return noun(value)
        case ast.Call(ast.Attribute(ast.Attribute(_, "path"), "join" | "abspath" | "realpath")):
            return "path"
        case ast.Call(ast.Name("len"), [value]):
            return f"{noun(value)} length"
        case ast.Call(ast.Name(name), [value]) | ast.Call(ast.Attribute(value, name), _) if (
            name in _SEE_THROUGH
        ):
            return noun(value)
        case ast.Call(ast.Name("Decimal" | "Fraction"), [value]):
            return noun(value)
        case ast.Call(_, [], [ast.keyword(str(unit), value)]) if "timedelta" in ast.dump(node.func):
            return f"{noun(value)} {unit * isinstance(value, ast.Constant)}"
        case ast.UnaryOp(ast.USub(), value):
            return f"minus {noun(value)}"
        case ast.Call(ast.Name("getattr"), [_, value, *_]) | ast.Call(value) | ast.Await(value):
            return noun(value)
        case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
            return _item(noun(value), _PLACES.get(ast.unparse(index), ""))
        case ast.Subscript(value) | ast.BinOp(value) | ast.BoolOp(_, [value, *_]):
            return noun(value)
        case ast.Tuple([first, *rest]) | ast.List([first, *rest]) | ast.Set([first, *rest]):
            return " or ".join(map(noun, (first, *rest[:1])))
        case ast.Tuple() | ast.List() | ast.Dict([]):
            return "empty"
    return "value"
