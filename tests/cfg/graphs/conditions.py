def chain(n):
    if n < 0:
        sign = -1
    elif 0 < n < 10:
        sign = 1
    else:
        return None
    return sign


def short_circuit(a, b, c):
    if a and not (b or c):
        hit()


def as_values(a, b):
    name = a or b
    return name if not b else None


def guarded(a, b):
    assert a, "needed"
    if not b:
        raise ValueError
    if a == b:
        hit()


def constant(a):
    if False:
        if a:
            hit()
    return
    if a:
        hit()
