"""Goals behind other conditions, loops and exceptions."""

import json
import re


class Refused(Exception):
    pass


def ordered(low: int, middle: int, high: int):
    if not 100 < low < middle:
        return None
    if high != low + middle:
        raise ValueError(high)
    if high % 10 == 3:  # goal
        return "found"


def same_length(name: str, values: list):
    if len(name) < 4 or len(values) != len(name):
        return None
    if name[3] == "q":  # goal
        return "found"


def avoids_division(total: int, count: int):
    if total // count == 12:  # goal
        return "found"


def last_arm(kind: str, size: int):
    if kind == "":
        return None
    elif size < 10 or kind.isalpha():
        return 0
    elif kind.startswith("x"):  # goal
        return "found"


def flagged(items: list):
    seen = False
    for item in items:
        if item == "stop":
            seen = True
    if seen:  # goal
        return "found"


def chosen(unit: str, amount: int):
    if unit == "k":
        factor = 1000
    elif unit == "m":
        factor = 1000000
    else:
        factor = 1
    if factor > 1000 and amount * factor == 7000000:  # goal
        return "found"


def loop_else(names: list):
    if len(names) < 2:
        return None
    for name in names:
        if not name:
            break
    else:
        if names[1] == "two":  # goal
            return "found"


def scanner(text: str):
    at = 0
    if not text.startswith("["):
        return None
    at += 1
    while at < len(text) and text[at].isdigit():
        at += 1
    if at < 3 or text[at] != ",":
        return None
    at += 1
    if text[at : at + 4] == "null":  # goal
        return "found"


def states(text: str):
    state = "start"
    for character in text:
        if state == "start" and character == '"':
            state = "text"
        elif state == "text" and character == "\\":
            state = "escape"
        elif state == "escape" and character == "u":  # goal
            return "found"


def bad_number(text: str):
    if len(text) != 3:
        return None
    try:
        int(text)
    except ValueError:  # goal
        return "found"


def good_number(text: str):
    try:
        float(text)
    except ValueError:  # goal false
        return None
    return "found"


def zero(divisor: int = 4):
    try:
        return 1 / (divisor - 9)
    except ZeroDivisionError:  # goal
        return "found"


def second_handler(body: str):
    try:
        return json.loads(body)["id"]
    except json.JSONDecodeError:
        return None
    except KeyError:  # goal
        return "found"


def _validate(age):
    if age > 150:
        raise Refused(age)


def raised_below(age: int):
    try:
        _validate(age)
    except Refused:  # goal
        return "found"


def not_text(value="a"):
    try:
        value.lower()
    except AttributeError:  # goal
        return "found"


def bad_bytes(data: bytes):
    try:
        data.decode()
    except UnicodeDecodeError:  # goal
        return "found"


def inside_handler(text: str):
    try:
        return int(text)
    except ValueError:
        if text.endswith("px"):  # goal
            return "found"


def untyped(record, key):
    name, values = record
    if name.startswith("n") and values[key] > 3:  # goal
        return "found"


def positional(first, /, *rest, **options):
    if first == 1 and len(rest) == 2 and options.get("mode") == "r":  # goal
        return "found"


def told_to_raise(source):
    try:
        source.rewind()
    except Refused:  # goal
        return "found"


def between_patterns(word: str):
    if re.fullmatch(r"[ -~]*", word):
        return None
    if re.fullmatch(r"\w+", word):  # goal
        return "found"


def indented(line: str):
    at = 0
    while at < len(line) and line[at] == "\t":
        at += 1
    if at == 6 and line[at] == ";":  # goal
        return "found"


def halvings(number: int):
    count = 0
    while number > 1:
        number //= 2
        count += 1
    if count == 12:  # goal
        return "found"


def nesting(text: str):
    opened = []
    for character in text:
        if character in "<{":
            opened.append(character)
        elif character == "}" and len(opened) == 4:  # goal
            return "found"


def locked(lock, count: int):
    with lock:
        pass
    with lock:
        if count == 2:  # goal
            return "found"
