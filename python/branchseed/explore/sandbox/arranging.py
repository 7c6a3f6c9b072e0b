"""Imports the module again and again, until it has a stand-in for all that it needs."""

import os
from collections.abc import Iterator
from dataclasses import replace

from branchseed.explore import limits, made_up
from branchseed.explore.conditions import Arrangement
from branchseed.explore.errors import ExploreError
from branchseed.explore.places import Places, within
from branchseed.explore.privacy import Privacy
from branchseed.explore.sandbox.child import Child
from branchseed.explore.sandbox.protocol import Failure, Loaded, Means, Setup

_HOPELESS = ("", "ModuleNotFoundError", "SyntaxError", "IndentationError")


def arrange(setup: Setup, privacy: Privacy) -> tuple[Setup, Child]:
    """The set-up that worked, and its running child. Raises ExploreError if none does."""
    arranger = _Arranger(setup, privacy)
    try:
        arranger.run()
    except BaseException:
        arranger.child.stop()
        raise
    return arranger.setup, arranger.child


class _Arranger:
    def __init__(self, setup: Setup, privacy: Privacy) -> None:
        self._privacy = privacy
        self._places = Places(setup.path)
        self._attempts = self._rounds = 0
        self._has_dropped = False
        self._met: set[object] = set()
        self.setup = replace(setup, view=privacy.view(with_data=False))
        self.child = Child(self.setup)

    def run(self) -> None:
        while True:
            loaded = self.child.loaded
            if self._add_files(loaded):
                continue
            if loaded.failure is None:
                break
            if not self._get_further(loaded, loaded.failure):
                tried = self.setup.arrangement
                stand_ins = [*tried.variables, *filter(os.path.exists, tried.files)]
                given = f", with stand-ins for {', '.join(stand_ins)}" if stand_ins else ""
                reason = loaded.failure.reason + given
                raise ExploreError(f"Cannot import {self.setup.module}: {reason}.")
        if harmed := [path for path in loaded.escaped if os.path.lexists(path)]:
            raise ExploreError(
                f"Importing {self.setup.module} changes {harmed[0]} in a way that a written test "
                "cannot prevent; move that into a function."
            )

    def _try(self, arrangement: Arrangement) -> Loaded:
        self._attempts += 1
        self.child.stop()
        view = self._privacy.view(with_data=False)
        self.setup = replace(self.setup, arrangement=arrangement, view=view)
        self.child = Child(self.setup)
        return self.child.loaded

    def _add_files(self, loaded: Loaded) -> bool:
        """An overlay shows all writes at once. Without one, the first ends the import."""
        self._rounds += 1
        known = self.setup.arrangement.files
        new = {name: content for name, content in self._stand_ins(loaded) if name not in known}
        most = limits.FILE_ROUNDS // (3 if loaded.means is Means.NAMESPACES else 1)
        if not new:
            return False
        if self._rounds > most and not any(map(os.path.lexists, new)):
            return self._drop_passing_names(set(map(os.path.dirname, new)))
        if self._attempts >= limits.IMPORT_ATTEMPTS:
            return False
        files = known | new
        absent = [name for name, content in files.items() if content is False]
        needed = {
            name: content
            for name, content in sorted(files.items())
            if content or not within(name, (each for each in absent if each != name))
        }
        self._try(replace(self.setup.arrangement, files=needed))
        return True

    def _drop_passing_names(self, folders: set[str]) -> bool:
        """The import makes new names in these folders each time. Only those that recur stay."""
        if self._has_dropped:
            return False
        self._has_dropped = True
        start = self.setup.arrangement
        doubtful = {n for n, c in start.files.items() if not c and os.path.dirname(n) in folders}
        kept = {name: content for name, content in start.files.items() if name not in doubtful}
        again = {name for name, _ in self._stand_ins(self._try(replace(start, files=kept)))}
        if recurring := {name: start.files[name] for name in sorted(doubtful & again)}:
            self._try(replace(start, files=kept | recurring))
        return True

    def _stand_ins(self, loaded: Loaded) -> Iterator[tuple[str, str | bool]]:
        privacy = self._privacy
        for path, look in loaded.looked.items():
            if not os.path.exists(path):
                # It may be there when the tests run.
                is_near = self._places.kind(path) != "system"
                if is_near and (look.by_changer or privacy.holds_secrets(path)):
                    yield path, False
            elif not privacy.is_private(path):
                continue
            elif os.path.isfile(path):
                yield path, privacy.stand_in(path)
            elif look.listed:
                yield f"{path}/", False
        for path in loaded.changed:
            if os.path.isdir(path):
                yield f"{path}/", False
            elif os.path.isfile(path):
                content = privacy.stand_in(path)
                yield path, content if path in loaded.looked else content is True
            elif not os.path.exists(path):
                yield path, False

    def _get_further(self, loaded: Loaded, failure: Failure) -> bool:
        """Keeps the first change after which the import fails later or in a new way."""
        start = self.setup.arrangement
        self._met.add(_essence(loaded, start))
        for arrangement in self._changes(start, loaded, failure):
            if self._attempts >= limits.IMPORT_ATTEMPTS:
                break
            tried = self._try(arrangement)
            if tried.failure is None:
                return True
            is_new = _essence(tried, arrangement) not in self._met
            if is_new and tried.failure.lines >= failure.lines:
                return True
        self.setup = replace(self.setup, arrangement=start)
        return False

    def _changes(self, start: Arrangement, loaded: Loaded, why: Failure) -> Iterator[Arrangement]:
        if why.kind in _HOPELESS:
            return
        given = start.variables
        asked = list(dict.fromkeys(reversed(loaded.variables)))

        def with_variables(added: dict[str, str]) -> Arrangement:
            return replace(start, variables=given | added)

        def first_values(names: list[str]) -> Iterator[Arrangement]:
            if new := {name: made_up.values(name)[0] for name in names if name not in given}:
                yield with_variables(new)

        yield from first_values([*why.missing, *(name for name in asked if name in why.message)])
        for name in asked:
            if name not in given:
                yield from first_values([name])
                continue
            for value in dict.fromkeys((*made_up.values(name), *why.literals)):
                if value != given[name]:
                    yield with_variables({name: value})
        yield from first_values(asked if len(asked) > 1 else [])
        for name in (name for name in asked[:1] if name not in given):
            yield from (with_variables({name: value}) for value in why.literals)
        # What git ignores may also be data that a build has made.
        plain = [name for name, content in start.files.items() if content is not True]
        plain = [n for n in plain if os.path.isfile(n) and not self._privacy.holds_secrets(n)]
        if plain:
            for name in plain:
                self._privacy.reveal(name)
            yield replace(start, files=start.files | dict.fromkeys(plain, True))


def _essence(loaded: Loaded, arrangement: Arrangement) -> object:
    """A message may quote a made-up value, and is no news for that."""
    assert loaded.failure is not None
    message = loaded.failure.message
    for value in sorted(arrangement.variables.values(), key=len, reverse=True):
        message = message.replace(value, "")
    return loaded.failure.kind, loaded.failure.lines, message, frozenset(loaded.variables)
