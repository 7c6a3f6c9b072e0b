"""The helpers and the fixture with which a written file carries its conditions."""

import ast
import functools
import inspect
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from branchseed.explore import carried, limits
from branchseed.explore.conditions import MOMENT_TEXT, NOTHING, Arrangement, Reset, Use
from branchseed.explore.writer import layout
from branchseed.explore.writer.anchors import FOLDER, Anchor
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.imports import Imports
from branchseed.generation.cases import display_source

CLOCK_LIBRARY = "time-machine"

# The outermost first.
_HELPERS = {
    Use.INTERPRETER: "kept_interpreter",
    Use.LOGGING: "kept_logging",
    Use.DECIMAL: "kept_decimal",
    Use.WARNINGS: "no_warnings",
    Use.NETWORK: "no_network",
    Use.EXIT_HANDLERS: "no_exit_handlers",
    Use.CLOCK: "fixed_clock",
    Use.CHANCE: "fixed_chance",
    Use.FINALISERS: "finalised",
}
_FIXED_CLOCK = f'''\
@contextlib.contextmanager
def _fixed_clock(moment="{MOMENT_TEXT}"):
    """The clock stands still, in UTC."""
    time_machine = pytest.importorskip("time_machine", reason="needs {CLOCK_LIBRARY}")
    seconds = calendar.timegm(time.strptime(moment, "%Y-%m-%d %H:%M:%S"))
    with time_machine.travel(seconds, tick=False) as clock:
        yield clock'''
_IMPORTS = ("import calendar", "import importlib.util", "import pwd", "import pytest")


@dataclass(frozen=True, slots=True)
class Plan:
    """How a file gets the module."""

    module: str
    file: str
    anchor: Anchor
    packages: tuple[str, ...]
    """The project's outermost modules."""
    arrangement: Arrangement
    uses: Use
    """By the import."""
    resets: frozenset[Reset]
    """For what the module keeps, and other tests may have changed."""
    own_copy: bool
    """Whether the file imports a copy of its own, and not the one that other tests share."""
    own_place: bool = True
    """Without one its tests run where they are, since they use nothing around them."""

    def is_fresh(self, uses: Use) -> bool:
        """Whether a test needs a copy of its own. Stand-ins are in the place of the import."""
        has_stand_ins = self.arrangement.variables or self.arrangement.files
        return bool(uses & (Use.STATE | Use.PLACE if has_stand_ins else Use.STATE))

    def moves(self, uses: Use) -> bool:
        """Whether a test of the file's copy leaves the place of that import for a new one."""
        return self.own_copy and Use.PLACE in uses and not self.is_fresh(uses)

    def decorators(self, uses: Use) -> list[str]:
        marks = ['@pytest.mark.filterwarnings("ignore")'] * (Use.WARNINGS in uses)
        names = ["fresh_import"] * self.is_fresh(uses) + ["own_place"] * self.moves(uses)
        names += _helper_names(uses & ~Use.WARNINGS)
        return marks + [f"@_{name}()" for name in names]

    def needs_clock(self, tests: Iterable[Use]) -> bool:
        return any(Use.CLOCK in uses for uses in (*tests, self.uses))


