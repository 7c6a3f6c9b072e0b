"""`python -m branchseed` runs the native program that was installed with this package."""

import os
import sys
from importlib import metadata
from pathlib import Path


def find_program() -> Path | None:
    """The installer's record knows the place for every scheme, `--user` included."""
    try:
        installed = metadata.files("branchseed") or []
    except metadata.PackageNotFoundError:
        installed = []
    places = [Path(file.locate()) for file in installed if file.name == "branchseed"]
    places.append(Path(sys.executable).with_name("branchseed"))
    return next((place for place in places if place.is_file()), None)


def main() -> None:
    program = find_program()
    if program is None:
        sys.exit("branchseed: the native program is missing; install the package again.")
    os.environ["BRANCHSEED_PYTHON"] = sys.executable
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
