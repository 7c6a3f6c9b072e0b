"""Atheris's FuzzedDataProvider, through which most fuzz targets read their bytes."""

from typing import Any

from _evaluator import plain, put_attribute, sealed, unknown


@sealed()
class FuzzedDataProvider:
    def __init__(self, data: bytes, /) -> None:
        put_attribute(self, "_left", b"" + data)

    def remaining_bytes(self) -> int:
        return len(self._left)

    def buffer(self) -> bytes:
        return self._left

    def ConsumeBytes(self, count: int, /) -> bytes:
        if count < 0:
            raise TypeError("the count must not be negative")
        taken = self._left[:count]
        put_attribute(self, "_left", self._left[count:])
        return taken

    def _text(self, count: int, encoding: str, width: int) -> Any:
        taken = self.ConsumeBytes(count * width)
        try:
            text = taken.decode(encoding)
        except UnicodeDecodeError:
            return unknown(taken)  # Atheris folds these into range.
        return text if width != 2 or 2 * len(text) == len(taken) else unknown(taken)

    def ConsumeUnicode(self, count: int, /) -> Any:
        """The first byte chooses how wide the characters are."""
        if count == 0:
            return ""
        width = self.ConsumeUInt(1)
        if width & 1:
            return self._text(count, "ascii", 1)
        if width & 2:
            return self._text(count, "utf-16-le", 2)
        return self._text(count, "utf-32-le", 4)

    ConsumeUnicodeNoSurrogates = ConsumeString = ConsumeUnicode

    def ConsumeUInt(self, size: int, /) -> int:
        return int.from_bytes(self.ConsumeBytes(size), "little")

    def ConsumeInt(self, size: int, /) -> int:
        return int.from_bytes(self.ConsumeBytes(size), "little", signed=True)

    def ConsumeBool(self) -> bool:
        return self.ConsumeUInt(1) & 1 == 1

    def _from_end(self, size: int) -> int:
        taken = self._left[-size:]
        put_attribute(self, "_left", self._left[:-size])
        return int.from_bytes(taken, "little")

    def ConsumeIntInRange(self, low: int, high: int, /) -> Any:
        if high < low:
            raise RuntimeError("the range is empty")
        if high == low:
            return low
        size = ((high - low).bit_length() + 7) // 8
        if size > 7:
            return self._lost()
        # The last byte is the most significant.
        return low + self._from_end(size) % (high - low + 1)

    def PickValueInList(self, values: list[Any], /) -> Any:
        if not isinstance(values, list) or not values:
            return self._lost()
        return values[self.ConsumeIntInRange(0, len(values) - 1)]

    def ConsumeIntList(self, count: int, size: int, /) -> list[int]:
        if plain(count) < 1:
            unknown()
        return [self.ConsumeInt(size) for _ in range(count)]

    def ConsumeIntListInRange(self, count: int, low: int, high: int, /) -> list[Any]:
        if plain(count) < 1:
            unknown()
        return [self.ConsumeIntInRange(low, high) for _ in range(count)]

    def _lost(self, *_arguments: Any) -> Any:
        put_attribute(self, "_left", unknown(self._left))
        return unknown(self._left)

    ConsumeFloat = ConsumeRegularFloat = ConsumeFloatInRange = ConsumeProbability = _lost
    ConsumeFloatList = ConsumeRegularFloatList = ConsumeFloatListInRange = _lost
    ConsumeProbabilityList = _lost
