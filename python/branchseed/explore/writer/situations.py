"""A test's case as its caller sees it: how the call ends, and what sets its inputs apart."""

import collections
import itertools
import re
from collections.abc import Container, Iterator, Sequence

from branchseed.explore import limits
from branchseed.explore.catalog import Catalog
from branchseed.explore.sandbox.protocol import SILENCE, About, Check
from branchseed.explore.search.flaws import is_stand_in
from branchseed.explore.writer.assertions import is_of_file, subject_of
from branchseed.explore.writer.drafts import Draft
from branchseed.explore.writer.phrases import condition, snake
from branchseed.generation.cases import (
    SCRIPTED,
    Call,
    Case,
    Code,
    Const,
    Display,
    Node,
    is_object,
    kind_of,
    source,
)
from branchseed.results import Branch

_EMPTY = {"[]": "empty_list", "{}": "empty_dict", "''": "empty_string", "()": "empty_tuple"}
_VERBS = {
    About.CHANGE: "updates_",
    About.UNCHANGED: "keeps_",
    About.ORDER: "calls_",
    About.FILE: "changes_files",
    About.WARNING: "warns",
    About.LOG: "logs",
    About.OUTPUT: "prints",
}
_SMALL_WORDS = re.compile(
    r"(_(a|an|the|of|to|for|in|on|with|is|be|not|and|or|as|by|has|have|does|must|could|can|got|\d+"
    r"|due|any|named|than|other|no|longer|exactly|one|only|that|this|it|its|from|at|are|should|cannot|was))+$"
)
_WORD = re.compile(r"[A-Za-z]+([/_-][A-Za-z]+)?|\d{1,3}")
_TRUTHS = {
    **dict.fromkeys(("str", "bytes", "list", "tuple", "set", "dict"), ("empty", "not_empty")),
    "bool": ("false", "true"),
    "int": ("zero", "not_zero"),
    "NoneType": ("none", "set"),
}
_HIDDEN, _REMOTE = 2, 4
_LETTERS = 2  # A name with no more says nothing.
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


def endings(draft: Draft) -> Iterator[str]:
    """The most exact first."""
    if draft.raised:
        if draft.status:
            yield f"exits_with_{draft.status}"
        elif (complaint := _complaint(draft)) and not _has_plain_reason(draft):
            yield f"raises_{complaint}"
        yield "raises_" + snake(draft.raised.name.rpartition(".")[2])
        return
    results = [each for each in draft.checks if each.about is About.RESULT]
    effects = [each for each in draft.checks if each.about is not About.RESULT]
    found = _returning(results[0].text, draft) if results else ""
    if found and (found != "none" or not effects):
        yield f"returns_{found}"
    elif effects and (found or not results):
        yield from filter(None, [_doing(effects[0])])


def situations(drafts: Sequence[Draft], catalog: Catalog) -> list[list[str]]:
    """For each, phrases that could end its name, the better first.

    What few other tests share is better, and so is a condition on something that the test gives.
    """
    callees = [callee(each, catalog) for each in drafts]
    guards = {branch.id for each in drafts if each.raised for branch, _ in each.reasons[:1]}
    found = [_phrases(each, catalog, () if each.raised else guards) for each in drafts]
    sizes = collections.Counter(callees)
    shared = collections.Counter((c, e) for c, own in zip(callees, found, strict=True) for e in own)
    alike = collections.Counter(zip(callees, (bool(each.raised) for each in drafts), strict=True))

    def ranked(name: str, draft: Draft, phrases: dict[str, int]) -> list[str]:
        is_alone = alike[name, bool(draft.raised)] == 1 and (sizes[name] == 1 or not draft.raised)
        telling = (e for e in phrases if shared[name, e] < sizes[name] or sizes[name] == 1)
        telling = (e for e in telling if phrases[e] < _HIDDEN or not is_alone)
        order = sorted(telling, key=lambda each: phrases[each] + min(shared[name, each], 4))
        return order[: 2 * limits.REASONS]

    return list(map(ranked, callees, drafts, found))


