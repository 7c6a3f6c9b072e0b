"""The text of the pytest file."""

import ast
from collections.abc import Sequence

from branchseed.explore.catalog import Catalog
from branchseed.explore.writer import layout
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.fixtures import Fixture, fixtures_of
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
    shared = fixtures_of(found, lambda name: name not in catalog.imports and imports.claim(name))
    fixtures = [_fixture(each, plan, imports) for each in list(shared)]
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


def _fixture(fixture: Fixture, plan: Plan, imports: Imports) -> str:
    own = imports.within_a_function(plan.packages) if plan.own_copy else imports
    own.provide(ast.Module(fixture.statements, []), fixture.needs, [fixture.name])
    lines = _local_imports(own, imports) + [layout.statement(e, 1) for e in fixture.statements]
    return "\n".join(("@pytest.fixture", f"def {fixture.name}():", *lines))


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
