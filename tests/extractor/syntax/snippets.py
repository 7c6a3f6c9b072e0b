"""Valid Python 3.10 that is easy to misread."""

GRAMMAR_TRAPS = [
    "a ^ b & c; a & b ^ c; a | b ^ c & d << e + f * -g ** h; a & b | c ^ d",
    "(x := a if c else b); f(y := a if b else c if d else e); [z := lambda: a if b else c]",
    "if x := a if c else b: pass\nelif y := a or b: pass\nwhile z := not a: pass",
    "type(o).n = 1; type[0] = 2; type = 3; type.x: int = 4; type (a)[b] = c",
    "[*f(x)]; [*a.b[c], *d + e]; f(*a or b, *c(d), k=1, *e, **g.h(i) or j); {*a | b}; {**a | b}",
    "print >> a, b; print; print(a) >> b; print [0]; print -1; exec(a); exec = print",
    "match v:\n case -1 | -2.5 | 1 - 2j | -0 + 1j | 3j: pass\n case {-1: a, 'k' 'l': [-2]}: pass",
    "1j; 1.5J; 1e3j; 09j; 1_0j",
    "def f() -> L[int] or None: pass\nx: L[int](1) = 2\ny: a[1:2].b[()] | c[d]\nz: a.b[c] = 0",
    "def f(a: L[int] if b else c, *d: e[f] + 1, g: lambda h: h = 1, **i: j[k].l): pass",
    "def f():\n return *[1], 2\n yield *(a), *'b'\n x = *-a, *{b}\n for y in *[], *(): x += *[1],",
    "def f():\n    x = (a +\nb.\n  c)\n    return [x if\n'' else\n1]",
    "async def f():\n await a ** b; -await a.b(c) ** await d; await (a); await [a][0]",
    "with a if b else c as d, lambda: e as f.g, h as (i, *j), k as [l]: pass",
    "with (a as b, c as d,): pass\nwith (a, b): pass\nwith (a, b) as c: pass\nwith (a): pass",
    "with (a as b): pass\nwith (a).b as c, (d): pass\nwith (): pass\nwith (a := b, c): pass",
    "try: pass\nexcept A if b else C as e: pass\nexcept (A, B) as f: pass\nexcept: raise",
    "match = case = _ = 1\nmatch(a)\nmatch[a]: int\nmatch * a, b\nmatch -a\ncase(a).b = 1",
    "match *a, b:\n case _: pass\nmatch (a):\n case 1: pass\nmatch -a,:\n case [x]: pass",
    "x = [ # one\n a # two\n . # three\n b # four\n ( # five\n ) # six\n]  # seven",
    "if a:\n    pass\n# left\n        # right\nelse:\n  # less\n    pass\n    # after",
]

EXPRESSIONS = [
    "a < b <= c != d is not e not in f is g in h; not a == b; (a < b) < c; a is (not b)",
    "a and b and c or d or not e and f; (a and b) and c; a or (b or c)",
    "a ** b ** c; -a ** -b * c; a - (b - c) - d; a @ b // c % d >> e; ~+-a",
    "a if b else c if d else lambda: e if f else g; (lambda: a) if b else c",
    "a[:]; a[::]; a[b:]; a[:b]; a[::b]; a[b::c]; a[b:c:d, ..., e]; a[b,]; a[(b, c)]; a[x := 1]",
    "a[lambda: b:c]; a[b[c:d]:e]; a[:, :,]",
    "f(x for x in y); f((x for x in y), z); f(a, b=c, **d,); (f)(a)(b).c[d]; ((a)).b",
    "[x for x in a if b if c for y, *z in d or e]; {k: v for k, v in a}; {x for (x) in a}",
    "[y := x for x in a]; [x for x.a in b for x[0] in c if (w := x)]",
    "(); (a,); (a); ((a, b)); a, ; *a, b; []; {}; {a}; {a: b, **c,}; ...",
    "lambda: 0; lambda a, /, b=1, *c, d, e=2, **f: 0; lambda *, a: 0; lambda a=lambda: 1: a",
    "async def f():\n return [x async for x in a if await x], (yield_ for yield_ in b)",
    "def f():\n x = yield\n y = yield a, b\n (yield)\n z += yield from c\n lambda: (yield)",
    "a \\\n  + b; 1if a else 2; 1or 0; 1.if a else.5; [0x1for x in y]; 1 .real; 1..real",
]

