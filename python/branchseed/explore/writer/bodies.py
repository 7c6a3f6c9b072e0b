"""One test's statements, as syntax trees."""

import ast
import builtins
import re
from collections.abc import Callable
from dataclasses import dataclass

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import About
from branchseed.explore.writer import idioms, layout
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.phrases import snake
from branchseed.explore.writer.variables import free_name
from branchseed.generation.cases import Call, children, kind_of, object_at
from branchseed.generation.consumers import ENTERING, THROWING
from branchseed.generation.names import free_names
from branchseed.generation.scripts import singular

_READING = re.compile(r"^(\w+\()?(result|subject\w*)[.\[]|^(str|repr)\(|Path\(|== \w+\(")
_ITEM = re.compile(r"(?:result|subject\w*)(?:\.\w+)*\.(\w+)\[[^\]]+\](?=\.)")
_LONG_TEXT = re.compile(r"""(['"])(?:(?!\1).){24,}\1""")
_SPECIAL = re.compile(r"[][\\.^$*+?{}|()]")


@dataclass(slots=True)
class Body:
    draft: Draft
    statements: list[ast.stmt]
    needs: tuple[str, ...]

    @property
    def tree(self) -> ast.Module:
        return ast.Module(self.statements, [])


def body_of(draft: Draft, catalog: Catalog, *, is_case: bool = False) -> Body:
    """In one case of several, a long text will have given way to a parameter."""
    script = draft.script
    *steps, last = ast.parse("\n".join(script.lines)).body
    needs = [*script.needs, *(need for check in draft.checks for need in check.needs)]
    # The module may have a `result` of its own.
    result = "outcome" if "result" in free_names(ast.parse(script.text)) else "result"
    naming, texts = _shortened(
        [c.text for c in draft.checks if c.about is not About.WARNING], draft
    )
    conditions = [_parsed(text, result) for text in texts]
    warned = (check for check in draft.checks if check.about is About.WARNING)
    around = [ast.withitem(_parsed(check.text, result)) for check in warned]
    if draft.raised and not draft.is_finding:
        needs += draft.raised.needs
        around = [ast.withitem(_raises(draft.raised.name, "" if draft.status else draft.message))]
    if draft.status:
        around[0].optional_vars = ast.Name("raised", ast.Store())
        conditions.insert(0, _parsed(f"raised.value.code == {int(draft.status)}", result))
    elif _expects_any_error(draft):
        around[0].optional_vars = ast.Name("raised", ast.Store())  # Else any failure would pass.
        conditions.insert(0, _parsed("raised.type is Exception", result))
    steps, last = _hoisted([*steps, last], draft)

    def fits(assertion: ast.stmt) -> bool:
        line = (
            _LONG_TEXT.sub("expected", layout.flat(assertion))
            if is_case
            else layout.flat(assertion)
        )
        return not (around or naming or ENTERING in needs) and len(line) + 8 <= limits.LINE_LENGTH

    call, asserted = _asserting(last, conditions, result, fits)
    call = [idioms.as_with(each) if {ENTERING, THROWING} & {*needs} else each for each in call]
    asserted[:0] = (
        ast.Assign([ast.Name(n, ast.Store())], _parsed(t, result), lineno=0) for n, t in naming
    )
    # Reading an object or a file may take what the test has arranged.
    is_settled = not any(_READING.search(text) for text in texts) and not naming
    steps, call = ([idioms.as_reading(e) for e in each] for each in (steps, call))
    steps += _within(around, call) + asserted * (not is_settled)
    items: list[ast.withitem] = []
    if script.within:
        (arranging,) = ast.parse(f"with {', '.join(script.within)}: pass").body
        assert isinstance(arranging, ast.With)
        used = free_names(ast.Module(steps, []))
        items = [
            each if each.optional_vars and "clock" in used else ast.withitem(each.context_expr)
            for each in arranging.items
        ]
    after = asserted * is_settled
    opening = dict.fromkeys(check.before for check in draft.checks)
    set_up = idioms.with_keywords(ast.parse("\n".join((*opening, *script.before))).body)
    set_up = idioms.with_own_mocks(set_up, items, [*steps, *after])
    tree = ast.Module(set_up + _within(items, steps) + after, [])
    idioms.with_named_replies(tree)
    needs += idioms.with_short_names(tree, needs, catalog.imports)
    body = Body(draft, tree.body, (*needs,))
    _name_objects(body, catalog)
    return body


def _expects_any_error(draft: Draft) -> bool:
    raised = draft.raised
    is_bare = bool(raised and raised.name == "Exception" and raised.is_exact)
    return is_bare and not draft.message and not draft.is_finding


def _shortened(texts: list[str], draft: Draft) -> tuple[list[tuple[str, str]], list[str]]:
    """An item of which much is asserted gets a name. With that name and what it stands for."""
    items = [found for text in texts if (found := _ITEM.match(text))]
    taken = set(re.findall(r"(?<![.\w])\w+", " ".join((draft.script.text, *texts))))
    for found in items:
        name = free_name(singular(found[1].strip("_")), taken)
        is_last = found[0].startswith("result") and all(
            found[0] in t for t in texts if "result" in t
        )
        if (
            name
            and not is_last
            and sum(each[0] == found[0] for each in items) >= limits.FIXTURE_USERS
        ):
            return [(name, found[0])], [text.replace(found[0], name) for text in texts]
    return [], texts


