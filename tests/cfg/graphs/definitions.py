def merged(a, b):
    if a:
        b = a
    return b


def killed(a):
    a = a.strip()
    a += "!"
    return a


def carried(items):
    total = 0
    for key, *rest in items:
        total = total + key
    return total, rest


def interrupted(text):
    state = 0
    try:
        state = first(text)
        state = second(text)
    except OSError:
        return state
    return state


def others(a):
    import os

    global shared
    shared = a
    if (n := len(a)) > 1:
        del a
    return os, shared, n, a
