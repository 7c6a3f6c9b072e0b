"""Random Python functions that mix control flow, containers, closures and generators."""

import random
import re

# In a template, $e is an expression, $n a name and $l a literal.
NAMES = ("a", "b", "c", "d")
LITERALS = (
    *("0", "1", "2", "-3", "7", "2.5", "True", "None"),
    *("''", "'a'", "'a,b'", "' 12 '", "b'xy'"),
    *("[]", "[1, 2, 3]", "['a', 'b']", "(1, 'a')", "{}", "{'a': 1, 'b': 0}"),
)
EXPRESSIONS = (
    *(f"($e {op} $e)" for op in ("+", "-", "*", "//", "%", "==", "!=", "<", ">=", "in")),
    *("($e and $e)", "($e or $e)", "(not $e)", "($e if $e else $e)", "($e < $e <= $e)"),
    *("($n is None)", "$n[$e]", "$n[1:]", "[$e, $e]", "($e, *$n)", "{'a': $e}"),
    *("len($e)", "str($e)", "int($e)", "bool($e)", "list($e)", "sorted($n, key=str)"),
    *("isinstance($e, (int, list))", "max($e, $e, key=repr)", "sum(x for x in $n)"),
    *("$n.split(',')", "$n.get($e, 5)", "f'{$n!r}-{$n}'", "'%s' % ($e,)"),
    *("[x for x in $n if x != $n]", "any(x == $n for x in $n)", "all($e)"),
    *("list(zip($n, $n))", "list(enumerate($e))", "list(map(str, $e))", "next(iter($e), 9)"),
    *("(lambda x, y=$e: [x, y])($e)", "list(twice($e))", "Box($e).value", "(Box($e) == $e)"),
    *("{x: y for x, y in enumerate($n)}", "getattr(Box($e), 'other', 4)", "len(Box($e))"),
)
SIMPLE = (
    *("$n = $e", "$n = $e", "$n = $e", "$n += $e", "$n, $n = $e, $e", "$n, *$n = $e"),
    *("log.append($e)", "log.append($e)", "$n.append($l)", "$n[$e] = $l", "del $n[$e]"),
    *("assert $e", "raise KeyError($e)", "return [log, $e]", "log.append(($n := $e))"),
)
COMPOUND = (
    ("if $e:",),
    ("if $e:", "elif $e:", "else:"),
    ("for $n in list($e)[:3]:",),
    ("for $n in range(2):", "else:"),
    ("try:", "except (TypeError, ValueError):"),
    ("try:", "except LookupError:", "except Exception:", "else:"),
    ("try:", "finally:"),
    ("with Box(log):",),
)
PATTERNS = ("[]", "[$n, *_]", "{'a': $n}", "int() | None", "str($n)", "1 | 'a'", "(1, _)")
PRELUDE = """
class Box:
    def __init__(self, value):
        self._value = value
    @property
    def value(self):
        return self._value
    def __eq__(self, other):
        return self._value == other
    def __len__(self):
        return len(self._value)
    def __enter__(self):
        self._value.append('in')
    def __exit__(self, kind, error, where):
        self._value.append(kind is None)
        return kind is TypeError

def twice(items):
    for item in items:
        yield item
        yield from [item]
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, template, depth):
        def hole(found):
            if found[1] == "e":
                return self.expression(depth - 1)
            return self.random.choice(NAMES if found[1] == "n" else LITERALS)

        return re.sub(r"\$([enl])", hole, template)

    def expression(self, depth):
        if depth <= 0 or self.random.random() < 0.3:
            return self.random.choice(NAMES if self.random.random() < 0.6 else LITERALS)
        return self.fill(self.random.choice(EXPRESSIONS), depth)

    def statement(self, depth, in_loop):
        roll = self.random.random()
        if in_loop and roll < 0.1:
            return [self.random.choice(("break", "continue"))]
        if depth == 0 or roll < 0.55:
            return [self.fill(self.random.choice(SIMPLE), 3)]
        if roll < 0.62:
            lines = [self.fill("match $e:", 2)]
            for pattern in self.random.sample(PATTERNS, 2):
                arm = [self.fill(f"case {pattern}:", 0), *self.block(depth - 1, in_loop)]
                lines += ["    " + line for line in arm]
            return lines
        lines = []
        for header in self.random.choice(COMPOUND):
            loops = header.startswith("for") or (in_loop and header != "finally:")
            lines += [self.fill(header, 3), *self.block(depth - 1, loops)]
        return lines

    def block(self, depth, in_loop):
        count = self.random.randint(1, 2)
        return ["    " + line for _ in range(count) for line in self.statement(depth, in_loop)]

    def function(self, name):
        defaults = ", ".join(f"{each}={self.random.choice(LITERALS)}" for each in NAMES)
        lines = [f"def {name}({defaults}):", "    log = []"]
        for _ in range(4):
            body = ["    " + line for line in self.block(2, False)]
            lines += ["    try:", *body, "    except Exception as error:"]
            lines += ["        log.append(type(error).__name__)"]
        return "\n".join([*lines, "    return [log, a, b, c, d]", ""])


def module(seed, count):
    writer = Writer(seed)
    return "\n".join([PRELUDE, *(writer.function(f"case_{number}") for number in range(count))])
