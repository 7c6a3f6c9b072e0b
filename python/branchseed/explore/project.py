"""How pytest would set the project up before it imports a test file."""

import configparser
import fnmatch
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from branchseed import UsageError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

DJANGO_SETTINGS = "DJANGO_SETTINGS_MODULE"
_OPTIONS = ("addopts", "python_files", "pythonpath", DJANGO_SETTINGS)
# In pytest's order, each with its table.
_FILES = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


@dataclass(frozen=True, slots=True)
class Prelude:
    """What runs before the module is imported."""

    django_settings: str = ""
    conftests: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.django_settings or self.conftests)


@dataclass(frozen=True, slots=True)
class Project:
    folders: tuple[str, ...] = ()
    """For the import path."""
    prelude: Prelude = Prelude()
    uses_django: bool = False
    """Then a module may import well without the prelude, and still not work."""
    test_files: tuple[str, ...] = ()
    """The patterns of those that pytest collects, if the project has its own."""

    def test_file(self, module: str, mark: str) -> str:
        """The mark keeps its name apart from those of the suite, as pytest needs."""
        stem = f"{module.replace('.', '_')}_{mark}"
        patterns = [os.path.basename(each) for each in self.test_files]
        names = [f"test_{stem}.py"]
        for pattern in patterns:
            before, star, after = pattern.rpartition("*")
            glue = "_" * (after[:1].isalpha())
            names += [f"{before.replace('*', '')}{stem}{glue}{after}"] if star else []
        return next((n for n in names if any(fnmatch.fnmatch(n, p) for p in patterns)), names[0])


def project_of(test_folder: str) -> Project:
    """For a test file in that folder, which need not exist yet."""
    here, folder = Path.cwd(), Path(os.path.abspath(test_folder))
    start = folder if folder.is_relative_to(here) else here
    above = (start, *start.parents)
    found = ((each, options) for each in above if (options := _options_in(each)) is not None)
    root, options = next(found, (here, {}))
    folders = tuple(os.path.abspath(root / each) for each in options.get("pythonpath", ()))
    conftests = [each / "conftest.py" for each in reversed(above) if each.is_relative_to(root)]
    conftests = [each for each in conftests if each.is_file()]
    settings = os.environ.get(DJANGO_SETTINGS) or "".join(options.get(DJANGO_SETTINGS, ()))
    added = options.get("addopts", ())
    settings = next((each[5:] for each in added if each.startswith("--ds=")), settings)
    uses_django = bool(settings) or any(b"django" in each.read_bytes() for each in conftests)
    patterns = tuple(options.get("python_files", ()))
    return Project(folders, Prelude(settings, tuple(map(str, conftests))), uses_django, patterns)


def _options_in(folder: Path) -> dict[str, list[str]] | None:
    for name, table in _FILES.items():
        file = folder / name
        try:
            options = _table(file, table) if file.is_file() else None
            if options is not None:
                return {key: _words(options.get(key) or "") for key in _OPTIONS}
        except (OSError, TypeError, ValueError, configparser.Error) as error:
            reason = str(error).splitlines()[0].rstrip(".")
            raise UsageError(f"Cannot read pytest's settings in {file}: {reason}.") from None
    return None


def _table(file: Path, name: str) -> dict[str, Any] | None:
    text = file.read_text("utf-8-sig", "replace")
    if "pytest" not in text + file.name:  # One that is not meant for pytest may be broken.
        return None
    if file.suffix == ".toml":
        table: Any = tomllib.loads(text)
        for key in name.split("."):
            table = table and table.get(key)
        return None if table is None else dict(table.get("ini_options", table))
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    parser.read_string(text)
    return dict(parser[name]) if parser.has_section(name) else None


def _words(option: Any) -> list[str]:
    return shlex.split(option) if isinstance(option, str) else list(map(str, option))
