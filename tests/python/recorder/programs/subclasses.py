"""A subclass's methods run only where the program calls them, and iterators keep their place."""

import collections
import enum

HOOKS = "__len__ __iter__ __repr__ __str__ __bool__ __index__ __float__ __getitem__ keys items"


def noisy(base):
    def hook(name):
        return lambda self, *arguments: print(base.__name__, name) or 1 / 0

    return type("Noisy", (base,), {name: hook(name) for name in HOOKS.split()})


class Nosy:
    def __getattribute__(self, name):
        print("looked up", name)
        return object.__getattribute__(self, name)


class Level(enum.IntEnum):
    LOW = 1 if HOOKS else 2


def compare(left, right):
    if left is right:
        return "same"
    return right is None or left


def search(item, stream):
    if item in stream:
        return list(stream)
    return None


SAMPLES = {str: "é", bytes: b"b", int: 10**30, float: 1.5, list: [1], tuple: (1,), set: {1}}
SAMPLES |= {dict: {1: 2}, collections.OrderedDict: {1: 2}, bytearray: b"x", frozenset: {2}}
for base, sample in SAMPLES.items():
    value = noisy(base)(sample)
    print(compare(value, [value, Nosy()]) is value)

cycle = []
cycle.append(cycle)
print(compare(cycle, cycle), compare(Nosy(), None), compare(Level.LOW, 1).name, list(Level))
print(search(2, iter(range(5))), search(2, (n for n in range(4))))
