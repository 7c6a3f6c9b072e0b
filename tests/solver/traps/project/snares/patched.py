BY_PACKAGE = 1
BY_PLUGIN = 1
TABLE = {}
LEFT_ALONE = 1


def by_package(n: int):
    return 1 if n == BY_PACKAGE else 0


def left_alone(n: int):
    return 1 if n == LEFT_ALONE else 0  # sure
