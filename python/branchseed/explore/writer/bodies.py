"""One test's statements, as syntax trees."""

import ast
import builtins
import keyword
import re
from collections.abc import Container
from dataclasses import dataclass

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import About
from branchseed.explore.writer import layout
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.phrases import snake
from branchseed.generation.cases import Call, children, kind_of, object_at
from branchseed.generation.names import free_names

FIXTURES = ("caplog", "capsys")
# pytest has fixtures of these names, or a test file has other uses for them.
RESERVED = frozenset((*FIXTURES, "cache", "clock", "mock", "pytest", "request", "result"))
_SPECIAL = re.compile(r"[][\\.^$*+?{}|()]")


@dataclass(slots=True)
class Body:
    draft: Draft
    statements: list[ast.stmt]
    needs: tuple[str, ...]

    @property
    def tree(self) -> ast.Module:
        return ast.Module(self.statements, [])


def body_of(draft: Draft, catalog: Catalog) -> Body:
    script = draft.script
    *steps, last = ast.parse("\n".join(script.lines)).body
    needs = [*script.needs, *(need for check in draft.checks for need in check.needs)]
    # The module may have a `result` of its own.
    result = "outcome" if "result" in free_names(ast.parse(script.text)) else "result"
    conditions = [_parsed(c.text, result) for c in draft.checks if c.about is not About.WARNING]
    around = [_parsed(c.text, result) for c in draft.checks if c.about is About.WARNING]
    if draft.raised and not draft.is_finding:
        needs += draft.raised.needs
        around = [_raises(draft.raised.name, draft.message, len(script.within) > 0)]
    call, asserted = _asserting(last, conditions, result, may_inline=not around)
    steps += _within([ast.withitem(each) for each in around], call) + asserted
    items: list[ast.withitem] = []
    if script.within:
        (arranging,) = ast.parse(f"with {', '.join(script.within)}: pass").body
        assert isinstance(arranging, ast.With)
        used = free_names(ast.Module(steps, []))
        items = [
            each if each.optional_vars and "clock" in used else ast.withitem(each.context_expr)
            for each in arranging.items
        ]
    body = Body(draft, ast.parse("\n".join(script.before)).body + _within(items, steps), (*needs,))
    _name_objects(body, catalog)
    return body


def free_name(wanted: str, taken: Container[str]) -> str:
    """For a local variable, or empty if there is none like it."""
    for name in (wanted, f"other_{wanted}", f"third_{wanted}") if wanted else ():
        is_reserved = keyword.iskeyword(name) or hasattr(builtins, name) or name in RESERVED
        if name.isidentifier() and name not in taken and not name.startswith("test"):
            if not is_reserved:
                return name
            return free_name(f"{wanted}_object", taken)
    return ""


def _parsed(text: str, result: str) -> ast.expr:
    condition = ast.parse(text, mode="eval").body
    for node in ast.walk(condition):
        if isinstance(node, ast.Name) and node.id == "result":
            node.id = result
    return condition


def _within(items: list[ast.withitem], statements: list[ast.stmt]) -> list[ast.stmt]:
    if items and len(statements) == 1 and isinstance(statements[0], ast.With):
        return [ast.With([*items, *statements[0].items], statements[0].body, lineno=0)]
    return [ast.With(items, statements, lineno=0)] if items else statements


def _asserting(
    last: ast.stmt, conditions: list[ast.expr], result: str, *, may_inline: bool
) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The call, and the assertions after it."""
    about_result = [each for each in conditions if result in free_names(each)]
    call: ast.stmt = last
    if isinstance(last, ast.Expr) and about_result:
        call = ast.Assign([ast.Name(result, ast.Store())], last.value, lineno=0)
        match about_result:
            case [ast.Compare(left=ast.Name(), ops=signs, comparators=expected) as only]:
                inline = ast.Assert(ast.Compare(last.value, signs, expected))
                if may_inline and len(f"        {layout.flat(inline)}") <= limits.LINE_LENGTH:
                    call, conditions = inline, [each for each in conditions if each is not only]
    return [call], [ast.Expr(c) if _asserts_itself(c) else ast.Assert(c) for c in conditions]


def _asserts_itself(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("assert_")


def _raises(expected: str, message: str, is_nested: bool) -> ast.expr:
    """The message is matched by its first words, as many as fit on the line."""
    words = message[: limits.MESSAGE_LENGTH + 1].partition("\n")[0].split(" ")
    if len(message) > limits.MESSAGE_LENGTH:
        words.pop()
    while text := " ".join(words).strip():
        pattern = _SPECIAL.sub(r"\\\g<0>", text)
        call = ast.parse(f"pytest.raises({expected}, match={pattern!r})", mode="eval").body
        if len(f"    with {layout.flat(call)}:") + 4 * is_nested <= limits.LINE_LENGTH:
            return call
        words.pop()
    return ast.parse(f"pytest.raises({expected})", mode="eval").body


def _name_objects(body: Body, catalog: Catalog) -> None:
    """After the parameter that gets it, or else after its class."""
    case = body.draft.case
    calls = [node for node in case.nodes() if isinstance(node, Call)]
    taken, names = set(free_names(body.tree)), {}
    for index, node in enumerate(case.objects):
        own = object_at(index)
        passed = (a.parameter for call in calls for a in call.arguments if a.value == own)
        cls = catalog.classes.get(kind_of(node))
        maker = cls.name if cls else getattr(node, "name", "").rpartition(".")[2]
        is_receiver = own in (children(call)[-1] for call in calls if call.receiver)
        wanted = [*passed, maker][:: -1 if is_receiver and cls else 1]
        found = (free_name(snake(each), taken) for each in wanted if len(snake(each)) > 1)
        names[own.text] = next(filter(None, found), own.text)
        taken.add(names[own.text])
    for part in ast.walk(body.tree):
        if isinstance(part, ast.Name):
            part.id = names.get(part.id, part.id)
