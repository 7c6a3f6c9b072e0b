import faraway

DEFINED = 1
faraway.define(globals())


def compare(n: int):
    return 1 if n == DEFINED else 0
