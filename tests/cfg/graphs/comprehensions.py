def filtered(rows, x):
    cells = [x for row in rows if row for x in row if x > 0]
    return cells, x


def table(pairs):
    return {key: value or 0 for key, value in pairs}


def leaks(words):
    if any((last := word) for word in words):
        return last
