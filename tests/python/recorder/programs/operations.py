"""Prints every operation that Python performs on the operands of each kind of branch."""

import itertools


class Loud:
    def __init__(self, name, truth):
        self.name, self.truth = name, truth

    def say(self, what, result):
        print(self.name, what, end="; ")
        return result

    def __bool__(self):
        return self.say("bool", self.truth)

    def __eq__(self, other):
        return self.say("eq", Loud(f"({self.name} eq)", self.truth))

    def __lt__(self, other):
        return self.say("lt", Loud(f"({self.name} lt)", self.truth))

    def __contains__(self, item):
        return self.say("contains", self.truth)

    def __iter__(self):
        return self.say("iter", iter([1] * self.truth))

    def __hash__(self):
        return self.say("hash", 1)

    def __len__(self):
        return self.say("len", 1)

    def __repr__(self):
        return self.say("repr", self.name)

    def __getattr__(self, name):
        return self.say(name, lambda *arguments, **keywords: self)


def made(value):
    return value.say("made", value)


def tests(a, b, c):
    if made(a) == made(b):
        yield 1
    if made(a) < made(b) < made(c):
        yield 2
    if (found := made(a)) and not (b or c):
        yield found
    if a in b or c not in [a, b]:
        yield 4
    if (a or b) if c else (a < b < c):
        yield 5
    if a.startswith(made(b), *[c], end=made(c)):
        yield 6
    while not a and b:
        break
    for _ in made(a):
        yield 7
    yield len([x for x in (a, b) if x if c])
    match a:
        case 1 if b:
            yield 8
        case [] | {}:
            yield 9
        case _ if c:
            yield 10
    try:
        assert a or b, "neither"
    except AssertionError as error:
        yield str(error)


def values(a, b, c):
    yield a or b
    yield a and b and c
    yield (a and b) or c
    yield (a or b) and not c
    yield not (a and b)
    yield not (a or b) or c
    yield a == b or b == c
    yield (a < b < c) and a
    yield a if b else c
    yield (lambda x: x or c)(a)


for truths in itertools.product((False, True), repeat=3):
    operands = [Loud(*pair) for pair in zip("abc", truths, strict=True)]
    for result in itertools.chain(tests(*operands), values(*operands)):
        print("->", result.name if type(result) is Loud else result)


def declines(value, index):
    if value is NotImplemented or index == 0:
        return value
    return index and value


print(declines(NotImplemented, 1), declines(..., 0), declines(slice(1), 2))
