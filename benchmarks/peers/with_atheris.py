"""Atheris: instrumented imports, its hooks for patterns and prefixes, and a FuzzedDataProvider."""

import sys
from pathlib import Path
from typing import Any

import atheris

from peers import harness
from peers.signatures import Signature, item_type

_MOST_ITEMS = 8
_INTEGER_BYTES = (1, 2, 4, 8)


class Tool(harness.Tool):
    def __init__(self, containment: harness.Containment) -> None:
        super().__init__(containment)
        atheris.enabled_hooks.add("RegEx")
        atheris.enabled_hooks.add("str")

    def load(self, module: str) -> Any:
        # Instrumenting every dependency too would take seconds of its time.
        with atheris.instrument_imports(include=[module.partition(".")[0]]):
            return super().load(module)

    def search(self, module: Any, signature: Signature, seed: int, seconds: float) -> None:
        function = harness.typed(module, signature)

        @atheris.instrument_func
        def test_one_input(data: bytes) -> None:
            harness.attempt(function, _decode(data, signature))

        corpus = self._corpus(signature)
        corpus.mkdir(exist_ok=True)
        options = [f"-seed={seed + 1}", "-verbosity=0", "-close_fd_mask=1"]  # 0 means any seed.
        atheris.Setup([sys.argv[0], *options, str(corpus)], test_one_input)
        atheris.Fuzz()

    def calls(self, signature: Signature) -> list[str]:
        """The corpus, and the empty input with which libFuzzer starts."""
        inputs = [b"", *(file.read_bytes() for file in sorted(self._corpus(signature).glob("*")))]
        return [harness.spell(signature, _decode(data, signature)) for data in inputs]

    def _corpus(self, signature: Signature) -> Path:
        return self.containment.folder / f"{signature.name}.corpus"


def _decode(data: bytes, signature: Signature) -> dict[str, Any]:
    """The first parameter is mostly the main one, so it is read last and takes what is left."""
    provider = atheris.FuzzedDataProvider(data)
    first, *others = signature.drawn
    values = {name: _value(provider, signature.drawn[name], False) for name in others}
    return {first: _value(provider, signature.drawn[first], True), **values}


def _value(provider: Any, types: list[str], last: bool) -> Any:
    kind = provider.PickValueInList(types) if len(types) > 1 else types[0]
    if kind in ("str", "bytes"):
        left = provider.remaining_bytes()
        data = provider.ConsumeBytes(left if last else provider.ConsumeIntInRange(0, left))
        # ConsumeUnicode re-encodes, and so spoils the tokens that libFuzzer saw compared.
        return data.decode("utf-8", "ignore") if kind == "str" else data
    if kind == "int":
        return provider.ConsumeInt(provider.PickValueInList(list(_INTEGER_BYTES)))
    if kind == "float":
        return provider.ConsumeFloat()
    if kind == "bool":
        return provider.ConsumeBool()
    if item := item_type(kind):
        count = provider.ConsumeIntInRange(0, _MOST_ITEMS)
        return [_value(provider, [item], False) for _ in range(count)]
    return None