def _has_plain_reason(draft: Draft) -> bool:
    """Whether it is set apart by a condition on something that it gives."""
    return any(
        branch.kind in ("if", "elif", "boolop")
        and _is_visible(branch, draft)
        and branch.id not in draft.both_ways
        and not condition(branch, outcome).endswith(("_set", "_unset"))
        and len(condition(branch, outcome)) <= limits.ID_LENGTH - 12
        for branch, outcome in draft.reasons[:1]
    )


def _phrases(draft: Draft, catalog: Catalog, guards: Container[str]) -> dict[str, int]:
    """Each with how far it is from what a person would say. To get past `guards` is no news."""
    found = {}
    for place, (branch, outcome) in enumerate(draft.reasons):
        if branch.kind not in ("for", "comprehension") and (words := condition(branch, outcome)):
            is_idle = bool(re.search(r"_(no|not|lacks|unset)(_|$)", words)) and place > 0
            words = _by_kind(words, draft, catalog)
            is_guard = branch.id in guards and not re.search("[<>]", branch.text)
            # An input has one value, so such a condition has met another further down.
            if is_guard or (branch.id in draft.both_ways and _is_visible(branch, draft)):
                found[f"when_{words}"] = _REMOTE
            elif _is_visible(branch, draft):
                found[f"when_{words}"] = int(is_idle) - (bool(draft.raised) and not place)
            elif not re.match(r"[a-z]{1,3}\d?_", words):  # A short local means nothing to a caller.
                found[f"when_{words}"] = _HIDDEN + is_idle
    for trait in _traits(_case(draft), catalog):
        found.setdefault(trait.rstrip("?"), _REMOTE if trait.endswith("?") else 1)
    return {
        e: rank
        for e, rank in found.items()
        if not (draft.raised and e.endswith("_is_raised") and snake(draft.raised.name) in e)
    }


def _by_kind(words: str, draft: Draft, catalog: Catalog) -> str:
    """A truth test says what the value is, where the test or the code shows that."""
    name, _, state = words.rpartition("_is_")
    if state not in ("set", "unset"):
        return words
    calls = (node for node in draft.case.nodes() if isinstance(node, Call))
    given = [e.value for c in calls for e in c.arguments if (e.parameter or c.name) == name]
    kind = kind_of(given[-1]) if given else catalog.vocabulary.kind("", name)
    return f"{name}_is_{_TRUTHS.get(kind, ('unset', 'set'))[state == 'set']}"


def _case(draft: Draft) -> Case:
    return draft.case.up_to(len(draft.script.lines) - 1)


def _complaint(draft: Draft) -> str:
    """The words of its message, as far as they are the code's own and not the test's values."""
    given = {
        snake(str(n.value))
        for n in draft.case.nodes()
        if kind_of(n) == "str" and isinstance(n, Const)
    }
    for part in re.split(r"[:;,.(){}\[\]\n](?:\s|$)|[{\[(]", draft.message):
        clause = re.split(r" (?:but|when|because|if|while|instead) ", part)[0]
        clause = re.sub(r"""^\s*(?:(['"])\S*\1 |['"])""", "", clause)
        words = re.sub(r"`(\w+)`|--(\w)", r"\1\2", clause).split()
        words = [
            each.replace("'", "").rstrip(".!}]") if each[0].isalpha() else each for each in words
        ]
        # What follows a value of the test's would make no sense without it.
        words = words[snake("".join(words[:1])) in given :]
        words = list(
            itertools.takewhile(lambda e: _WORD.fullmatch(e) and snake(e) not in given, words)
        )
        text = re.sub(r"^(the|is|you|we|a|an)_", "", _SMALL_WORDS.sub("", snake(" ".join(words))))
        if "_" in text and not draft.is_finding:
            return text if text.count("_") < _MESSAGE_WORDS else ""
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
    is_word = re.fullmatch(r"'[a-z_]{2,16}'", value)
    given = "".join(sorted(draft.script.text.lower().split("'")[1::2]))
    return snake(value) if is_word and not set(value[1:-1]) <= set(given) else ""


