def handlers(text):
    try:
        number = int(text)
    except ValueError as error:
        return error
    except:
        raise
    else:
        if number:
            hit()


def cleanup(items):
    for item in items:
        try:
            if item:
                break
            work()
        finally:
            release()
    return 1


def overruled():
    try:
        return work()
    finally:
        return 2


def groups():
    try:
        work()
    except* KeyError:
        first()
    except* OSError:
        second()


def managed(path):
    data = None
    with lock, open(path) as file:
        data = file.read()
    return data
