"""The text of the pytest file."""

import ast
import collections
import re
from collections.abc import Sequence

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import Check
from branchseed.explore.writer import layout
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.imports import Imports
from branchseed.explore.writer.preamble import CLOCK_LIBRARY, Plan, preamble
from branchseed.generation.cases import Call, Code, kind_of
from branchseed.generation.names import free_names

_INDENT = "    "
_SPECIAL = re.compile(r"[][\\.^$*+?{}|()]")
_ON_SUBJECT = re.compile(r"[\w.]*\(?subject\b")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def render(plan: Plan, drafts: Sequence[Draft], catalog: Catalog) -> tuple[str, list[str]]:
    """The file, and each draft's name in it."""
    imports = Imports(plan.module, catalog.imports)
    names = names_of(drafts, catalog)
    uses = [draft.uses for draft in drafts]
    diverts = any(item.startswith("_own_files") for each in drafts for item in each.script.within)
    helpers = preamble(plan, uses, imports, diverts=diverts)
    tests = []
    for name, draft in zip(names, drafts, strict=True):
        is_apart = plan.own_copy or plan.is_fresh(draft.uses)
        own = imports.within_a_function(plan.packages) if is_apart else None
        lines = _statements(draft, own or imports)
        if own and (local := "\n\n".join(own.blocks("", _INDENT))):
            lines.insert(0, local + "\n")
        lines[:0] = (f"{_INDENT}# {note}" for note in draft.notes)
        tests.append("\n".join((*plan.decorators(draft.carried), f"def {name}():", *lines)))
    head, *definitions = imports.blocks(plan.module.partition(".")[0])
    summary = f"Generated tests that pin the present behaviour of {plan.module}."
    if plan.needs_clock(uses):
        summary += (
            f"\n\nTests that read the clock need {CLOCK_LIBRARY}, and are skipped without it.\n"
        )
    body = "\n\n\n".join((head, *helpers, *definitions, *tests))
    return f'"""{summary}"""\n\n{body}\n', names


def _statements(draft: Draft, imports: Imports) -> list[str]:
    script = draft.script
    within = f"with {', '.join(script.within)}: pass" if script.within else ""
    tree = ast.parse("\n".join((*script.before, within, *script.lines)))
    checks = _chosen(draft.checks)
    conditions = [ast.parse(check.text, mode="eval").body for check in checks]
    # The module may have a `result` of its own.
    result = "outcome" if "result" in free_names(tree) else "result"
    for node in (node for condition in conditions for node in ast.walk(condition)):
        if isinstance(node, ast.Name) and node.id == "result":
            node.id = result
    stored = (n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    local = (*stored, result)
    imports.provide(tree, draft.script.needs, local)
    for check, condition in zip(checks, conditions, strict=True):
        imports.provide(condition, check.needs, local)
    *statements, last = tree.body
    lines, depth = [], 1
    for statement in statements:
        lines.append(layout.statement(statement, depth))
        depth += isinstance(statement, ast.With)
    if draft.raised:
        expected = ast.parse(draft.raised.name, mode="eval").body
        imports.provide(expected, draft.raised.needs)
        lines.append(_raises(layout.flat(expected), draft.message, _INDENT * depth))
        lines.append(layout.statement(last, depth + 1))
    else:
        lines += _asserting(last, conditions, result, depth)
    return lines


def _chosen(checks: list[Check]) -> list[Check]:
    """For the result and for the subject, the most exact checks that have held."""
    chosen = []
    for about_subject in (False, True):
        group = [each for each in checks if bool(_ON_SUBJECT.match(each.text)) == about_subject]
        best = min((check.tier for check in group), default=0)
        chosen += [check for check in group if check.tier == best]
    telling = [check for check in chosen if not check.text.startswith("isinstance(subject")]
    return telling or chosen


def _asserting(last: ast.stmt, conditions: list[ast.expr], result: str, depth: int) -> list[str]:
    about_result = [each for each in conditions if result in free_names(each)]
    statements: list[ast.stmt] = [last]
    if isinstance(last, ast.Expr) and about_result:
        statements = [ast.Assign([ast.Name(result)], last.value, lineno=0)]
        match about_result:
            case [ast.Compare(left=ast.Name(), ops=signs, comparators=expected)]:
                inline = ast.Assert(ast.Compare(last.value, signs, expected))
                if len(_INDENT * depth + layout.flat(inline)) <= limits.LINE_LENGTH:
                    statements, conditions = [inline], conditions[1:]
    statements += map(ast.Assert, conditions)
    return [layout.statement(statement, depth) for statement in statements]


def _raises(expected: str, message: str, indent: str) -> str:
    """The message is matched by its first words, as many as fit on the line."""
    words = message[: limits.MESSAGE_LENGTH + 1].partition("\n")[0].split(" ")
    if len(message) > limits.MESSAGE_LENGTH:
        words.pop()
    while text := " ".join(words).strip():
        pattern = _SPECIAL.sub(r"\\\g<0>", text)
        raw = pattern != text and pattern.isascii() and pattern.isprintable() and '"' not in pattern
        quoted = f'r"{pattern}"' if raw else layout.flat(ast.Constant(pattern))
        line = f"{indent}with pytest.raises({expected}, match={quoted}):"
        if len(line) <= limits.LINE_LENGTH:
            return line
        words.pop()
    return f"{indent}with pytest.raises({expected}):"


def names_of(drafts: Sequence[Draft], catalog: Catalog) -> list[str]:
    names: dict[str, None] = {}
    counts: collections.Counter[str] = collections.Counter()
    for draft in drafts:
        name = stem = "test_" + _stem(draft, catalog)
        while name in names:
            counts[stem] += 1
            name = f"{stem}_{counts[stem] + 1}"
        names[name] = None
    return list(names)


def _stem(draft: Draft, catalog: Catalog) -> str:
    """What is called, with which options, and how it ends."""
    case = draft.case.up_to(len(draft.script.lines) - 1)
    last = case.steps[-1]
    words = []
    if case.subject is not None and not (isinstance(last, Call) and last.receiver is None):
        cls = catalog.classes.get(kind_of(case.subject))
        words.append(cls.name if cls else getattr(case.subject, "name", ""))
    if isinstance(last, Call):
        words += ["set", last.name] if last.form == "set" else [last.name]
        action = catalog.actions.get(last.action)
        optional = {each.name for each in action.parameters if not each.required} if action else ()
        options = [each.parameter for each in last.arguments if each.parameter in optional]
        if options and options != ["*"] and not draft.raised:
            words += ["with", *options[:2]]
    elif isinstance(last, Code):
        words.append(last.text.partition("(")[0])
    if draft.raised:
        words += ["raises", draft.raised.name.rpartition(".")[2]]
    elif returned := re.fullmatch(
        r"result is (\w+)", draft.checks[1].text if draft.checks[1:] else ""
    ):
        words += ["returns", returned[1]] if returned[1] != "None" or case.subject is None else []
    return "_".join(re.findall(r"[^\W_]+", _WORD_START.sub("_", " ".join(words)))).lower()
