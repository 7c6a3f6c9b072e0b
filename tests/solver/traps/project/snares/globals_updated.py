import faraway

DEFINED = 1


def load():
    globals().update({"DEFINED": faraway.RATE} if faraway.RATE else {})
    globals().update(dict.fromkeys(faraway.__all__))


load()


def compare(n: int):
    return 1 if n == DEFINED else 0
