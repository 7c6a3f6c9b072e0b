"""Another project, which the engine cannot see."""

import contextlib

RATE = 7
TOTAL = 3
__all__ = ["RATE", "sum"]


def sum(items):
    return 40


class eager:
    def __init__(self, function=None):
        self.function = function

    def __get__(self, instance, owner):
        raise LookupError

    def __set__(self, instance, value):
        raise LookupError


def doubled(cls):
    cls.LIMIT *= 2
    return cls


def fill(target):
    target.size = 9


def define(names):
    names["DEFINED"] = 9


class Doubling(type):
    def __new__(cls, name, bases, names):
        return super().__new__(cls, name, bases, {**names, "LIMIT": 2 * names.get("LIMIT", 0)})

    def __instancecheck__(cls, value):
        return True


class Base(metaclass=Doubling):
    def __getattribute__(self, name):
        return 99 if name == "size" else super().__getattribute__(name)


quiet = contextlib.suppress
Texts = (str,)
PROP = property()


def deep(table):
    table["a"].append(1)


def call(function):
    function(1)


def run(function):
    function()
