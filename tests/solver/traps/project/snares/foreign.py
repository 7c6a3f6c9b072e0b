import faraway


class Shelf:
    field = faraway.eager()

    @faraway.eager
    def books(self):
        return []

    def read(self, n: int):
        self.books
        return 1 if n == 3 else 0

    def read_field(self, n: int):
        self.field
        return 1 if n == 3 else 0

    def write(self, n: int):
        self.books = n
        return 1 if n == 3 else 0

    def write_field(self, n: int):
        self.field = n
        return 1 if self.field == 3 else 0

    def beside(self, n: int):
        return 1 if n == 3 else 0  # sure


@faraway.doubled
class Decorated:
    LIMIT = 2


class Passed:
    LIMIT = 2


faraway.doubled(Passed)


class Made(metaclass=faraway.Doubling):
    LIMIT = 2

    @classmethod
    def check(cls, n: int):
        return 1 if n == cls.LIMIT else 0


class Derived(faraway.Base):
    LIMIT = 2

    def __init__(self):
        self.size = 1


SHARED = Derived()


def decorated(n: int):
    return 1 if n == Decorated.LIMIT else 0


def passed(n: int):
    return 1 if n == Passed.LIMIT else 0


def derived(n: int):
    return 1 if n == Derived.LIMIT else 0


def shared(n: int):
    return 1 if n == SHARED.size else 0


def belongs(n: int):
    return 1 if isinstance(n, Made) else 0
