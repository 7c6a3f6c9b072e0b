"""Chooses among the checks that have held: those that say what the call did, and few of them."""

import re
from collections.abc import Container

from branchseed.explore import limits
from branchseed.explore.sandbox.protocol import About, Check

_EFFECTS = (About.CHANGE, About.ORDER, About.FILE, About.OUTPUT, About.LOG, About.WARNING)
_WEAK = re.compile(r"isinstance\(result, |type\(result\)|result is None$")
_SUBJECT = re.compile(r".*?(?=\.assert_|\.call_count|\.read_|\.is_file| == | is )|.*")


def chosen(checks: list[Check], words: Container[str]) -> list[Check]:
    """`words` are those of the called code. If it has done nothing, they say what it left alone."""
    result = [check for check in checks if check.about is About.RESULT]
    best = min((check.tier for check in result), default=0)
    result = [check for check in result if check.tier == best]
    effects = [check for about in _EFFECTS for check in _best(checks, about)]
    if all(_WEAK.match(check.text) for check in result) and not effects:
        still = _best(checks, About.UNCHANGED, most=None)
        named = [c for c in still if re.findall(r"\w+", _subject(c))[-1] in words]
        effects = _best(checks, About.QUESTION)[-2:] + named[:2] or still[:1] * (not result)
    is_idle = [check.text for check in result] == ["result is None"]
    return effects if is_idle and any(e.about in _EFFECTS for e in effects) else result + effects


def _best(
    checks: list[Check], about: About, most: int | None = limits.ASSERTED_ATTRIBUTES
) -> list[Check]:
    """The most exact for each thing. What is private counts only if nothing else does."""
    by_thing: dict[str, Check] = {}
    for check in sorted((c for c in checks if c.about is about), key=lambda check: check.tier):
        by_thing.setdefault(_subject(check) if about is not About.OUTPUT else "", check)
    found = [check for check in checks if check in by_thing.values()]
    public = [check for check in found if "._" not in _subject(check)]
    return (public if public and most else found)[:most]


def _subject(check: Check) -> str:
    found = _SUBJECT.match(check.text)
    return found[0].removeprefix("len(").removesuffix(")") if found else ""
