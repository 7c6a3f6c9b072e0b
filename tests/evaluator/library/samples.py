"""Random arguments. Each public method of Samples is a sort that a signature can name."""

import base64
import json
import math
import random
import struct

from .wire import Made

PIECES = [*"aabAB019  ,,._-+/'\"\\\t\n\r\0\x0b\x1c\x7f", "ab", "\r\n", "if"]
WIDE = [*"\x85\xa0\xb2\xbd\xdf\xe9\u0130\u01c5\u0301\u03a3\u0663\u2028\ufb01\ud800\udc80\U0001f600"]
FLOATS = [0.0, -0.0, 0.5, 1.5, 2.5, 0.1, 2.675, 1e-5, 1e16, 1e22, 1e308, 5e-324, math.inf, math.nan]
CODECS = (
    "utf-8 UTF8 ascii latin-1 utf-16 utf-16-be utf-16le utf-32 utf-32-be utf-8-sig idna punycode"
)
HANDLERS = "strict ignore replace backslashreplace surrogateescape surrogatepass xmlcharrefreplace"
NUMERALS = [*"00112789__..eE+- f\n\x1c\0\xa0\u0663", "0x", "0b", "0O", "inf", "NaN", "e400", "12"]
FIELDS = "{} {} {0} {1} {a} {!r} {0!a:>6} {:{}} {a[0]} {0[a]} {{ }} { } {! {:{:{}}} {0[} x {a:{a}}"


