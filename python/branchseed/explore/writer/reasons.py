"""An outcome as a reader of the function sees it: what it rests on, and what it leads to."""

import ast
import contextlib
import copy
import enum
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from branchseed.explore.writer.phrases import condition, noun, snake
from branchseed.generation.scripts import singular
from branchseed.results import Branch

_SHORT = re.compile(r"_?(?!key|url|age|row|tag|day|end|pid|uid|gid)[a-z]{1,3}\d?")
_VAGUE = re.compile(rf"{_SHORT.pattern}|found|match|mobj|result|retval|temp|value")
_SEE_THROUGH = frozenset(("enumerate", "items", "iter", "keys", "list", "reversed", "set"))
_SEE_THROUGH |= {"sorted", "tuple", "values", "zip", "iteritems", "itervalues"}
_LEAVING = (ast.Return, ast.Raise)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Sway(enum.IntEnum):
    """How much an outcome has to do with how the call ends, the most first."""

    DECIDES = 0
    """It leads to a `return` or a `raise`."""
    ACTS = 1
    SKIPS = 2


@dataclass(frozen=True, slots=True)
class Reason:
    branch: Branch
    """In its text, a local whose name says nothing is replaced by what it was given."""
    outcome: bool
    phrase: str
    """Such as `when_age_is_below_18`, or nothing."""
    sway: Sway
    sources: frozenset[str]
    """The names, fields and keys whose values flow into the condition."""
    raises: bool = False
    """Whether it leads to a `raise`."""
    is_own: bool = True
    """Whether no other outcome of its test is taken by fewer tests."""


class Reasons:
    def __init__(self, file: str) -> None:
        tree = ast.parse(Path(file).read_bytes())
        self._functions = [each for each in ast.walk(tree) if isinstance(each, _Function)]
        self.of = functools.cache(self._read)

    def _read(self, branch: Branch, outcome: bool, *, is_both_ways: bool) -> Reason:
        holders = [each for each in self._functions if _spans(each, branch.line)]
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            if holders and branch.kind not in ("except", "case"):
                test = ast.parse(f"({branch.text})", mode="eval").body
                return _Reading(holders[-1], branch, test).reason(outcome, is_both_ways)
        words = condition(branch, outcome)
        link = "on" if branch.kind == "except" else "when"
        return Reason(branch, outcome, words and f"{link}_{words}", Sway.ACTS, frozenset())


