"""How Pynguin is run on a module: the same for every pool, but for where its values come from."""

from pathlib import Path

import corpus

# Its defaults, but that it may call what `explore` may call: private functions and properties.
SEARCH = ("--element-visibility", "ALL", "--generate-field-statements", "True")
# Assertions and minimisation come after the search, add no coverage, and take most of the time.
OUTPUT = (
    *("--assertion-generation", "NONE", "--test-case-minimization-strategy", "NONE"),
    *("--format-with-black", "False", "--statistics-backend", "NONE", "--no-rich"),
)
# Where a dependency has C code it would fork for each test, which takes four times as long.
_IN_PROCESS = ("--use-master-worker", "False", "--subprocess-if-recommended", "False")
# The default of five seconds on the clock is too short for instrumenting on a busy machine.
_PATIENCE = ("--maximum-module-execution-timeout", "300")
_NO_SEEDING = ("--constant-seeding", "False", "--dynamic-constant-seeding", "False")


def arguments(
    pool: str, module: str, budget: str, seed: str, packages: Path, scratch: Path
) -> list[str]:
    return [
        *("--project-path", str(packages), "--module-name", module),
        *("--output-path", str(scratch), "--maximum-test-executions", budget, "--seed", seed),
        *SEARCH,
        *OUTPUT,
        *_IN_PROCESS,
        *_PATIENCE,
        *(_NO_SEEDING if pool == "none" else ()),
    ]


def written(module: str, scratch: Path) -> Path:
    return scratch / f"test_{module.rpartition('.')[2]}.py"


def environment(packages: Path, scratch: Path) -> dict[str, str]:
    """Pynguin has no sandbox, so its home is the scratch folder and the network is refused."""
    return {
        "PYTHONPATH": f"{corpus.HERE / 'offline'}:{packages}",
        "PYTHONHASHSEED": "0",
        "HOME": str(scratch),
        "XDG_CONFIG_HOME": str(scratch),
    }
