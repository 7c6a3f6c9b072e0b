if DEBUG:
    LEVEL = 1


class Settings:
    limit = 10 if LEVEL else 5

    def method(self, scale=LEVEL or 2):
        def inner(n):
            return n and scale

        return lambda n: inner(n) if n else None
