"""Which code a run is about: by its targets, and by the lines that have changed."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass

from branchseed import UsageError
from branchseed.engine import Engine
from branchseed.explore.gaps import Jump, Lines, Module, jumps
from branchseed.explore.places import within
from branchseed.generation.targets import Goal
from branchseed.results import Branch

_RANGE = re.compile(r"(\d+)(?:-(\d+))?")
_HUNK = re.compile(rb"(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@")
_COPIES = frozenset(("_vendor", "_vendored", "third_party", "vendored"))  # Of other projects.
_ALL = (1, 1 << 31)


@dataclass(frozen=True, slots=True)
class _Part:
    """Of a module."""

    function: str = ""
    lines: Lines = _ALL

    def holds(self, item: Jump | Branch) -> bool:
        is_inside = not self.function or f"{item.function}.".startswith(f"{self.function}.")
        first, last = self.lines
        spans = (
            (item.header, item.guarded) if isinstance(item, Jump) else [(item.line, item.end_line)]
        )
        return is_inside and any(max(first, low) <= min(last, high) for low, high in spans)


class Scope:
    """A wrong target or revision raises UsageError, before anything has run."""

    def __init__(
        self, engine: Engine, known: Sequence[Module], targets: Sequence[str], since: str | None
    ) -> None:
        self._engine = engine
        self._parts: dict[Module, list[_Part]] = {}
        for target in targets:
            self._add(target, known)
        if not targets:
            self._parts = {module: [_Part()] for module in filter(_is_product, known)}
        self._changed = None if since is None else _changes(since, list(self._parts), engine)

    def modules(self) -> list[Module]:
        """Sorted."""
        kept = (each for each in self._parts if self._changed is None or each in self._changed)
        return sorted(kept, key=lambda module: module.file)

    def jumps(self, module: Module) -> list[Jump]:
        changed = [_Part()] if self._changed is None else self._changed[module]
        return [
            jump
            for jump in jumps(self._engine, module.file)
            if any(part.holds(jump) for part in self._parts[module])
            and any(part.holds(jump) for part in changed)
        ]

    def goals(self, module: Module) -> list[Goal] | None:
        """None if the targets hold all of the module."""
        parts = self._parts[module]
        branches = (b for b in self._engine.branches(module.file) if any(p.holds(b) for p in parts))
        return None if _Part() in parts else [(b.id, each) for b in branches for each in b.outcomes]

    def _add(self, target: str, known: Sequence[Module]) -> None:
        name, _, detail = (target, "", "") if os.path.exists(target) else target.partition(":")
        found = _named(name, known)
        if not found:
            raise UsageError(
                f"{name} is no module, package, file or folder of the source "
                f"{os.path.relpath(self._engine.source)}; check its spelling, and --source."
            )
        if detail and len(found) > 1:
            found = [module for module in found if module.name == name] or found
            if len(found) > 1:
                raise UsageError(f"{name} holds several modules; name one before the colon.")
        part = self._part(found[0], detail.lstrip(":")) if detail else _Part()
        for module in found:
            self._parts.setdefault(module, []).append(part)

    def _part(self, module: Module, detail: str) -> _Part:
        if numbers := _RANGE.fullmatch(detail):
            first, last = int(numbers[1]), int(numbers[2] or numbers[1])
            if not 1 <= first <= last:
                raise UsageError(f"{detail} is no range of lines; write it as in 10-25.")
            return _Part(lines=(first, last))
        part = _Part(function=detail)
        if not any(map(part.holds, self._engine.branches(module.file))):
            raise UsageError(f"{module.name} has no function or class {detail} with a branch.")
        return part


def _named(name: str, known: Sequence[Module]) -> list[Module]:
    """A folder or a package is without its tests, unless it has nothing else."""
    if os.path.exists(name):
        found = [m for m in known if within(os.path.realpath(m.file), [os.path.realpath(name)])]
    else:
        found = [module for module in known if f"{module.name}.".startswith(f"{name}.")]
    return list(filter(_is_product, found)) or found


def _is_product(module: Module) -> bool:
    """Importing a script for building or for `python -m` would run it."""
    name = os.path.basename(module.file)
    is_script = name == "__main__.py" or module.name in ("setup", "noxfile")
    return not module.is_test and not is_script and _COPIES.isdisjoint(module.name.split("."))


def _changes(since: str, modules: list[Module], engine: Engine) -> dict[Module, list[_Part]]:
    """As a pull request shows them: what the revision has gained meanwhile is no change here."""
    folder = str(engine.source_folder)

    def git(*arguments: str) -> bytes:
        command = ["git", "--literal-pathspecs", "-C", folder, *arguments]
        try:
            ran = subprocess.run(
                command, capture_output=True, stdin=subprocess.DEVNULL, check=False
            )
        except FileNotFoundError:
            raise UsageError("--diff needs git, which is not installed.") from None
        if ran.returncode:
            reason = os.fsdecode(ran.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
            reason = reason or "it shares no history with HEAD, as in a shallow clone"
            raise UsageError(f"Cannot compare with {since}: {reason.rstrip('.')}.")
        return ran.stdout

    base = git("merge-base", "--end-of-options", since, "HEAD").decode().strip()
    plain = "--no-ext-diff", "--no-textconv", "--no-color", "--find-renames", "--relative"
    fields = iter(os.fsdecode(git("diff", *plain, "--name-status", "-z", base)).split("\0")[:-1])
    paths = ([next(fields) for _ in range(1 + status.startswith("R"))] for status in fields)
    edited = {names[-1]: names for names in paths}
    new = os.fsdecode(git("ls-files", "--others", "--exclude-standard", "-z")).split("\0")
    changes = {}
    for module in modules:
        name = os.path.relpath(module.file, folder)
        if name in new:
            changes[module] = [_Part()]
        elif name in edited:
            options = "--unified=0", "--inter-hunk-context=0", "--ignore-cr-at-eol", "--text"
            hunks = _HUNK.findall(git("diff", *plain, *options, base, "--", *edited[name]))
            spans = ((int(start), int(start) + int(count or 1) - 1) for start, count in hunks)
            changes[module] = [_Part(lines=span) for span in spans]
    return changes
