"""Words for a test's name: what it calls, how that ends, and the condition that leads there."""

import ast
import contextlib
import re
import unicodedata
from collections.abc import Iterator

from branchseed import _native
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import About
from branchseed.explore.writer.drafts import Draft
from branchseed.generation.cases import Call, Code, kind_of, object_at
from branchseed.results import Branch

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
# Where Unicode's names are not the usual ones.
_SIGNS = {"\n": "newline", "\t": "tab", ".": "dot", "/": "slash", "\\": "backslash", "#": "hash"}
_SIGNS |= {"-": "dash", "_": "underscore", "@": "at", "|": "bar", "^": "caret", "`": "backtick"}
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
_MATCHES = ("match", "search", "fullmatch")
_SEE_THROUGH = frozenset(
    [
        "lower",
        "upper",
        "strip",
        "lstrip",
        "rstrip",
        "casefold",
        "int",
        "float",
        "str",
        "bool",
        "list",
    ]
)
_WORDS = 4  # For one operand.


def snake(text: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", _WORD_START.sub("_", text).lower()))


def callee(draft: Draft, catalog: Catalog) -> str:
    case = draft.case.up_to(len(draft.script.lines) - 1)
    last = case.steps[-1]
    if not isinstance(last, Call):
        return snake(last.text.partition("(")[0]) if isinstance(last, Code) else "value"
    if last.name.endswith("().invoke"):
        return snake(last.action)
    owners = {object_at(index): node for index, node in enumerate(case.objects)}
    owner = owners.get(last.receiver, last.receiver) if last.receiver else None  # type: ignore[arg-type]
    cls = catalog.classes.get(kind_of(owner)) if owner else None
    named = cls.name if cls else getattr(owner, "name", "")
    return snake(f"{named} {'set' * (last.form == 'set')} {last.name}") or "call"


def ending(draft: Draft) -> str:
    if draft.raised:
        return "raises_" + snake(draft.raised.name.rpartition(".")[2])
    for check in (each for each in draft.checks if each.about is About.RESULT):
        if found := re.fullmatch(r"result (?:is|==) '?((?:\w+\.)?[A-Za-z_]{2,16})'?", check.text):
            word = snake(found[1].rpartition(".")[2])
            is_all = word != "none" or all(each.about is About.RESULT for each in draft.checks)
            return f"returns_{word}" if is_all and word else ""
    return ""


def circumstances(draft: Draft, catalog: Catalog) -> Iterator[str]:
    """What sets it apart, the most telling first."""
    for branch, outcome in draft.reasons:
        if phrase := condition(branch, outcome):
            yield phrase
    last = draft.case.steps[-1]
    if isinstance(last, Call):
        action = catalog.actions.get(last.action)
        optional = {each.name for each in action.parameters if not each.required} if action else ()
        given = [each for each in last.arguments if each.parameter.isidentifier()]
        yield from (f"{snake(e.parameter)}_is_given" for e in given if e.parameter in optional)


def arguments(draft: Draft) -> Iterator[str]:
    """For tests that no condition tells apart."""
    with contextlib.suppress(SyntaxError):
        for line in reversed(draft.script.lines):
            for node in ast.walk(ast.parse(line)):
                for value in node.args if isinstance(node, ast.Call) else ():
                    if words := snake(_noun(value)):
                        yield f"given_{words}"


def condition(branch: Branch, outcome: bool) -> str:
    if branch.kind == "except":
        caught = snake(branch.text.strip("()").split(",")[0].rpartition(".")[2]) or "error"
        return f"{caught}_is_caught" if outcome else f"no_{caught}_is_raised"
    try:
        node = ast.parse(f"({branch.text})", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return snake(f"{'' if outcome else 'not'} {' '.join(branch.text.split()[:_WORDS])}")
    if branch.kind in ("for", "comprehension"):
        return snake(f"{_noun(node)} {'has items' if outcome else 'is exhausted'}")
    return snake(_clause(node, outcome))


def _clause(node: ast.expr, holds: bool) -> str:
    side, no = int(not holds), "" if holds else "not"
    match node:
        case ast.UnaryOp(ast.Not(), inner):
            return _clause(inner, not holds)
        case ast.NamedExpr(value=inner):
            return _clause(inner, holds)
        case ast.Compare(ast.Constant() as part, [ast.In() | ast.NotIn() as sign], [whole]):
            has = holds == isinstance(sign, ast.In)
            return f"{_noun(whole)} {'has' if has else 'lacks'} {_noun(part)}"
        case ast.Compare(left, [sign], [right]):
            relation = _RELATIONS[type(sign)][side]
            if isinstance(right, ast.Tuple | ast.List | ast.Set) and "in" in relation.split():
                return f"{_noun(left)} {relation.removesuffix(' in')} {_noun(right)}"
            return f"{_noun(left)} {relation} {_noun(right)}".replace("is not None", "is set")
        case ast.Compare(comparators=[middle, *_]):
            return f"{_noun(middle)} is {'in' if holds else 'out of'} range"
        case ast.Call(ast.Name("isinstance" | "issubclass"), [value, cls]):
            return f"{_noun(value)} is {no} {_noun(cls)}"
        case ast.Call(ast.Name("hasattr"), [value, name]):
            return f"{_noun(value)} {'has' if holds else 'lacks'} {_noun(name)}"
        case ast.Call(ast.Attribute(value, name), [part, *_]) if name in _METHODS:
            return f"{_noun(value)} {_METHODS[name][side]} {_noun(part)}"
        case ast.Call(ast.Attribute(_, name), [*_, text]) if name in _MATCHES:
            return f"{_noun(text)} {'matches' if holds else 'does not match'}"
        case ast.Call(ast.Attribute(inner, "any" | "all")) | ast.Call(
            ast.Name("any" | "all"), [ast.GeneratorExp(inner) | ast.ListComp(inner)]
        ):
            is_any = "any" in (getattr(node.func, "attr", ""), getattr(node.func, "id", ""))
            amount = (("some", "no") if is_any else ("every", "not every"))[side]
            return f"{amount} {_clause(inner, True)}"
        case ast.Call(ast.Attribute(value, name), given) if re.fullmatch(r"exists|is[a-z]+", name):
            thing = _noun(given[0] if given else value)
            state = f"is {no} {name[2:]}" if name != "exists" else ("exists", "is missing")[side]
            return f"{thing} {state}"
    noun = _noun(node)
    if re.match(r"_*(is|has|can|should|use|allow|was|needs)_", noun.rpartition(" ")[2]):
        return f"{no} {noun}"
    return f"{noun} is {'set' if holds else 'unset'}"


def _sign(character: str) -> str:
    name = unicodedata.name(character, "").lower().removesuffix(" sign")
    return _SIGNS.get(character, name)


def _noun(node: ast.expr) -> str:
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
            return _noun(key)
        case ast.Call(ast.Name("len"), [value]):
            return f"{_noun(value)} length"
        case ast.Call(ast.Name(name), [value]) | ast.Call(ast.Attribute(value, name), _) if (
            name in _SEE_THROUGH
        ):
            return _noun(value)
        case ast.UnaryOp(ast.USub(), value):
            return f"minus {_noun(value)}"
        case ast.Call(ast.Name("getattr"), [_, value, *_]) | ast.Call(value) | ast.Await(value):
            return _noun(value)
        case ast.Subscript(value) | ast.BinOp(value) | ast.BoolOp(_, [value, *_]):
            return _noun(value)
        case ast.Tuple([first, *rest]) | ast.List([first, *rest]) | ast.Set([first, *rest]):
            return " or ".join(map(_noun, (first, *rest[:1])))
        case ast.Tuple() | ast.List() | ast.Dict([]):
            return "empty"
    return "value"
