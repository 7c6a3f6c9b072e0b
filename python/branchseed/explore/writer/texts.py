"""Texts that read more like real ones than a found text does, and may take the same branches."""

import itertools
import re
from collections.abc import Iterable, Iterator, Set

from branchseed.explore import limits, made_up
from branchseed.explore.writer.richer import UNTIDY

_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)
_SIGNS = re.compile(r"[^\w\s]+")
_ORDINARY = re.compile(r"[A-Za-z]?[a-z]{2,}([ _.-][a-z]{2,})*")
_REPEATED = re.compile(r"([a-z01])\1{2,}")
_LEAST = re.compile(r"[\W_]*[aA][aA\W_]*")  # As the engine's match of a pattern is.
_HOST = re.compile(r"[a-z]+(\.[a-z]{2,3})+")
_WORDS = ("name", "value", "other")
_EARLY = "another"  # For a test that needs a text which sorts before the others.
_TRIES = 4


class Texts:
    """`constants` are the module's own, and `samples` are from its comments."""

    def __init__(self, constants: Set[object], samples: Iterable[str]) -> None:
        self._constants = {e for e in constants if type(e) is not str or not _LEAST.fullmatch(e)}
        texts = (each for each in self._constants if type(each) is str and each)
        self._words = sorted(texts, key=lambda each: (-len(each), each))
        self._samples = list(dict.fromkeys((*made_up.SAMPLES, *samples)))
        self._final = {*self._samples, *_WORDS}

    def instead_of(self, text: str, usual: str, known: list[str]) -> Iterator[str]:
        """The best first. `known` have really been passed in its place."""
        yield from self._without_typos(text)
        if text.startswith("--") and text[2:] and text not in self._constants:
            yield from (each for each in self._words if each.startswith(text))  # An abbreviation.
        needed = self._needed(text)
        fitting = [each for each in known if all(part in each for part in needed)]
        yield from dict.fromkeys((*known[:1], *fitting[:_TRIES], usual))
        yield from self._finally([_EARLY] * (not text))
        is_data = text.startswith(("{", "[")) and text.endswith(("}", "]"))
        if text in self._final or is_data or not text.strip():
            return
        is_own = text in self._constants
        if is_own and text[0].isalnum() and text[-1].isalnum():
            return
        if not is_own and _ORDINARY.fullmatch(text) is None:
            yield _WORDS[-1]
            yield from self._finally([_EARLY])
        yield from self._finally(self._similar(needed) if needed else ())
        yield from self._finally(UNTIDY[:1] if len(text) > limits.TEXT_PIECES else ())
        if not is_own and (phrase := " ".join(each for each in needed if each[0].isalpha())):
            gap = " " * phrase[-1].isalnum()
            yield from self._finally((f"{usual} {phrase}", f"{phrase}{gap}{usual}"))
        pieces = [] if is_own else _PIECE.findall(text)
        for index in reversed(range(len(pieces) if 1 < len(pieces) <= limits.TEXT_PIECES else 0)):
            piece = pieces[index]
            is_odd = not piece.isalnum() or not piece.isascii()
            is_usual = piece in self._constants or _ORDINARY.fullmatch(piece)
            if is_odd or not is_usual:
                word = _WORDS[sum(each.isalnum() for each in pieces[:index]) % len(_WORDS)]
                for new in ("", word)[: 1 + piece.isalnum()]:
                    yield "".join((*pieces[:index], new, *pieces[index + 1 :]))
        yield from self._finally(_fleshed_out(text))

    def _without_typos(self, text: str) -> Iterator[str]:
        """To miss one of the module's words, the engine changes a letter of it."""
        for word in re.findall(r"[A-Za-z]{3,}", text):
            alike = (each for each in self._words if len(each) == len(word))
            if word not in self._constants and any(each[:-1] == word[:-1] for each in alike):
                self._final.add(changed := text.replace(word, "unknown"))
                yield changed

    def _finally(self, texts: Iterable[str]) -> Iterator[str]:
        for each in texts:
            self._final.add(each)
            yield each

    def _needed(self, text: str) -> list[str]:
        """The module's own words in it, and the signs between them."""
        found = []
        for word in self._words:
            if word in text and (len(word) > 2 or not word.isalnum()):
                found.append(word)
                text = text.replace(word, " ")
        return found + _SIGNS.findall(text)

    def _similar(self, needed: list[str]) -> list[str]:
        """The samples that hold most of these, once they have the host or the suffix among them."""
        texts = self._samples
        for part in needed:
            if _HOST.fullmatch(part):
                texts = [each.replace("example.invalid", part) for each in texts]
            elif _HOST.fullmatch(f"file{part}"):
                texts = [re.sub(r"\.(git|txt)$", part, each) for each in texts]
        held = {each: sum(len(part) for part in needed if part in each) for each in texts}
        enough = (each for each in held if held[each] * 2 > sum(map(len, needed)))
        return sorted(enough, key=lambda e: (-held[e], len(_SIGNS.findall(e))))[:_TRIES]


def _fleshed_out(text: str) -> Iterator[str]:
    """With words beside bare signs, and variety for repetition."""
    if len(text) > 2 * limits.TEXT_PIECES or not text.isascii():
        return
    for characters in ("1a2b3c4d5e6f", "1234567890") if _REPEATED.search(text) else ():
        varied = itertools.cycle(characters)
        yield "".join(
            "".join(itertools.islice(varied, len(run))) if _REPEATED.match(run) else run
            for run in ("".join(same) for _, same in itertools.groupby(text))
        )
    before = "" if text[0].isalnum() or text[0] in "-#$<([{'\"" else "example"
    after = "" if text[-1].isalnum() or text[-1] in ">)]}'\"" else "name"
    variants = (before + text + after, before + text, text + after)
    yield from (each for each in dict.fromkeys(variants) if each != text and each.isprintable())