def _hoisted(statements: list[ast.stmt], draft: Draft) -> tuple[list[ast.stmt], ast.stmt]:
    """A long call has its objects made first, under their parameters' names."""
    calls = [node for node in draft.case.nodes() if isinstance(node, Call) and node.action]
    declared = {c.name.rpartition(".")[2]: [a.parameter for a in c.arguments] for c in calls}
    taken = {*re.findall(r"(?<![.\w])\w+\b(?!=)", draft.script.text), *draft.script.needs}
    taken.update(word for check in draft.checks for word in re.findall(r"^\w+", check.text))
    done: list[ast.stmt] = []

    def shorten(call: ast.expr) -> None:
        if not isinstance(call, ast.Call) or len(layout.flat(call)) <= limits.LINE_LENGTH - 16:
            return
        values = [*call.args, *(each.value for each in call.keywords)]
        parameters = declared.get(layout.flat(call.func).rpartition(".")[2], [])
        for index, (value, parameter) in enumerate(zip(values, parameters, strict=False)):
            is_made = any(isinstance(each, ast.Call) for each in ast.walk(value))
            is_made &= not isinstance(value, ast.Lambda)
            name = free_name(snake(parameter), taken)
            if is_made and name and len(layout.flat(value)) > limits.FIXTURE_LENGTH:
                taken.add(name)
                shorten(value)
                done.append(ast.Assign([ast.Name(name, ast.Store())], value, lineno=0))
                if index < len(call.args):
                    call.args[index] = ast.Name(name, ast.Load())
                else:
                    call.keywords[index - len(call.args)].value = ast.Name(name, ast.Load())

    for statement in statements:
        if isinstance(statement, ast.Assign | ast.Expr):
            shorten(statement.value)
        done.append(statement)
    return done[:-1], done[-1]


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
    last: ast.stmt, conditions: list[ast.expr], result: str, fits: Callable[[ast.stmt], bool]
) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The call, and the assertions after it."""
    about_result = [each for each in conditions if result in free_names(each)]
    call: ast.stmt = last
    if isinstance(last, ast.Expr) and about_result:
        call = ast.Assign([ast.Name(result, ast.Store())], last.value, lineno=0)
        match about_result:
            case [ast.Compare(left=ast.Name(), ops=signs, comparators=expected) as only]:
                inline = ast.Assert(idioms.plain_truth(ast.Compare(last.value, signs, expected)))
                if fits(inline):
                    call, conditions = inline, [each for each in conditions if each is not only]
    return [call], [ast.Expr(c) if _asserts_itself(c) else ast.Assert(c) for c in conditions]


def _asserts_itself(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("assert_")


def _raises(expected: str, message: str) -> ast.expr:
    """A long message is matched by its first words. A KeyError's is in quotes."""
    message = re.sub(r"^'([^']* [^']*)'$", r"\1", message)
    words = message[: limits.MESSAGE_LENGTH + 1].partition("\n")[0].split(" ")
    if len(message) > limits.MESSAGE_LENGTH:
        words.pop()
    pattern = _SPECIAL.sub(r"\\\g<0>", " ".join(words).strip().rstrip(".:,"))
    match = f", match={pattern!r}" * bool(pattern)
    return ast.parse(f"pytest.raises({expected}{match})", mode="eval").body


def _name_objects(body: Body, catalog: Catalog) -> None:
    """After the parameter that gets it, or else after its class."""
    case = body.draft.case
    calls = [node for node in case.nodes() if isinstance(node, Call)]
    taken = {part.id for part in ast.walk(body.tree) if isinstance(part, ast.Name)}
    names = {}
    for index, node in enumerate(case.objects):
        own = object_at(index)
        passed = (a.parameter for call in calls for a in call.arguments if a.value == own)
        cls = catalog.classes.get(kind_of(node))
        maker = cls.name if cls else getattr(node, "name", "").rpartition(".")[2]
        if cls and cls.bases and hasattr(builtins, snake(maker)):
            maker = cls.bases[0].rpartition(".")[2]
        is_receiver = own in (children(call)[-1] for call in calls if call.receiver)
        noun = snake(maker).rpartition("_")[2]
        is_noun = len(noun) > 2 and free_name(noun, ()) == noun
        makers = [noun] * (len(maker) > limits.VARIABLE_LENGTH and is_noun) + [maker]
        wanted = [*makers, *passed] if is_receiver and cls else [*passed, *makers]
        found = [free_name(snake(each), taken) for each in wanted if len(snake(each)) > 1]
        found += [free_name("instance", taken)] * is_receiver
        found.sort(key=lambda name: name.startswith(("other_", "third_", "given_")))
        names[own.text] = next(filter(None, found), own.text)
        taken.add(names[own.text])
    for part in ast.walk(body.tree):
        if isinstance(part, ast.Name):
            part.id = names.get(part.id, part.id)