class _Reading:
    def __init__(self, function: _Function, branch: Branch, test: ast.expr) -> None:
        self._branch, self._test = branch, test
        self._parameters = {each.arg for each in ast.walk(function) if isinstance(each, ast.arg)}
        nodes = [e for e in ast.walk(function) if getattr(e, "lineno", 0) <= branch.line]
        self._nodes = sorted(nodes, key=lambda each: getattr(each, "lineno", 0))
        self._given: dict[str, list[ast.expr]] = {}
        self._items: dict[str, ast.expr] = {}
        self._counters: dict[str, ast.expr] = {}
        self._entries: dict[str, str] = {}
        for node in self._nodes:
            self._note(node)

    def reason(self, outcome: bool, is_both_ways: bool) -> Reason:
        test, sources = self._spelt_out(), frozenset(map(snake, self._sources()))
        branch = replace(self._branch, text=ast.unparse(test))
        arm = self._arm(outcome)
        last = arm[-1] if arm else None
        sway = (
            Sway.DECIDES if isinstance(last, _LEAVING) else Sway.SKIPS if arm == [] else Sway.ACTS
        )
        if branch.kind == "for":
            has_items = outcome or is_both_ways
            iterated = _iterated(test)
            things = snake(noun(iterated))
            is_plural = singular(things) != things
            is_named = things not in ("", "value", "self")
            is_named &= is_plural or not isinstance(iterated, ast.Call)
            none = "no_" if is_plural else "empty_"
            phrase = f"with_{'' if has_items else none}{things}" * is_named
            sway = Sway.ACTS if has_items else Sway.SKIPS
        elif outcome and (counted := self._counted()):
            phrase = f"with_several_{snake(noun(counted))}"
        else:
            phrase = f"when_{condition(branch, outcome)}" * self._is_telling(test)
        return Reason(branch, outcome, phrase, sway, sources, isinstance(last, ast.Raise))

    def _is_telling(self, test: ast.expr) -> bool:
        """Not if it is about a constant, or about a local whose name means nothing to a caller."""
        match test:
            case ast.Compare(ast.Compare()) | ast.IfExp():
                return False
            case ast.Compare(ast.Constant(), _, [inner, *_]) | ast.Compare(inner):
                return self._is_telling(inner)
            case ast.UnaryOp(_, inner) | ast.BinOp(inner) | ast.NamedExpr(_, inner):
                return self._is_telling(inner)
            case ast.Call(ast.Name("len" | "isinstance" | "callable"), [inner, *_]) | ast.Call(
                ast.Attribute(inner, "startswith" | "endswith")
            ):
                return self._is_telling(inner)
        name = noun(test)
        if name == "value" and name not in _words(test):
            return False
        is_local = name in self._given or name in self._items
        return not isinstance(test, ast.Constant) and not (is_local and _SHORT.fullmatch(name))

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                if isinstance(target, ast.Name):
                    self._given.setdefault(target.id, []).append(value)
                else:
                    self._items |= dict.fromkeys(_names(target), value)
            case ast.For(target, items) | ast.comprehension(target, items):
                self._items |= dict.fromkeys(_names(target), items)
                match target, items:
                    case ast.Tuple([ast.Name(count), _]), ast.Call(ast.Name("enumerate"), [_]):
                        self._counters[count] = _iterated(items)
                    case ast.Tuple([ast.Name(key), ast.Name(held)]), ast.Call(function) if noun(
                        function
                    ).endswith("items"):
                        self._entries |= {key: "key", held: "value"}

    def _counted(self) -> ast.expr | None:
        """For a test that an item is not the first, what it is an item of."""
        match self._test:
            case ast.Name(name) | ast.Compare(
                ast.Name(name), [ast.Gt() | ast.NotEq()], [ast.Constant(0)]
            ):
                return self._counters.get(name)
        return None

    def _spelt_out(self) -> ast.expr:
        meaning = self._meaning

        class Spell(ast.NodeTransformer):
            def visit_Name(self, node: ast.Name) -> ast.expr:
                return meaning(node.id) or node

        test: ast.expr = Spell().visit(copy.deepcopy(self._test))
        return test

    def _meaning(self, name: str) -> ast.expr | None:
        if not _VAGUE.fullmatch(name) or name in self._parameters:
            return None
        match self._given.get(name, []):
            case [ast.Attribute() | ast.Call() | ast.Subscript() | ast.Compare() as value]:
                is_question = isinstance(self._test, ast.Name) and isinstance(value, ast.Compare)
                is_match = getattr(getattr(value, "func", None), "attr", "") in ("match", "search")
                is_telling = not _VAGUE.fullmatch(noun(value))
                return value if is_question or is_match or is_telling else None
            case [] if self._entries.get(name) == "key":
                return ast.Name("key", ast.Load())
            case [] if name in self._items and name not in self._counters:
                many = noun(_iterated(self._items[name]))
                is_plural = singular(many) != many and many.isidentifier()
                one = singular(many) if is_plural else self._entries.get(name)
                return ast.Name(one, ast.Load()) if one else None
        return None

    def _sources(self) -> set[str]:
        found: set[str] = set()
        pending = [self._test]
        for each in pending:
            new = set(_words(each)) - found
            found |= new
            pending += (value for name in new for value in self._given.get(name, ()))
            pending += (self._items[name] for name in new if name in self._items)
        return found

    def _arm(self, outcome: bool) -> list[ast.stmt] | None:
        """What the outcome leads to, if it is of an `if` or a `while`. An `elif` is nothing yet."""
        wanted = ast.dump(self._test)
        for node in reversed(self._nodes):
            if isinstance(node, ast.If | ast.While) and _spans(node.test, self._branch.line):
                for part, is_negated in _operands(node.test, False):
                    if ast.dump(part) == wanted:
                        arm = node.body if outcome != is_negated else node.orelse
                        is_elif = arm is node.orelse and arm and isinstance(arm[0], ast.If)
                        return [] if is_elif else arm
        return None


def _spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _operands(test: ast.expr, is_negated: bool) -> Iterator[tuple[ast.expr, bool]]:
    yield test, is_negated
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from _operands(test.operand, not is_negated)
    for each in test.values if isinstance(test, ast.BoolOp) else ():
        yield from _operands(each, is_negated)


def _iterated(node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(ast.Name(name), [inner, *_]) | ast.Call(ast.Attribute(inner, name), []):
            return _iterated(inner) if name in _SEE_THROUGH else node
    return node


def _names(target: ast.expr) -> Iterator[str]:
    parts = (each for each in ast.walk(target) if isinstance(each, ast.Name))
    return (each.id for each in parts if isinstance(each.ctx, ast.Store))


def _words(node: ast.expr) -> Iterator[str]:
    for each in ast.walk(node):
        match each:
            case ast.Name(word) | ast.Attribute(_, word) | ast.Constant(str(word)):
                yield word
