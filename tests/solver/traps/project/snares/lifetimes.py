import contextlib


def guarded(log):
    try:
        yield 1
        yield 2
    finally:
        log.append("closed")


def abandoned(n: int):
    log = []
    for _ in guarded(log):
        break
    return 1 if n == len(log) else 0


def dropped(n: int):
    log = []
    next(guarded(log))
    return 1 if n == len(log) else 0


def delegated(n: int):
    def outer():
        yield from guarded(log)

    log = []
    any(outer())
    return 1 if n == len(log) else 0


def finished(n: int):
    log = []
    list(guarded(log))
    return 1 if n == len(log) else 0  # sure


def managed(n: int):
    @contextlib.contextmanager
    def opened():
        try:
            yield
        finally:
            log.append(1)

    log = []
    with opened():
        return 1 if n == len(log) else 0  # sure


class Handle:
    def __init__(self, log: list):
        self.log = log

    def __del__(self):
        self.log.append("freed")

    def use(self, n: int):
        return 1 if n == len(self.log) else 0  # sure


def freed(n: int):
    log = []
    Handle(log)
    return 1 if n == len(log) else 0