class Samples:
    def __init__(self, seed, kind=None):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.kind = kind  # What `text` gives; any of the three if None.
        self.held = {}  # What one argument tells the next.

    def _some(self, make, most=4):
        return [make() for _ in range(self.random.randint(0, most))]

    def _joined(self, pieces, most=6):
        return "".join(self._some(lambda: self.pick(pieces), most))

    def _one(self, sorts):
        return getattr(self, self.pick(sorts.split()))()

    def _like(self, text):
        kind = self.kind or self.held.setdefault("kind", self.pick(["str", "bytes"]))
        if kind == "str":
            return text
        data = text.encode("utf-8", "surrogatepass")
        return bytearray(data) if kind == "bytearray" else data

    def _damaged(self, text, pieces):
        if self.random.random() < 0.6:
            return text
        at = self.random.randint(0, len(text))
        return text[:at] + self._joined(pieces, 1) + text[at + self.pick([0, 1]) :]

    def none(self):
        return None

    def flag(self):
        return self.pick([True, False])

    def small(self):
        return self.random.randint(-4, 9)

    def byte(self):
        return self.pick([97, 98, 32, 0, 255, 256])

    def int(self):
        bits = self.pick([1, 3, 3, 7, 8, 15, 16, 31, 32, 53, 63, 64, 100, 1100])
        size = self.pick([self.random.getrandbits(bits), 2**bits, 2**bits - 1])
        return self.pick([size, size, -size])

    def float(self):
        scaled = self.random.random() * 10.0 ** self.random.randint(-7, 18)
        return self.pick([1, 1, -1]) * self.pick([self.pick(FLOATS), scaled, self.small() / 4])

    def number(self):
        return self._one("small small int float float flag")

    def str(self):
        return self._joined(self.pick([PIECES, PIECES + WIDE, "ab ", "aAΣ'1"]), 8)

    def char(self):
        return self.pick([piece for piece in PIECES + WIDE if len(piece) == 1])

    def bytes(self):
        noise = self._joined("\0\0\x10a\x80\xa0\xbf\xc3\xd8\xdc\xed\xf0\xfe\xff", 8)
        marked = self.str().encode(self.pick(["utf-8", "utf-16", "utf-32", "utf-8-sig"]), "ignore")
        return self.pick([noise.encode("latin-1"), marked, self._joined(PIECES).encode()])

    def bytearray(self):
        return bytearray(self.bytes())

    def text(self):
        return self._like(self.str())

    def letter(self):
        return self._like(self.pick("a*0 "))

    def mark(self):
        return self.pick([":", b"-"])

    def part(self):
        return self._like(self._joined(self.pick([PIECES, "ab "]), 2))

    def parts(self):
        return tuple(self._some(self.part))

    def key(self):
        return self.pick([0, 1, 2, 3, "a", "b", "", b"a", None, 1.0, True, (1, 2), frozenset([1])])

    def item(self):
        return self._one("key key key small small number str pair")

    def pair(self):
        return self.pick([tuple, list])([self.key(), self.small()])

    def pairs(self):
        return self._some(self.pair)

    def list(self):
        items = self._some(getattr(self, self.pick(["item", "small", "number", "str", "pair"])))
        self.held["items"] = items
        return items

    def member(self):
        """Of the list or tuple before it, if that has any."""
        return self.pick(self.held.get("items") or [0])

    def numbers(self):
        return self._some(self.number)

    def tuple(self):
        return tuple(self.list())

    def set(self):
        return set(self._some(self.key, 3))

    def frozenset(self):
        return frozenset(self.set())

    def dict(self):
        return {self.key(): self.item() for _ in range(self.random.randint(0, 12) // 2)}

    def range(self):
        return Made("range", (self.small(), self.small(), self.small() or 1))

    def slice(self):
        return Made("slice", tuple(self._one("none none small small small int") for _ in "abc"))

    def view(self):
        return Made(self.pick(["dict.keys", "dict.values", "dict.items"]), (self.dict(),))

    def sequence(self):
        return self._one("str bytes bytearray list list tuple range")

    def iterable(self):
        return self._one("list list list tuple str bytes set frozenset dict range view")

    def anything(self):
        return self._one("none number number str sequence iterable iterable slice")

    def alike(self):
        """Of one sort throughout a call."""
        sorts = "number number number number str bytes bytearray list tuple set frozenset dict view"
        return self._one(self.held.setdefault("sort", self.pick(sorts.split())))

    def numeral(self):
        return self._like(self.pick([self._joined(NUMERALS, 4), repr(self.number())]))

    def hexadecimal(self):
        return self._damaged(self.float().hex(), [*"0f._p- ", "0x", "999"])

    def keys(self):
        return Made("dict.keys", (self.dict(),))

    def punycode(self):
        return "punycode"

    def punycoded(self):
        return self._damaged(self.str().encode("punycode").decode(), "az9-").encode()

    def json_file(self):
        text = self.json()
        return Made("io.StringIO" if isinstance(text, str) else "io.BytesIO", (text,))

    def paths(self):
        return self._some(self.path)

    def base(self):
        return self.pick([0, 0, 2, 8, 10, 16, 36, 1])

    def codec(self):
        return self.pick(CODECS.split())

    def handler(self):
        return self.pick(HANDLERS.split())

    def order(self):
        return self.pick(["big", "little", "big", "little", "middle"])

    def form(self):
        return self.pick(["NFC", "NFD", "NFKC", "NFKD", "NF"])

    def spec(self):
        slots = ["< > ^ = *^ 0= 0<", "+ - \x20", "#", "0", "1 8 13", ", _", ".0 .1 .3 .17 ."]
        chosen = [self.pick(slot.split(" ")) or " " for slot in slots if self.random.random() < 0.3]
        return "".join(chosen) + self.pick([*"bcdeEfFgGosxX%q", "", "", "", ""])

    def percents(self):
        def field():
            slots = [["(a)", "(", "(b)"], "-+ #0", "0#", "18*", [".", ".0", ".3", ".*"], "l"]
            odds = [0.1, 0.4, 0.2, 0.4, 0.3, 0.05]
            chosen = [
                self.pick(s) for s, p in zip(slots, odds, strict=True) if self.random.random() < p
            ]
            return "%" + "".join(chosen) + self.pick([*"sssrabcddiuoxXeEfFgG%q", ""])

        return self._like(self.pick(["", "x", "%%"]) + field() + self.pick(["", "", "", field()]))

    def fillers(self):
        items = tuple(self._some(lambda: self._one("number number small text"), 3))
        return self.pick([items, self.number(), self.item(), {"a": self.item(), b"a": 1}])

    def braces(self):
        return self._joined([*FIELDS.split(), "{:" + self.spec() + "}"], 3)

    def translation(self):
        return {ord(self.char()): self._one("none str byte small") for _ in range(6)}

    def characters(self):
        return {self._one("char char byte str"): self.item() for _ in range(2)}

    def table(self):
        return self.pick([None, bytes(reversed(range(256)))])

    def document(self, depth=2):
        if depth == 0 or self.flag():
            return self._one("none number str")
        items = self._some(lambda: self.document(depth - 1), 3)
        return items if self.flag() else {self._one("str str str key"): item for item in items}

    def json(self):
        text = json.dumps(self.document(), ensure_ascii=self.flag(), skipkeys=True)
        return self._like(self._damaged(text, [*'"\\,:[]{}0-.e \n\ufeff', "\\u", "\\ud800"]))

    def separators(self):
        return (",", ":")

    def layout(self):
        codes = self._some(lambda: self.pick([*"xcbB?hHiIlLqQnNfds ", "2H", "3s", "0i", "0s"]), 3)
        self.held["layout"] = self.pick(["", *"@=<>!"]) + "".join(codes)
        return self.held["layout"]

    def packer(self):
        try:
            return Made("struct.Struct", (struct.Struct(self.layout()).format,))
        except struct.error:
            return self.packer()

    def buffer(self):
        try:
            return self.random.randbytes(
                struct.calcsize(self.held["layout"]) + self.pick([0, 0, 2])
            )
        except (struct.error, KeyError):
            return b""

    def encoded(self):
        encoder = self.pick([base64.b64encode, base64.b32encode, base64.b16encode])
        return self._like(self._damaged(encoder(self.bytes()).decode(), "=== \n-_a1\xe9"))

    def altchars(self):
        return b"-_"

    def path(self):
        return self._like(self._joined(["/", "/", ".", "..", "a", "b.c", "\xe9"]))

    def url(self):
        return self._like(self._joined([*"%+ a/~\xe9", "%41", "%c3", "%A9", "%4", "%zz"]))

    def markup(self):
        return self._joined([*"<>\"'a", "& ", "&amp;", "&lt;", "&#x27;", "lt;"])

    def lines(self):
        return self._joined([" ", " ", "\t", "a", "\n", "\n  "], 12)

    def stream(self):
        return Made("io.StringIO" if self.kind == "str" else "io.BytesIO", (self.text(),))