def preamble(plan: Plan, drafts: Sequence[Draft], imports: Imports) -> list[str]:
    """Call it before a test claims a name, since the helpers' text is not renamed."""
    tests = [draft.uses & ~Use.WARNINGS for draft in drafts]
    items = [item for each in drafts for item in each.script.within]
    diverts = any(item.startswith("_own_files") for item in items)
    imports_anew = plan.own_copy or any(map(plan.is_fresh, tests))
    used = functools.reduce(Use.__or__, tests, plan.uses if imports_anew else NOTHING)
    names = ["own_place"] * plan.own_place + _helper_names(used)
    names += ["own_files"] * bool(plan.arrangement.files or diverts) + [
        "own_modules"
    ] * imports_anew
    blocks = [_helper(name) for name in names]
    if plan.arrangement.files or any(FOLDER in item for item in items):
        blocks.append(_code_folder(plan))
    if imports_anew:
        blocks.append(_fresh_import(plan))
    scope = ', scope="module"' if plan.own_copy else ""
    entered = "_fresh_import" if plan.own_copy else "_own_place"
    if plan.own_place:
        blocks.append(
            f"@pytest.fixture(autouse=True{scope})\n"
            f"def _surroundings():\n    with {entered}():\n        yield"
        )
    shared = (draft.resets for draft in drafts if not plan.is_fresh(draft.uses))
    if resets := frozenset(() if plan.own_copy else plan.resets).union(*shared):
        blocks.append(_module_state(sorted(resets)))
    imports.reserve(ast.parse("\n".join(blocks)), (*_carried_imports(), *_IMPORTS))
    return blocks


def _module_state(resets: Sequence[Reset]) -> str:
    calls = (ast.parse(f"monkeypatch.setattr({e.target!r}, {e.value})").body[0] for e in resets)
    return "\n".join(
        (
            "@pytest.fixture(autouse=True)",
            "def _module_state(monkeypatch):",
            '    """Each test starts from what the import left, and leaves what it found."""',
            *(layout.statement(each, 1) for each in calls),
        )
    )


def _helper_names(uses: Use) -> list[str]:
    return [name for use, name in _HELPERS.items() if use in uses]


def _fresh_import(plan: Plan) -> str:
    lines, arrangement = [], plan.arrangement
    entered = ["_own_place()"]
    if arrangement.variables:
        lines.append(_assignment("variables", repr(dict(sorted(arrangement.variables.items())))))
        entered = ["_own_place(**variables)"]
    if arrangement.files:
        pairs = ((plan.anchor.source(path), repr(held)) for path, held in arrangement.files.items())
        files = display_source("dict", [part for pair in pairs for part in pair])
        lines += _assignment("folder", FOLDER), _assignment("files", files)
        entered.append("_own_files(folder, files)")
    entered += (f"_{name}()" for name in _helper_names(plan.uses))
    lines.append(_assignment("packages", repr(list(plan.packages))))
    entered.append("_own_modules(*packages)")
    opening = f"    with {', '.join(entered)}:"
    if len(opening) > limits.LINE_LENGTH:
        opening = "    with (\n" + "".join(f"        {each},\n" for each in entered) + "    ):"
    return "\n".join(
        (
            "@contextlib.contextmanager",
            "def _fresh_import():",
            '    """A new copy of the module, which knows only these surroundings."""',
            *lines,
            opening,
            layout.statement(ast.parse(f"importlib.import_module({plan.module!r})").body[0], 2),
            "        yield",
        )
    )


def _assignment(name: str, value: str) -> str:
    return layout.statement(ast.parse(f"{name} = {value}").body[0], 1)


def _code_folder(plan: Plan) -> str:
    is_package = os.path.dirname(plan.file) != plan.anchor.root
    found = "submodule_search_locations[0]" if is_package else "origin"
    spec = _assignment("spec", f"importlib.util.find_spec({plan.module.partition('.')[0]!r})")
    return f"def {FOLDER}:\n{spec}\n    return os.path.dirname(spec.{found})"


def _helper(name: str) -> str:
    """Its text, without annotations and under a private name."""
    if name == "fixed_clock":
        return _FIXED_CLOCK
    text = inspect.getsource(getattr(carried, name))
    lines = text.splitlines()
    functions = (n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef))
    for function in functions:
        for argument in ast.walk(function.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        head = f"def {function.name}({ast.unparse(function.args)}):"
        lines[function.lineno - 1] = " " * function.col_offset + head
    return re.sub(r"(?m)^def ", "def _", "\n".join(lines))


def _carried_imports() -> list[str]:
    body = ast.parse(inspect.getsource(carried)).body
    return [ast.unparse(each) for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
