"""A test's case as its caller sees it: how the call ends, and what sets its inputs apart."""

import collections
import itertools
import re
from collections.abc import Container, Iterator, Sequence

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import SILENCE, About, Check
from branchseed.explore.writer.assertions import is_of_file, is_procedure, subject_of
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.operators import compares_hashes
from branchseed.explore.writer.phrases import snake
from branchseed.explore.writer.reasons import Reason, Sway
from branchseed.explore.writer.traits import traits
from branchseed.generation.cases import (
    Call,
    Case,
    Code,
    Const,
    is_object,
    kind_of,
    source,
)
from branchseed.generation.targets import Goal
from branchseed.results import Branch

_EMPTY = {"[]": "empty_list", "{}": "empty_dict", "''": "empty_string", "()": "empty_tuple"}
_VERBS = {
    About.CHANGE: "updates_",
    About.UNCHANGED: "keeps_",
    About.ORDER: "calls_",
    About.FILE: "changes_files",
    About.WARNING: "warns",
    About.LOG: "logs",
    About.NOTE: "logs",
    About.OUTPUT: "prints",
}
_SMALL_WORDS = re.compile(
    r"(_(a|an|the|of|to|for|in|on|with|is|be|not|and|or|as|by|has|have|does|must|could|can|got|\d+"
    r"|due|any|named|than|other|no|longer|exactly|one|only|that|this|it|its|from|at|are|should|cannot|was))+$"
)
_DANGLING = re.compile(
    r"_(requires?|expects?|needs?|takes?|accepts?|contains?|supposed|use|using|with|valid)$|^line_"
)
_APPOSITION = re.compile(r""" (['"])\S*\1(?= (not|is|was|does|already|must|has|cannot)\b)""")
_QUOTED = re.compile(r"""['"]([A-Za-z_]+)['"](?= \w)""")
_WORD = re.compile(r"[A-Za-z]+([/_-][A-Za-z]+)?|\d{1,3}")
_TRUTHS = {
    **dict.fromkeys(("str", "bytes", "list", "tuple", "set", "dict"), ("empty", "not_empty")),
    "bool": ("false", "true"),
    "int": ("zero", "not_zero"),
    "NoneType": ("none", "set"),
}
# How far a phrase is from what a person would say.
PLAIN, _HIDDEN, ASIDE, _REMOTE = 1.0, 2.0, 4.0, 5.0
_SWAYS = {Sway.DECIDES: 0.0, Sway.ACTS: 0.25, Sway.SKIPS: 1.5}
_LEVELS = ("debug", "info", "warning", "error", "exception", "critical")
_MESSAGE_WORDS = 8
_VAGUE = frozenset(("self", "cls", "None", "True", "False", "is", "not", "in", "and", "or"))


def callee(draft: Draft, catalog: Catalog) -> str:
    """A method goes without its class where its own name is telling."""
    case = _case(draft)
    last = case.steps[-1]
    if not isinstance(last, Call):
        return snake(last.text.partition("(")[0]) if isinstance(last, Code) else "value"
    if last.name.endswith("().invoke"):
        return snake(last.action)
    owner = last.receiver and case.resolved(last.receiver)
    cls = catalog.classes.get(kind_of(owner)) if owner else None
    holder, _, name = last.name.rpartition(".")
    named = cls.name if cls else getattr(owner, "name", holder)
    namesakes = sum(
        e.name.rpartition(".")[2] == name and bool(e.spans) for e in catalog.actions.values()
    )
    is_telling = namesakes == 1 and "_" in snake(name)
    return snake(f"{named * (not is_telling)} {'set' * (last.form == 'set')} {name}") or "call"


def endings(draft: Draft, catalog: Catalog) -> Iterator[str]:
    """The most exact first."""
    if draft.raised:
        if draft.status:
            yield f"exits_with_{draft.status}"
        elif (complaint := complaint_of(draft)) and not _has_plain_reason(draft):
            yield f"raises_{complaint}"
        yield "raises_" + snake(draft.raised.name.rpartition(".")[2])
        return
    results = [each for each in draft.checks if each.about is About.RESULT]
    if compares_hashes(draft.script):
        yield from ["is_alike_for_equal_objects"] * (Check("result is True") in results)
        return
    effects = [each for each in draft.checks if each.about not in (About.RESULT, About.ABSENCE)]
    effects = [each for each in effects if each.about is not About.UNCHANGED] or effects
    found = _returning(results[0].text, draft) if results else ""
    if found and (found != "none" or not is_procedure(catalog.code(draft.case))):
        yield f"returns_{found}"
    elif effects and (found or not results):
        own = [each for each in effects if any(each.text in alarm for alarm in draft.alarms[:1])]
        doings = dict.fromkeys(map(_doing, own[:1] or effects))
        yield from filter(None, list(doings)[:1] if len(doings) == 1 or not draft.reasons else ())


