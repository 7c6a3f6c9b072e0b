import argparse
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(description="Moves stock.")
    parser.add_argument("item")
    parser.add_argument("-n", "--count", type=int, default=1)
    parser.add_argument("--by", choices=["road", "rail"], default="road")
    parser.add_argument("--tag", action="append")
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("-v", action="count", default=0)
    options = parser.parse_args()
    if options.dry_run and options.item == "salt":
        return "rehearsed"
    if options.by == "rail" and options.count > 30:
        return "train"
    if options.tag and "cold" in options.tag:
        return "cooled"
    return "loud" if options.v >= 2 else "quiet"


def with_commands(argv=None):
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("list")
    load = commands.add_parser("load")
    load.add_argument("file", type=Path)
    options = parser.parse_args(argv)
    if options.command is None:
        return "help"
    if options.command == "load" and options.file.exists():
        return "loaded"
    return "nothing"


def with_words(words: list[str]):
    parser = argparse.ArgumentParser()
    parser.add_argument("--force", action="store_true")
    parser.add_argument("--depth", type=int)
    options = parser.parse_args(words)
    if options.force:
        return "forced"
    return "deep" if options.depth == 9 else "shallow"
