RATE = 1

from faraway import *


def replaced(n: int):
    return 1 if n == RATE else 0


def hidden_builtin(n: int):
    return 1 if n == sum([1, 2]) else 0
