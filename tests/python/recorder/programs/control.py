"""Every way through loops, handlers, generators and coroutines, with the lines that they run."""

import asyncio
import sys


def loops(items, stop):
    global last
    for item in items:
        if item == stop:
            break
        if item < 0:
            continue
    else:
        last = None
    while items:
        items = items[1:]
    for _ in {3, 40, 500, 6000}:
        print(_)


def handlers(texts):
    for text in texts:
        try:
            if text == "skip":
                continue
            if text == "stop":
                break
            if text == "leave":
                return None
            if text:
                print(1 / int(text))
        except ValueError:
            print("value")
        except (ZeroDivisionError, KeyError) as error:
            print(error)
        finally:
            print("finally")
    try:
        return int(texts[-1])
    except ValueError:
        pass
    try:
        pass
    except OSError:
        raise
    else:
        print("else")


def cases(subject):
    match subject:
        case 0:
            return "zero"
        case [first, *_] if first > 1:
            return "big"
        case str() | bytes():
            pass
        case _:
            return "other"
    return "text"


def decorated(flag):
    @staticmethod
    def inner():
        return flag

    return inner() if flag == len(sys.argv) else None


def echo(limit):
    while (yield) != (yield limit):
        pass


async def count(limit):
    for number in range(limit):
        yield number


async def gather(limit):
    async for number in count(limit):
        if number == await asyncio.sleep(0, 1):
            print("one")


def lines(frame, event, _argument):
    if frame.f_code.co_filename != lines.__code__.co_filename:
        return None
    if event == "line" and seen[-1:] != [frame.f_lineno]:
        seen.append(frame.f_lineno)
    return lines


seen = []
sys.settrace(lines)
loops([1, -1, 2], 2), loops([1], 5), loops([], 0)
handlers(["skip", "x", "0", "", "4"]), handlers(["stop"]), handlers(["leave"])
print([cases(each) for each in (0, [2], [1], "a")], decorated(1), decorated(0))
generator = echo(1)
print(next(generator), generator.send(1), generator.send(2))
asyncio.run(gather(3))
sys.settrace(None)
print(seen)
