"""Operands and arguments die when they would have, and are left as they were."""

import gc
import sys


class Mortal:
    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        if other == "raise":
            raise KeyError(self.name)
        return False

    def __bool__(self):
        return True

    def __del__(self):
        if self.name != __doc__:
            print("freed", self.name)


def use(argument, other):
    if argument == other or Mortal("operand") == [Mortal("item")]:
        return
    del argument
    print("after del")
    _ = Mortal("dropped") and None
    for _ in [Mortal("looped")]:
        pass


def sizes(text, other):
    before = sys.getsizeof(text), sys.getrefcount(text)
    if text == other:
        return None
    return before == (sys.getsizeof(text), sys.getrefcount(text)), before[0]


gc.disable()
use(Mortal("first"), 1)
try:
    use(Mortal("second"), "raise")
except KeyError:
    print("caught")
print(sizes("é€" * len(sys.argv[0]), ""), gc.isenabled())
survivor = Mortal("at exit")
