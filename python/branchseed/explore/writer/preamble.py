"""The helpers and the fixture with which a written file carries its conditions."""

import ast
import functools
import inspect
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from branchseed.explore import carried, limits
from branchseed.explore.conditions import MOMENT_TEXT, NOTHING, Arrangement, Use
from branchseed.explore.places import import_root, within
from branchseed.explore.writer import layout
from branchseed.explore.writer.imports import Imports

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
_IMPORTS = ("import calendar", "import importlib.util", "import pytest")


@dataclass(frozen=True, slots=True)
class Plan:
    """How a file gets the module."""

    module: str
    file: str
    packages: tuple[str, ...]
    """The project's outermost modules."""
    arrangement: Arrangement
    uses: Use
    """By the import."""
    own_copy: bool
    """Whether the file imports a copy of its own, and not the one that other tests share."""
    own_place: bool = True
    """Without one its tests run where they are, since they use nothing around them."""

    def is_fresh(self, uses: Use) -> bool:
        """Whether a test needs a copy of its own. Those of the file's copy share its place."""
        return bool(uses & (Use.STATE | Use.PLACE if self.own_copy else Use.STATE))

    def decorators(self, uses: Use) -> list[str]:
        names = ["fresh_import"] * self.is_fresh(uses) + _helper_names(uses)
        return [f"@_{name}()" for name in names]

    def needs_clock(self, tests: Iterable[Use]) -> bool:
        return any(Use.CLOCK in uses for uses in (*tests, self.uses))


def preamble(plan: Plan, tests: Sequence[Use], imports: Imports, *, diverts: bool) -> list[str]:
    """Call it before a test claims a name, since the helpers' text is not renamed."""
    imports_anew = plan.own_copy or any(map(plan.is_fresh, tests))
    used = functools.reduce(Use.__or__, tests, plan.uses if imports_anew else NOTHING)
    names = ["own_place"] * plan.own_place + _helper_names(used)
    names += ["own_files"] * bool(plan.arrangement.files or diverts) + [
        "own_modules"
    ] * imports_anew
    blocks = [_helper(name) for name in names]
    if imports_anew:
        blocks.append(_fresh_import(plan))
    scope = ', scope="module"' if plan.own_copy else ""
    entered = "_fresh_import" if plan.own_copy else "_own_place"
    if plan.own_place:
        blocks.append(
            f"@pytest.fixture(autouse=True{scope})\n"
            f"def _surroundings():\n    with {entered}():\n        yield"
        )
    imports.reserve(ast.parse("\n".join(blocks)), (*_carried_imports(), *_IMPORTS))
    return blocks


def _helper_names(uses: Use) -> list[str]:
    return [name for use, name in _HELPERS.items() if use in uses]


def _fresh_import(plan: Plan) -> str:
    lines, arrangement = [], plan.arrangement
    entered = ["_own_place()"]
    if arrangement.variables:
        lines.append(_assignment("variables", repr(dict(sorted(arrangement.variables.items())))))
        entered = ["_own_place(**variables)"]
    if arrangement.files:
        root = import_root(plan.module, plan.file)
        files = {_spelt(path, root): content for path, content in arrangement.files.items()}
        outermost = plan.module.partition(".")[0]
        is_package = os.path.dirname(plan.file) != root
        found = "submodule_search_locations[0]" if is_package else "origin"
        lines.append(_assignment("spec", f"importlib.util.find_spec({outermost!r})"))
        lines.append(_assignment("files", repr(files)))
        entered.append(f"_own_files(os.path.dirname(spec.{found}), files)")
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


def _spelt(path: str, root: str) -> str:
    """A path near the code moves with the checkout."""
    for folder in (root, os.path.realpath(root)):
        holder = os.path.dirname(path.rstrip("/"))
        above = os.path.dirname(folder)
        if within(path, [folder if above == "/" else above]) or within(folder, [holder]):
            return os.path.relpath(path, folder) + "/" * path.endswith("/")
    return path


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
