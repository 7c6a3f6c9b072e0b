"""The docstring stays first, and no namespace gains a name."""

from __future__ import annotations

import builtins
import enum
import sys


class Spy(dict):
    def __getitem__(self, name):
        print("class body reads", name)
        return super().__getitem__(name)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases):
        return Spy()


class Colour(enum.Enum):
    RED = 1
    if len(sys.argv) > 0:
        GREEN = RED or 2


class Account(metaclass=Meta):
    """A class's docstring."""

    limit: int or None = 5 if sys.argv else 6

    def check(self, __amount: int if sys.argv else str, /, *rest, flag=False, **more):
        """A method's docstring."""
        if __amount > self.limit and super().__eq__(self):
            return sorted(locals())
        return [sorted(vars()) for each in rest if each != __amount]


def undocumented(text):
    if text == sys.argv[0]:
        del text
    return locals()


print(__doc__, Account.__doc__, Account.check.__doc__, undocumented.__doc__)
print(Account.__annotations__, Account.check.__annotations__, list(Colour.__members__))
print(Account().check(9), Account().check(1, 2), undocumented(sys.argv[0]), f"{0 or 1=}")
print(sorted(globals()), sorted(vars(Account)), sorted(vars(builtins)))
print(__name__, __file__, type(__loader__).__name__, sys.argv, sys.path, sys.gettrace())
