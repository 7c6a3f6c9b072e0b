"""Writes the tables and plots of docs/results.md, and the README's headline, from the CSV files.

Only what stands between `<!-- generated: NAME -->` and `<!-- end -->` is replaced. The tables with
a row for each module go to modules.md, beside the CSV files.
"""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "benchmarks" / "results"
_PAGES = (ROOT / "docs" / "results.md", ROOT / "README.md")
_MODULES = """# Each module

`benchmarks/publish.py` writes this page from the CSV files beside it. A cell is a percentage: of
branches covered, or of mutants killed. `docs/results.md` has the method and its limits.
"""
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def outdated(results: Path) -> dict[Path, str]:
    """Each file that must change, with its new text. Results elsewhere get a page beside them."""
    from page.sections import TITLES, Sections  # Late: SciPy and Matplotlib take seconds to load.

    sections = Sections(results)
    if results.resolve() == RESULTS:
        pages = {path: path.read_text(encoding="utf-8") for path in _PAGES}
    else:
        parts = (
            f"## {title}\n\n<!-- generated: {section.__name__} -->\n<!-- end -->\n"
            for section, title in TITLES.items()
        )
        pages = {results / "results.md": "\n".join(("# Results\n", *parts))}

    def fill(block: re.Match[str]) -> str:
        return f"{block[1]}\n{getattr(sections, block[2])()}\n\n{block[3]}"

    files = {path: _BLOCK.sub(fill, text) for path, text in pages.items()}
    tables = (f"## {title}\n\n{table}\n" for title, table in sections.by_module.items())
    files[results / "modules.md"] = "\n".join((_MODULES, *tables))
    files |= {next(iter(pages)).parent / name: svg for name, svg in sections.plots.items()}
    return {
        path: text
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def write(results: Path) -> None:
    for path, text in outdated(results).items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=RESULTS, metavar="DIR")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if outdated")
    options = parser.parse_args()
    if not options.results.is_dir():
        parser.error(f"{options.results} is not a folder")
    if not options.check:
        write(options.results)
    elif files := outdated(options.results):
        sys.exit(f"Outdated: {', '.join(map(str, files))}; run benchmarks/publish.py.")


if __name__ == "__main__":
    main()
