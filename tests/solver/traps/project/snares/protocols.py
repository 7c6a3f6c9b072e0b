import errno
import inspect
import io
import typing


def fails(action):
    try:
        action()
    except Exception as error:
        return len(type(error).__name__)
    return 0


class Base:
    def __add__(self, other):
        return 1

    def __lt__(self, other):
        return True


class Child(Base):
    def __radd__(self, other):
        return 2

    def __gt__(self, other):
        return False


class Fallback:
    @property
    def size(self):
        raise AttributeError

    def __getattr__(self, name):
        return 4

    def __class_getitem__(cls, key):
        return key


class Wrong:
    def __bool__(self):
        return 1

    def __len__(self):
        return -1

    def __str__(self):
        raise LookupError


class Returns:
    def __init__(self):
        return 1


class Hashed:
    def __hash__(self):
        return 1


class Unhashed(Hashed):
    def __eq__(self, other):
        return True


def echo():
    while True:
        yield (yield)


def relay():
    yield from echo()


def reflected(n: int):
    return 1 if n == Base() + Child() else 0  # sure


def reflected_order(n: int):
    return 1 if n == (Base() < Child()) else 0  # sure


def fallback(n: int):
    return 1 if n == fails(lambda: Fallback().size) + Fallback[3] else 0  # sure


def refused(n: int):
    total = fails(lambda: bool(Wrong())) + fails(lambda: len(Wrong())) + fails(Returns)
    return 1 if n == total + fails(lambda: hash(Unhashed())) else 0  # sure


def printed(n: int):
    return 1 if n == fails(lambda: print(Wrong())) else 0  # sure


def printed_to(n: int):
    stream = io.StringIO()
    print("abc", file=stream)
    return 1 if n == len(stream.getvalue()) else 0


def deleted_twice(n: int):
    def delete():
        value = 1
        del value
        del value

    return 1 if n == fails(delete) else 0  # sure


def sent_early(n: int):
    return 1 if n == fails(lambda: echo().send(1)) else 0  # sure


def sent_through(n: int):
    outer = relay()
    next(outer)
    return 1 if outer.send(n) is None else 0


def raised_again(n: int):
    def again():
        try:
            raise KeyError
        finally:
            raise

    return 1 if n == fails(again) else 0  # sure


def by_number(n: int):
    return 1 if n == isinstance(OSError(errno.ENOENT, ""), FileNotFoundError) else 0


def strict(n: int):
    return 1 if n == fails(lambda: [pair for pair in zip("ab", "a", strict=True)]) else 0


def no_signature(n: int):
    return 1 if n == fails(lambda: inspect.signature(None)) else 0


def never(n: int):
    return 1 if n == fails(lambda: typing.assert_never(n)) else 0


def not_generic(n: int):
    return 1 if n == fails(lambda: Base[int]) else 0