def situations(drafts: Sequence[Draft], catalog: Catalog) -> list[dict[str, float]]:
    """For each, phrases that could end its name, the better first, and how far each is from plain.

    What few other tests share is better, and so is a condition on something that the test gives.
    """
    callees = [callee(each, catalog) for each in drafts]
    guards = {reason.branch.id for each in drafts if each.raised for reason in each.reasons[:1]}
    found = [_phrases(each, catalog, () if each.raised else guards) for each in drafts]
    sizes = collections.Counter(callees)
    shared = collections.Counter((c, e) for c, own in zip(callees, found, strict=True) for e in own)
    alike = collections.Counter(zip(callees, (bool(each.raised) for each in drafts), strict=True))

    def ranked(name: str, draft: Draft, phrases: dict[str, float]) -> dict[str, float]:
        is_alone = alike[name, bool(draft.raised)] == 1 and (sizes[name] == 1 or not draft.raised)
        telling = (e for e in phrases if shared[name, e] < sizes[name] or sizes[name] == 1)
        telling = (e for e in telling if phrases[e] < _HIDDEN or not is_alone)
        order = sorted(telling, key=lambda each: phrases[each] + min(shared[name, each], 4))
        return {each: phrases[each] for each in order[: 2 * limits.REASONS]}

    return list(map(ranked, callees, drafts, found))


def contrasts(cases: Sequence[Draft], catalog: Catalog) -> Iterator[tuple[list[str], list[str]]]:
    """For each case of one test, the phrases that are true of no other: telling ones, and vague."""
    found = [_phrases(each, catalog, ()) for each in cases]
    for draft, phrases in zip(cases, found, strict=True):
        if (ending := next(endings(draft, catalog), "")) in ("returns_true", "returns_false"):
            phrases[ending] = PLAIN / 2
    holders = collections.Counter(each for phrases in found for each in phrases)
    for draft, phrases in zip(cases, found, strict=True):
        unique = {each: far for each, far in phrases.items() if holders[each] == 1}
        own = _own_phrases(draft, unique, cases, catalog)
        yield (
            [e for e in own if unique[e] < ASIDE],
            [e for e in own if unique[e] >= ASIDE],
        )


def _own_phrases(
    draft: Draft, phrases: dict[str, float], cases: Sequence[Draft], catalog: Catalog
) -> list[str]:
    theirs = frozenset[Goal]().union(*(each.taken for each in cases if each is not draft))
    reasons = {_by_kind(each.phrase, draft, catalog): each for each in reversed(draft.reasons)}
    own = [e for e in phrases if e not in reasons or not _is_shared(reasons[e], draft, cases)]
    is_decided = any(reasons[each].sway is Sway.DECIDES for each in own if each in reasons)

    def distance(phrase: str) -> float:
        reason = reasons.get(phrase)
        if reason is None or reason.sway is Sway.DECIDES:
            return phrases[phrase]
        is_fork = (reason.branch.id, not reason.outcome) in theirs
        is_passed_guard = is_decided and reason.sway is Sway.SKIPS
        return phrases[phrase] + PLAIN / 2 * (not is_fork) + PLAIN * is_passed_guard

    return sorted(own, key=distance)


def _is_shared(reason: Reason, draft: Draft, cases: Sequence[Draft]) -> bool:
    """That no item matches is not true of a case in which only some do not."""
    branch, is_steady = reason.branch, not draft.goes_both_ways(reason.branch)
    others = (each for each in cases if each is not draft)
    alike = (each for each in others if (branch.id, reason.outcome) in each.taken)
    return any(not (is_steady and each.goes_both_ways(branch)) for each in alike)


