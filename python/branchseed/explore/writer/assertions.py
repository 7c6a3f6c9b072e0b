"""Chooses among the checks that have held: those that tell this outcome from the others."""

import itertools
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from branchseed.explore import limits
from branchseed.explore.sandbox.checks import is_dull
from branchseed.explore.sandbox.protocol import SILENCE, About, Check
from branchseed.explore.search.flaws import SLIP
from branchseed.generation.scripts import Script

_EFFECTS = (About.CHANGE, About.ORDER, About.FILE, About.OUTPUT, About.LOG, About.WARNING)
_TYPE = re.compile(r"isinstance\(result, (\S+)\)|type\(result\)")
_SUBJECT = re.compile(r".*?(?=\.assert_|\.call_count|\.read_|\.is_file| == | is )|.*")
_LITERAL = re.compile(r"'([^']{2,})'|(?<![\w\[])(\d+)\b")
_WRITES = re.compile(r"""\b(unlink|remove|rmtree|rename|write\w*)\(|\bopen\(.*["'][wa]b?["']""")
_PRINTS = re.compile(r"\b(print|echo)\(|\bstdout\b")
_CHANGERS = "(?:add|append|clear|discard|extend|insert|pop|remove|set|sort|update|write)\\w*"
_NOTHING = re.compile(r"result (is None|== (''|0|\[\]|\{\}|\(\)|set\(\)))|(len|set)\(result\).*")
_LEAKED = re.compile(r"\bnamespace\(|Mock'$|\b(Type|Attribute)Error: ('\w+' object|expected )")
_TELLING = 2


@dataclass(frozen=True, slots=True)
class Setting:
    """What surrounds one test."""

    script: Script
    rivals: Sequence[Sequence[Check]]
    """What has held in the other tests of the same callable."""
    code: str
    """The callable's."""
    parameters: Mapping[str, str]
    """For the objects that it is given."""
    near: Container[str]
    """The words at and just after the conditions that set the test apart."""
    alarms: Sequence[Container[str]]
    """For each of some faults, the checks that would notice it. Its own condition's is first."""
    is_first: bool = True
    """Of its callable's tests. The later ones leave out what all of them share."""


def chosen(checks: list[Check], setting: Setting) -> list[Check]:
    checks = [check for check in checks if not _is_accident(check)]
    found = _without_implied(_natural(checks, setting))
    for alarm in setting.alarms:
        if not any(check.text in alarm for check in found):
            found += [check for check in checks if check.text in alarm][:1]
    return sorted(found, key=lambda check: check.about is not About.RESULT)


def _without_implied(checks: list[Check]) -> list[Check]:
    """The keys and entries of a mapping that is asserted whole."""
    wholes = [subject_of(each) for each in checks if each.text.startswith("dict(")]
    parts = tuple(form.format(e) for e in wholes for form in ("{}[", "set({})", "len({})"))
    return [each for each in checks if not each.text.startswith(parts)]


def _natural(checks: list[Check], setting: Setting) -> list[Check]:
    effects = [e for about in _EFFECTS for e in _telling(_best(checks, about), setting, _TELLING)]
    result = _about_result(checks, setting, 0 if effects else _TELLING)
    is_none = [check.text for check in result] == ["result is None"]
    is_weak = is_none or all(_TYPE.match(check.text) for check in result)
    if not is_weak or any("._" not in subject_of(each) for each in effects):
        effects = [each for each in effects if "._" not in subject_of(each)]
    read = setting.script.lines[-1]
    effects = [e for e in effects if not _is_cached(e, setting) and subject_of(e) != read]
    gives_nothing = is_procedure(setting.code)
    if is_weak and not effects:
        alarming = [
            e for e in _best(checks, About.NOTE) if any(e.text in a for a in setting.alarms)
        ]
        effects = alarming[-1:] or list(_left_alone(checks, setting, is_none and not gives_nothing))
        effects = effects[:_TELLING] or _best(checks, About.NOTE)[-1:]
    effects = effects or ([] if result else _telling(_unchanged(checks), setting, 1))
    effects += [each for each in checks if is_callback(each) and each not in effects][:_TELLING]
    return effects if is_none and gives_nothing and effects else result + effects


