"""The text of the pytest file."""

import ast
import collections
from collections.abc import Sequence

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.conditions import Use
from branchseed.explore.writer import layout
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.grouping import Function, functions, names_of
from branchseed.explore.writer.imports import Imports
from branchseed.explore.writer.preamble import CLOCK_LIBRARY, Plan, preamble
from branchseed.explore.writer.variables import FIXTURES
from branchseed.generation.names import free_names

_INDENT = "    "


def render(plan: Plan, drafts: Sequence[Draft], catalog: Catalog) -> tuple[str, list[str]]:
    """The file, and each draft's name in it."""
    imports = Imports(plan.module, catalog.imports)
    uses = [draft.uses for draft in drafts]
    helpers = preamble(plan, drafts, imports)
    found = functions(drafts, catalog)
    fixtures = _fixtures(found, plan, imports, catalog)
    tests = [_function(each, drafts, plan, imports) for each in found]
    if any("pytest." in each for each in (*fixtures, *tests)):
        imports.reserve(ast.parse("pytest"), ["import pytest"])
    head, *definitions = imports.blocks(plan.module.partition(".")[0]) or [""]
    summary = f"Generated tests that pin the present behaviour of {plan.module}."
    if plan.needs_clock(uses):
        summary += (
            f"\n\nTests that read the clock need {CLOCK_LIBRARY}, and are skipped without it.\n"
        )
    body = "\n\n\n".join((head, *helpers, *definitions, *fixtures, *tests))
    return f'"""{summary}"""\n\n{body}\n', names_of(found)


def _fixtures(found: list[Function], plan: Plan, imports: Imports, catalog: Catalog) -> list[str]:
    """For an object that several tests begin with, and that takes more than a few words."""
    sharing = collections.defaultdict(list)
    for function in found:
        match function.body.statements:
            case [ast.Assign([ast.Name(name)], ast.Call() as made), _, *_]:
                is_plain = (
                    function.body.draft.uses in Use.VIEW and not function.body.draft.is_finding
                )
                if is_plain and set(function.parameters).isdisjoint(free_names(made)):
                    sharing[name, layout.flat(made)].append(function)
    fixtures: dict[str, str] = {}
    for (name, text), users in sorted(sharing.items(), key=lambda each: -len(each[1])):
        is_worth = len(users) >= limits.FIXTURE_USERS and len(text) > limits.FIXTURE_LENGTH
        is_free = name not in catalog.imports and name not in fixtures and "mock." not in text
        if is_worth and is_free and imports.claim(name):
            for function in users:
                first = function.body.statements.pop(0)
                function.fixtures.append(name)
            assert isinstance(first, ast.Assign)
            own = imports.within_a_function(plan.packages) if plan.own_copy else imports
            own.provide(first.value, users[0].body.needs)
            lines = [*_local_imports(own, imports), layout.statement(ast.Return(first.value), 1)]
            fixtures[name] = "\n".join(("@pytest.fixture", f"def {name}():", *lines))
    return list(fixtures.values())


def _function(function: Function, drafts: Sequence[Draft], plan: Plan, imports: Imports) -> str:
    body, draft = function.body, function.body.draft
    is_apart = plan.own_copy or plan.is_fresh(draft.uses)
    own = imports.within_a_function(plan.packages) if is_apart else imports
    named = free_names(body.tree)
    parameters = [*function.fixtures, *function.parameters, *(f for f in FIXTURES if f in named)]
    nodes = (node for node in ast.walk(body.tree) if isinstance(node, ast.Name))
    local = ["pytest", *parameters, *(node.id for node in nodes if isinstance(node.ctx, ast.Store))]
    local += (each.name for each in body.statements if isinstance(each, ast.ClassDef))
    own.provide(body.tree, body.needs, local)
    marks = [_cases(function, drafts)] if function.cases else []
    marks += [_expecting_failure(draft, imports)] if draft.is_finding else []
    lines = [f"{_INDENT}# {note}" for note in draft.notes if not function.cases]
    lines += _local_imports(own, imports)
    lines += (layout.statement(each, 1) for each in body.statements)
    signature = layout.signature(function.name, parameters)
    return "\n".join((*marks, *plan.decorators(draft.carried), signature, *lines))


def _local_imports(own: Imports, outer: Imports) -> list[str]:
    head = "" if own is outer else "\n\n".join(own.blocks("", _INDENT))
    return [f"{head}\n"] if head else []


def _cases(function: Function, drafts: Sequence[Draft]) -> str:
    names = [ast.Constant(each) for each in function.parameters]
    lines = ["@pytest.mark.parametrize("]
    lines.append(layout.item(ast.Tuple([*names]) if names[1:] else names[0], 1))
    lines.append(f"{_INDENT}[")
    for index, (label, values) in zip(function.members, function.cases.items(), strict=True):
        lines += (f"{_INDENT * 2}# {note}" for note in drafts[index].notes)
        row = ast.Call(ast.Name("pytest.param"), values, [ast.keyword("id", ast.Constant(label))])
        lines.append(layout.item(row, 2))
    return "\n".join((*lines, f"{_INDENT}],", ")"))


def _expecting_failure(draft: Draft, imports: Imports) -> str:
    assert draft.raised
    reason = f"likely a bug: {draft.raised.name} at {draft.raised.place}"
    text = f"pytest.mark.xfail(raises={draft.raised.name}, strict=True, reason={reason!r})"
    mark = ast.parse(text, mode="eval").body
    imports.provide(mark, draft.raised.needs, ["pytest"])
    return layout.decorator(mark)