def _has_plain_reason(draft: Draft) -> bool:
    """Whether it is set apart by a condition on something that it gives."""
    return any(
        each.branch.kind in ("if", "elif", "boolop")
        and each.raises
        and _is_visible(each.branch, draft)
        and not draft.goes_both_ways(each.branch)
        and not each.phrase.endswith(("_set", "_unset"))
        and len(each.phrase) <= limits.ID_LENGTH - 7
        for each in draft.reasons[:1]
    )


def _phrases(draft: Draft, catalog: Catalog, guards: Container[str]) -> dict[str, float]:
    """Each with how far it is from what a person would say. To get past `guards` is no news."""
    found: dict[str, float] = {}
    action = catalog.actions.get(draft.case.action)
    for place, reason in enumerate(draft.reasons):
        if (distance := _distance(reason, place, draft, guards)) is not None:
            spans = action.spans if action and not draft.is_aimed else ()
            is_in_helper = spans and not any(a <= reason.branch.line <= b for a, b in spans)
            distance += PLAIN / 2 * bool(is_in_helper)
            found.setdefault(_by_kind(reason.phrase, draft, catalog), distance)
    sources = frozenset[str]().union(*(each.sources for each in draft.reasons[:2]))
    is_caught = any(each.branch.kind == "except" for each in draft.reasons[:2])
    for trait in traits(_case(draft), catalog):
        is_cause = trait.name in sources or not (draft.reasons or draft.raised)
        is_meant = catalog.vocabulary.is_key(trait.name) if trait.is_key else trait.is_chosen
        if trait.phrase.endswith("_fails"):
            distance = 0.0 if is_caught else PLAIN
        elif trait.is_vague or not (is_cause or is_meant):
            distance = _REMOTE
        else:
            distance = PLAIN if is_cause or not draft.is_aimed else _HIDDEN - 0.25
        found.setdefault(trait.phrase, distance)
    return {e: far for e, far in found.items() if not (draft.raised and e.startswith("on_"))}


def _distance(reason: Reason, place: int, draft: Draft, guards: Container[str]) -> float | None:
    branch, is_loop = reason.branch, reason.phrase.startswith("with_")
    if not reason.phrase:
        return None
    is_visible = _is_visible(branch, draft)
    is_guard = branch.id in guards and not re.search("[<>]", branch.text)
    # An input has one value, so a condition that goes both ways has met another further down.
    operand = reason.phrase.partition("_is_")[0]
    alike = (each for each in draft.reasons if each.phrase.partition("_is_")[0] == operand)
    is_mixed = is_visible and not is_loop and any(draft.goes_both_ways(e.branch) for e in alike)
    is_aside = not reason.is_own if draft.is_aimed else is_guard and reason.sway is Sway.SKIPS
    if is_mixed or is_aside:
        return ASIDE
    sway = _SWAYS[reason.sway] + PLAIN * (branch.kind == "for")
    if draft.is_aimed:
        # The test is there for one of these, so even the least of them is its case.
        return (sway + (not is_visible)) / 2
    if (
        draft.raised
        and not reason.raises
        and reason.sway is not Sway.SKIPS
        and branch.kind != "except"
    ):
        sway += _HIDDEN  # It has only led the way to whatever is at fault.
    if reason.sway is Sway.SKIPS and not place:
        # What a refusal has got past says less than an argument that was chosen for it.
        sway = PLAIN + 1.25 * PLAIN * bool(draft.raised)
    return sway + _HIDDEN * (not is_visible) - (bool(draft.raised) and not place)


def _by_kind(words: str, draft: Draft, catalog: Catalog) -> str:
    """A truth test says what the value is, where the test or the code shows that."""
    name, _, state = words.removeprefix("when_").rpartition("_is_")
    if state not in ("set", "unset"):
        return words
    if name == "self":
        return f"when_it_is_{_TRUTHS['list'][state == 'set']}"
    calls = (node for node in draft.case.nodes() if isinstance(node, Call))
    given = [e.value for c in calls for e in c.arguments if (e.parameter or c.name) == name]
    kind = kind_of(given[-1]) if given else catalog.vocabulary.kind("", name)
    return f"when_{name}_is_{_TRUTHS.get(kind, ('unset', 'set'))[state == 'set']}"


def _case(draft: Draft) -> Case:
    return draft.case.up_to(len(draft.script.lines) - 1)


