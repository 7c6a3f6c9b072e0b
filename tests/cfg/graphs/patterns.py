def dispatch(command):
    match command:
        case "quit" | "exit":
            return 0
        case [verb, *rest] if rest and verb:
            return verb
        case {"id": key} | Point(x=key):
            return key
        case _:
            return None


def falls_through(n):
    match n:
        case 1:
            hit()
    return n
