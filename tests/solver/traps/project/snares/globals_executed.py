import faraway

DEFINED = 1
exec(f"DEFINED = {faraway.RATE}")


def compare(n: int):
    return 1 if n == DEFINED else 0
