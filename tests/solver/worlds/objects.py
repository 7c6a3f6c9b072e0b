class Tank:
    def __init__(self):
        self._litres = 0
        self._is_sealed = False

    def fill(self, litres: int):
        self._litres += litres

    def seal(self):
        self._is_sealed = True


def pump(source: Tank, target: Tank, spare: Tank):
    if source._litres < 50:
        return "dry"
    if target._is_sealed:
        return "spare" if spare._litres == 7 else "stuck"
    return "pumped"