def complaint_of(draft: Draft) -> str:
    """The words of its message, as far as they are the code's own and not the test's values."""
    given = {
        snake(str(n.value))
        for n in draft.case.nodes()
        if kind_of(n) == "str" and isinstance(n, Const)
    }
    words_given = {word for each in given for word in (each, *each.split("_"))}
    message = _QUOTED.sub(lambda e: e[0] if snake(e[1]) in words_given else e[1], draft.message)
    for part in re.split(r"[:;,.(){}\[\]\n](?:\s|$)|[{\[(]", message):
        clause = re.split(r" (?:but|when|because|if|while|instead) ", part)[0]
        clause = re.sub(r"""^\s*(?:(['"])\S*\1 |['"])""", "", clause)
        clause = _APPOSITION.sub("", clause)
        words = re.sub(r"`(\w+)`|--(\w)", r"\1\2", clause).split()
        words = [
            each.replace("'", "").rstrip(".!}]") if each[0].isalpha() else each for each in words
        ]
        # What follows a value of the test's would make no sense without it.
        words = words[snake("".join(words[:1])) in given :]
        kept = list(
            itertools.takewhile(lambda e: _WORD.fullmatch(e) and snake(e) not in given, words)
        )
        if kept != words and (not kept[1:] or kept[0] == "This"):
            continue  # One word says nothing, even if it reads as two.
        words = kept
        text = re.sub(r"^(the|is|you|we|a|an)_", "", _SMALL_WORDS.sub("", snake(" ".join(words))))
        if "_" in text and not draft.is_finding:
            is_whole = not text[0].isdigit() and not _DANGLING.search(text)
            return text if is_whole and text.count("_") < _MESSAGE_WORDS else ""
    return ""


def _returning(text: str, draft: Draft) -> str:
    last = draft.case.steps[-1]
    value = re.sub(r"^result (is|==) ", "", text)
    if value in ("None", "True", "False"):
        return value.lower()
    if value in _EMPTY:
        return _EMPTY[value]
    if isinstance(last, Call) and last.receiver and value == source(last.receiver):
        return "self"
    for each in last.arguments if isinstance(last, Call) else ():
        if source(each.value) == value and each.parameter.isidentifier() and len(value) > 2:
            return snake(each.parameter) + "_unchanged" * (not is_object(each.value))
    if found := re.fullmatch(r"isinstance\(result, (?:\w+\.)*(\w+)\)|\w+\.([A-Z_]+)", value):
        word = snake(found[1] or found[2])
        return "" if word in snake(getattr(last, "name", "")) else word
    is_word = re.fullmatch(r"'[a-z_]{2,16}'|'[a-z]{1,9}( [a-z]{1,9}){1,3}'", value)
    given = "".join(sorted(draft.script.text.lower().split("'")[1::2]))
    return snake(value) if is_word and not set(value[1:-1]) <= set(given) else ""


def _doing(check: Check) -> str:
    if check.text == SILENCE:
        return "prints_nothing"
    if ".getvalue()" in subject_of(check):
        return "writes_nothing" if check.about is About.UNCHANGED else "writes"
    if check.about is About.FILE and check.text.startswith("not "):
        return "removes_file"
    if check.about is About.UNCHANGED and is_of_file(check):
        return "keeps_files"
    subject = subject_of(check).partition(".call_args.")[0]
    words = re.findall(r"\.(\w+)|^subject\w*\['([a-z_]+)'\]|^(?!subject)(\w+)", subject)
    name = snake("".join(words[-(check.about is About.ORDER)])) if words else ""
    verb = _VERBS.get(check.about, "")
    if check.about is About.ORDER and name in _LEVELS:
        return "logs"
    return verb if not verb.endswith("_") else verb + name if name else ""


def _is_visible(branch: Branch, draft: Draft) -> bool:
    if branch.kind == "except":
        return "side_effect" in draft.script.text
    calls = [node for node in draft.case.nodes() if isinstance(node, Call)]
    given = {a.parameter for call in calls for a in call.arguments}
    given = {each.strip("_") for each in (*given, *re.findall(r"\w+", draft.script.text))}
    first = re.sub(r"\b(not|len|isinstance|hasattr|callable|is_\w+)\b[ (]+", "", branch.text)
    operand = re.match(r"[\w.]*(?:\[['\"]\w+|\(['\"]\w+)?", first.lstrip("(\"'"))
    words = [each.strip("_") for each in re.findall(r"\w+", operand[0] if operand else "")]
    return any(each in given and each not in _VAGUE for each in words)