STATEMENTS = [
    "a = b = c, d = *e, f = g; (a) = [b, (c, *d)] = () = [] = e; *(a, b), c = d; *[a], = b",
    "a: int; (b): int = 1; c.d: int = 2; e[0]: int; f: g = h, i",
    "a += 1; a.b -= 1; a[b] *= c, d; a /= 1; a //= 1; a %= 1; a **= 1; (a) @= 1",
    "a <<= 1; a >>= 1; a &= b ^ c; a |= 1; a ^= b & c",
    "del a; del (b), [c, d], e.f, g[h],; del (i, j); del ()",
    "raise; raise a; raise a from b; assert a; assert a, b; assert (a, b)",
    "import a.b.c, d as e, f.g as h\nfrom . import a\nfrom ....b.c import (d as e, f,)",
    "from __future__ import division\nfrom ... import a\nfrom .b import *",
    "if a: b; c;\nelif d: e\nelse:\n if f: g\n else: h",
    "for a, in b, c: break\nelse: pass\nfor *a, b in c: continue\nwhile a: pass\nelse: pass",
    "try: a\nfinally: b\ntry: a\nexcept B: c\nelse: d\nfinally: e",
    "async def f():\n async with a as b: pass\n async for c in d: pass",
    "@a.b(c)\n@d[0] or e\n\n@f := g\nasync def h(i, j=1, /, k=2, *, l, m=3, **n,) -> o: pass",
    "@a\nclass A(B, *c, metaclass=D, **e): x: int\nclass F(): pass\nclass G: pass",
    "if lambda: a: pass\nfor x in lambda: b: pass\ndef f() -> lambda: c: d: e = 1",
    "match a:\n case [b, *_] | (b, *_) | {'k': b} if b: pass\n case c, *d: pass\n case e,: pass",
    "match a:\n case A.B | None | True | b'x': pass\n case (c): pass",
    "match a:\n case A(b, c=1 | 2 as d, e=[*f]) as g: pass\n case {A.B: _, **h}: pass",
    "match a:\n case (1 | 2) | 3 if c := d: pass",
    "match x := a, b:\n case (): pass\n case []: pass\n case {}: pass\n case *c,: pass",
]

SCOPES = [
    "def f(a):\n global b\n b = c = 1\n def g():\n  nonlocal c\n  c = d = 2\n  del e",
    "def f():\n [x for x in a if (y := x)]\n lambda p=(q := 1): (r := p)\n import s.t, u.v as w",
    "def f():\n def g(a=(yield)): pass\ndef h():\n def i(): yield\n return [x for x in i()]",
    "def f():\n with a as b, c as d.e:\n  try: pass\n  except E as g: h: int",
    "class _A(__b):\n __c = __d.__e(__f=1)\n def __g(self, __h, __i__):\n  global __j\n  __j = 1",
    "class A:\n import __b, c as __d\n from __e import __f\n class __G:\n  __h = f'{__i}'",
    "class __:\n __a = 1",
    "class A:\n match a:\n  case B(__k=__v) | {'a': 1, **__v} | [*__v]: pass",
    "ﬁ = ª.ｂ(ｃ=1); é = 'é' + é; Ⅳ = e\u0301; 变量 = 1",
]

LITERALS = [
    "0; 00; 0_0; 1_000; 0xDead_Beef; 0X_f; 0o17; 0O_7; 0b1_0; 0B1; 0xe+1",
    "9223372036854775807; 9223372036854775808; 123456789012345678901234567890; 0x" + "f" * 99,
    "1.0; 1.; .5; 1e3; 1E-3; 1_0.0_1e+1_0; 007.5; 09e1; 1e999; 1e-999; 5e-324; 0.1; True; None",
    r"""'\a\b\f\n\r\t\v\\\'\"'; '\0\18\101\1011\777'; '\x41\xff'; '\u20ac\U0001F600'; '\q\8\ '""",
    r"'\ud800'; '\ud83d\ude00'; '\N{BULLET}\N{latin small letter a}\N{LINE FEED}\N{NBSP}'",
    r"'\N{HANGUL SYLLABLE GAG}\N{CJK UNIFIED IDEOGRAPH-4E2D}\N{CJK COMPATIBILITY IDEOGRAPH-F900}'",
    r"b'\xff\0\777\u0041\N{x}'; rb'\x41\''; BR'\\'; R'\n\"'; u'a'; U'\\'; '\é'",
    "'a\\\nb'; r'a\\\nb'; '''a\n'b''\\''''; \"\"\"\"a\" \"\"\"; ''; ''''''; '#' '\t\f'",
    "'a' \"b\" r'\\n' u'c'; b'a' rb'\\n'; ('a'\n# note\n  'b').c; 'a'if'b'else'c'",
    "f''; f'a'; f'{a}'; 'x' f'{a}y' 'z' f'{b!r}{c!s:>{w}.{p}}{d!a:}'; F'{{{a}}}{{}}'",
    "f'{a=}{ b = }{c=!s}{d=:>5}{e==f}{g!=h}{i>=j}{k:=5}{(l:=5)}{m:!r}'",
    r"""f'\N{BULLET}{a}\n\{b}'; rf'\N{a}\'{b}'; f'{a:\x41}'; fR'\\{a}'""",
    """f'{a["k"]:{"#"}x} {f"{b}"} {a, b} {*a, b} {(lambda: 1)()} { {1: 2}[1] } {a if b else c}'""",
    "f'''{\na\n+ b\n}'{c}' é{d}'''",
]

LAYOUT = [
    "",
    "\n\n  \n",
    "# only a comment",
    "if a:\n\tif b:\n\t\tc\n\td\ne",
    "if a:\n \tb\n \tif c:\n \t d",
    "\fa\n\f\nif b:\n  \f    c \f+ d\n    e\n\f",
    "if a: \\\n  b\nif c:\n  d = \\\n1\n\\\ne",
    "if a:\n    b\n  ",
    "a = 'x\u2028y\x85z\x1c'  # \u2028 b\nc",
]

VALID = GRAMMAR_TRAPS + EXPRESSIONS + STATEMENTS + SCOPES + LITERALS + LAYOUT