def _doing(check: Check) -> str:
    if check.text == SILENCE:
        return "prints_nothing"
    if ".getvalue()" in subject_of(check):
        return "writes_nothing" if check.about is About.UNCHANGED else "writes"
    if check.about is About.UNCHANGED and is_of_file(check):
        return "keeps_files"
    words = re.findall(r"\.(\w+)|^subject\w*\['([a-z_]+)'\]|^(?!subject)(\w+)", subject_of(check))
    name = snake("".join(words[-1])) if words else ""
    verb = _VERBS.get(check.about, "")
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


def _traits(case: Case, catalog: Catalog) -> Iterator[str]:
    """What it gives that another test of the same callable may not, the call's own first.

    What says little ends in a question mark.
    """
    for node in reversed(case.statements):
        if not isinstance(node, Call):
            continue
        action = catalog.actions.get(node.action)
        if node.form == "set":
            yield from _of_value(snake(node.name), node.arguments[0].value, case, is_chosen=True)
        elif node.receiver and node is not case.steps[-1]:
            yield f"after_{snake(node.name)}"
        for each in node.arguments if node.form != "set" else ():
            if not each.parameter.isidentifier() and kind_of(each.value) in ("str", "int"):
                continue
            parameter = action.parameter(each.parameter) if action else None
            is_chosen = not parameter.required if parameter else each.keyword
            yield from _of_value(
                snake(each.parameter) or "value", each.value, case, is_chosen=is_chosen
            )
    for around in case.surroundings:
        name = snake(around.name.rpartition("." if around.kind == "patch" else "/")[2])
        if around.kind == "patch":
            yield from _of_value(name, around.value, case, is_chosen=False)
        elif around.kind == "variable":
            yield f"with_{name}_set"
        elif around.kind in ("file", "folder"):
            is_empty = around.kind == "file" and around.value == Const("")
            yield f"with_{'empty_' * is_empty}{around.kind}"


def _of_value(name: str, node: Node, case: Case, *, is_chosen: bool) -> Iterator[str]:
    node = case.resolved(node)
    match node:
        case Const(None):
            yield f"without_{name}" + "?" * (not is_chosen)
        case Const(bool(value)):
            yield f"with_{name}" + "_off" * (not value)
        case Const("" | b"") | Display(_, ()):
            yield f"with_empty_{name}"
        case Const(int(number) | float(number)) if number <= 0:
            yield f"with_{'negative' if number else 'zero'}_{name}"
        case Call() if is_stand_in(node):
            for each in node.arguments:
                if each.parameter == "side_effect" and isinstance(each.value, Call | Code):
                    yield f"when_{name}_fails"
                elif each.parameter not in ("spec", "side_effect"):
                    inner = (
                        f"{name}_result" if each.parameter in SCRIPTED else snake(each.parameter)
                    )
                    yield from _of_value(inner, each.value, case, is_chosen=False)
        case _ if is_chosen:
            yield f"with_{name}" + "?" * (len(name) <= _LETTERS)
    match node:
        case Display("dict", items):
            for key, item in zip(items[::2], items[1::2], strict=True):
                if isinstance(key, Const) and (
                    inner := snake(str(key.value)).removeprefix("example")
                ):
                    yield from _of_value(inner, item, case, is_chosen=True)
        case Display("list" | "tuple", (first, *_)) if isinstance(first, Call | Display):
            yield from _of_value(name, first, case, is_chosen=False)
        case Call(receiver=None) if not is_stand_in(node):
            yield f"with_{snake(node.name.rpartition('.')[2])}?"
        case Const() if kind_of(node) not in ("str", "bool", "NoneType"):
            yield f"with_{kind_of(node)}_{name}?"
