def search(items, wanted):
    for item in items:
        if item is None:
            continue
        if item == wanted:
            break
    else:
        return None
    return item


def countdown(n):
    while n:
        n -= 1
    else:
        done()
    return n


def endless(queue):
    while True:
        if queue.pop():
            hit()


def nested(rows):
    for row in rows:
        for cell in row:
            if cell:
                break
        else:
            continue
        break