def is_callback(check: Check) -> bool:
    """What a function of the test's is given matters, even if its reply is scripted."""
    return check.about is About.QUESTION and bool(re.match(r"\w+\.assert_\w+\(.+\)", check.text))


def is_idle(checks: Sequence[Check]) -> bool:
    """Whether the call has neither given nor done anything."""
    is_none = any(check.text == "result is None" for check in checks)
    return is_none and not any(check.about in _EFFECTS for check in checks)


def shows_something(script: Script, checks: Sequence[Check]) -> bool:
    """Whether it has done something, or given more than nothing, its input or a slip's text.

    A list or a dict that cannot be spelt mostly holds some odd object that it was given.
    """
    if any(map(_is_accident, checks)):
        return False
    results = [check for check in checks if check.about is About.RESULT and not check.tier]
    is_given = bool(results) and not _NOTHING.fullmatch(results[0].text)
    value = results[0].text.removeprefix("result == ") if results else ""
    is_passed = re.search(rf"[( =]{re.escape(value)}[,)]", script.lines[-1])
    is_given &= not (value.endswith(("'", '"', "]", "}", ")")) and is_passed)
    return is_given or any(check.about in _EFFECTS or is_callback(check) for check in checks)


def is_procedure(code: str) -> bool:
    return not re.search(r"(?m)(^\s*|: )return (?!None\b)\S", code)


def may_change(code: str, name: str) -> bool:
    """Whether it assigns a field or an entry of that name, or changes what the name holds."""
    name = re.escape(name)
    assigning = rf"""[.'"]{name}['"]?\]? [-+|]?= """
    changing = rf"""\b{name}['"]?\]?(?:\.{_CHANGERS}\(|\[.*\] [-+|]?= )|\bdel [\w.]*\b{name}\["""
    return bool(re.search(f"{assigning}|{changing}", code))


def subject_of(check: Check) -> str:
    found = _SUBJECT.match(check.text)
    return re.sub(r"^(?:len|list|dict|repr|set|str)\((.*)\)$", r"\1", found[0]) if found else ""


def _is_accident(check: Check) -> bool:
    """Whether it expects the text of a slip, or of a stand-in."""
    return bool(SLIP.search(check.text) or _LEAKED.search(check.text))


def _is_cached(check: Check, setting: Setting) -> bool:
    """Whether it looks into a private field or a cache that the callable itself never names."""
    found = re.search(r"\.(_\w+(?=[.\[])|\w*cache\b)", subject_of(check))
    return bool(found and found[1] not in setting.code and found[1] not in setting.near)


def _about_result(checks: list[Check], setting: Setting, least: int) -> list[Check]:
    """A constructor's result needs no check of its type."""
    result = [check for check in checks if check.about is About.RESULT]
    best = min((check.tier for check in result), default=0)
    types = [check for check in result if check.tier == best and _TYPE.match(check.text)]
    parts = [check for check in result if check.tier == best and check not in types]
    call = setting.script.lines[-1]
    is_made = any(f"result, {call.partition('(')[0]})" in check.text for check in types)
    told = _telling(parts, setting, least if is_made else max(least, 1))
    return types * (not (is_made and (told or not least))) + told


def _telling(checks: list[Check], setting: Setting, least: int) -> list[Check]:
    """Those to which the branch, the inputs or other tests give a point; others up to `least`."""
    given = {"".join(each) for each in _LITERAL.findall(setting.script.text)} - {"0"}
    spoken = set(re.findall(r"(\w+) ?=", setting.script.text)) - {"subject"}
    names = set(re.findall(r"(?m)^(\w+) = ", setting.script.text))

    def worth(check: Check) -> int:
        subject, _, expected = check.text.replace(" is ", " == ").partition(" == ")
        is_near = any(
            word in setting.near or word in spoken for word in re.findall(r"\w+", subject)[-1:]
        )
        is_given = expected.lstrip("[(").partition(",")[0].rstrip("])") in names
        is_given |= any("".join(each) in given for each in _LITERAL.findall(expected))
        sharing = sum(check in rival for rival in setting.rivals)
        is_own = sharing * 2 < len(setting.rivals) and not (is_dull(check) and sharing)
        is_whole = subject.startswith(("str(", "set(")) or (
            subject.startswith("len(") and not expected[2:]
        )
        way = re.sub(r"^.*\.call_args\.\w+\[[^]]*\]", "", subject_of(check))
        depth = max(len(re.findall(r"[.\[]", way)) - 2, 0)
        is_alarm = not is_dull(check) and any(check.text in each for each in setting.alarms[:1])
        key = re.search(r"\[('[^']*')\]$", subject)
        if key and f"{key[1]}: {expected}" in setting.script.text:
            return 2 * is_alarm  # An entry that is still as the test has given it.
        if sharing == len(setting.rivals) > 0 and not setting.is_first:
            return 2 * is_alarm + (is_near or is_given)
        return (
            2 * (is_near or is_alarm)
            + 2 * is_given
            + is_own
            + is_whole
            + (not is_dull(check))
            - depth
        )

    ranked = sorted(((worth(check), check) for check in checks), key=lambda each: -each[0])
    # Where many parts refer to one of the test's objects, the first says it for all.
    alike = [re.sub(r".*(?=\.\w+ is [a-z_]\w*$)", "", check.text) for _, check in ranked]
    ranked = [each for place, each in enumerate(ranked) if alike.index(alike[place]) == place]
    kept = [check for score, check in ranked[: limits.ASSERTED_ATTRIBUTES] if score >= _TELLING]
    kept += [check for score, check in ranked[len(kept) : least] if score > 0]
    kept = kept or [check for _, check in ranked[:least]]
    for rival in setting.rivals:
        if all(check in rival for check in kept) and len(kept) <= limits.ASSERTED_ATTRIBUTES:
            kept += [check for _, check in ranked if check not in rival][:1]
    return [check for check in checks if check in kept]


def _left_alone(checks: list[Check], setting: Setting, is_answer: bool) -> Iterator[Check]:
    """For a call that has done nothing: first, that it has not done what it does in other tests.

    Where its None is an answer, only what the code could have changed is worth a line.
    """
    done = [check for rival in setting.rivals for check in rival if check.about in _EFFECTS]
    changed = {subject_of(check) for check in done}
    lines = *setting.script.before, *setting.script.lines
    orders = dict.fromkeys(subject_of(c).partition(".")[2] for c in done if c.about is About.ORDER)
    methods = [each for each in orders if each.isidentifier()]
    for check in checks:
        name, _, rest = check.text.partition(".")
        if rest == "mock_calls == []" and (methods or not is_answer):
            is_clear = methods and [e for e in lines if "Mock(" in e] == [f"{name} = mock.Mock()"]
            text = f"{name}.{methods[0]}.assert_not_called()" if is_clear else check.text
            is_scripted = any(line.startswith(f"{name}.") for line in lines)
            yield replace(check, text=check.text if is_scripted else text)
    still = _unchanged(checks)
    is_writer = any(e.about is About.FILE for e in done) or _WRITES.search(setting.code)
    is_printer = any(e.about is About.OUTPUT for e in done) or _PRINTS.search(setting.code)
    changed = set() if is_answer else changed
    yield from (e for e in still if subject_of(e) in changed or (is_writer and is_of_file(e)))
    yield from (e for e in checks if is_printer and e.text == SILENCE)
    for check in itertools.filterfalse(is_of_file, still):
        last = re.findall(r"\w+", subject_of(check))[-1]
        name = setting.parameters.get(last, last)
        if subject_of(check) not in changed and may_change(setting.code, name):
            yield check
    asked = [e for e in _best(checks, About.QUESTION) if "mock_calls" not in e.text]
    yield from [e for e in asked if not is_answer or not e.tier][-1:]


def _unchanged(checks: list[Check]) -> list[Check]:
    return [each for each in _best(checks, About.UNCHANGED) if each.text != SILENCE]


def is_of_file(check: Check) -> bool:
    return bool(re.match(r"\w*\.?Path_*\(", check.text))


def _best(checks: list[Check], about: About) -> list[Check]:
    """The most exact for each thing."""
    by_thing: dict[str, Check] = {}
    for check in sorted((c for c in checks if c.about is about), key=lambda check: check.tier):
        by_thing.setdefault(subject_of(check) if about is not About.OUTPUT else "", check)
    return list(by_thing.values())
