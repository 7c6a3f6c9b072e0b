"""What each primitive is called with.

A row is names, then parameters. A parameter lists its sorts (methods of Samples) between bars;
`?` marks it optional, and `name=` makes it a keyword. The method of a built-in type gets its
receiver without saying so. A name with several rows is called in each of those ways.
"""

INDEX = "small|small|small|int|none"
SUBSCRIPT = "small|small|slice|slice|int"


def of(owners, names):
    return " ".join(f"{owner}.{name}" for owner in owners.split() for name in names.split())


def operators(names):
    return f"{names} {of('operator', names)}"


TEXT = "str bytes bytearray"
BYTES = "bytes bytearray"
SETS = "set frozenset"
STREAMS = "io.StringIO io.BytesIO"

OPERATORS = [
    (operators("add sub eq ne lt le gt ge xor"), "alike alike"),
    ("and or is operator.and_ operator.or_ operator.is_ operator.is_not", "alike alike"),
    (operators("xor") + " and or operator.and_ operator.or_", "int|flag int|flag"),
    (operators("mul truediv floordiv mod matmul") + " divmod", "number number"),
    (operators("mul") + " imul", "sequence small"),
    (operators("mod"), "percents fillers"),
    (operators("lshift rshift"), "int small|byte"),
    (operators("neg pos invert abs") + " operator.index", "number"),
    (operators("truth") + " operator.not_", "anything"),
    (operators("contains"), "iterable item|member"),
    (operators("getitem") + " delitem", f"sequence|list {SUBSCRIPT}"),
    (operators("getitem") + " delitem", "dict key"),
    ("setitem", f"list|bytearray|dict {SUBSCRIPT} item|list|bytes"),
    ("pow operator.pow", "number small|small|float"),
    ("pow", "int int|small int|small"),
    ("iadd", "list|bytearray iterable|bytes"),
    ("isub ior iand ixor", "set set|frozenset"),
    ("ior", "dict dict|pairs"),
    ("slice", "item item? item?"),
    ("concat", "str? str? str?"),
    ("unpack", "iterable small small"),
]

BUILT_INS = [
    ("len list tuple set frozenset any all reversed", "iterable"),
    ("bool repr ascii str", "anything"),
    ("str", "bytes codec? errors=handler?"),
    (BYTES, "str codec handler?"),
    (BYTES, "small|list|bytes|range?"),
    ("int float", "numeral|numeral|number"),
    ("int", "numeral base"),
    ("round", "number small|small|none?"),
    ("bin oct hex chr", "int|byte"),
    ("ord", "char|letter"),
    ("format", "number|number|number|str spec"),
    ("range", "small|int small|int? small?"),
    ("min max", "iterable default=item?"),
    ("min max", "alike alike alike?"),
    ("sum", "numbers|list number?"),
    ("math.prod", "numbers start=number?"),
    ("sorted", "iterable reverse=flag?"),
    ("enumerate", "iterable int?"),
    ("zip", "iterable? iterable? iterable?"),
    ("dict", "dict|pairs? a=item?"),
    ("dict.fromkeys", "iterable item?"),
    ("int.from_bytes", "bytes|list order signed=flag?"),
    ("float.fromhex", "hexadecimal"),
    ("dict_keys.isdisjoint", "keys iterable"),
    ("str.maketrans", "characters"),
    ("str.maketrans", "char char str?"),
    (of(BYTES, "maketrans"), "part part"),
    (of(BYTES, "fromhex"), "encoded"),
]

METHODS = [
    (of(TEXT, "find rfind index rindex count"), f"part {INDEX}? {INDEX}?"),
    (of(BYTES, "find count"), "byte"),
    (of(TEXT, "startswith endswith"), f"part|parts {INDEX}? {INDEX}?"),
    (of(TEXT, "removeprefix removesuffix partition rpartition __contains__"), "part"),
    (of(TEXT, "strip lstrip rstrip"), "text|none?"),
    (of(TEXT, "split rsplit"), "part|none? maxsplit=small?"),
    (of(TEXT, "splitlines"), "flag?"),
    (of(TEXT, "replace"), "part part small?"),
    (of(TEXT, "join"), "parts"),
    (of(TEXT, "center ljust rjust"), "small letter?"),
    (of(TEXT, "zfill expandtabs"), "small"),
    (of(TEXT, "isalpha isalnum isdigit isspace isascii islower isupper istitle"), ""),
    (of(TEXT, "lower upper capitalize title swapcase"), ""),
    (of("str", "casefold isdecimal isnumeric isprintable isidentifier"), ""),
    ("str.translate", "translation|str"),
    (of(BYTES, "translate"), "table part?"),
    ("str.encode " + of(BYTES, "decode"), "codec? handler?"),
    (of(BYTES, "hex"), "mark? small?"),
    (of(f"{TEXT} list tuple", "__getitem__") + " list.__delitem__", SUBSCRIPT),
    (of(f"{TEXT} {SETS} list tuple dict", "__len__"), ""),
    (of(f"{SETS} list tuple dict", "__contains__"), "item"),
    (of("list bytearray", "append remove"), "item|byte|member"),
    (of("list bytearray", "insert") + " list.__setitem__", "small item|byte"),
    (of("list bytearray", "extend"), "iterable"),
    (of("list bytearray", "pop"), "small|int?"),
    (of("list bytearray", "clear reverse copy"), ""),
    ("list.sort", "reverse=flag?"),
    (of("list tuple", "index"), "member|small small? small?"),
    (of("list tuple range", "count") + " range.index", "small|item|member"),
    (of("range slice", "start stop step"), ""),
    ("slice.indices", "small"),
    (of("dict", "get setdefault pop __setitem__"), "key|item item?"),
    (of("dict", "__getitem__ __delitem__") + " " + of("set", "add remove discard"), "key|set"),
    (of("dict", "copy keys values items popitem clear") + " set.pop set.clear", ""),
    ("dict.update", "dict|pairs? a=item?"),
    (of(SETS, "copy"), ""),
    (of(SETS, "union intersection difference"), "iterable? set?"),
    (of("set", "update intersection_update difference_update"), "iterable? set?"),
    (of(SETS, "symmetric_difference issubset issuperset isdisjoint"), "iterable"),
    ("set.symmetric_difference_update", "iterable"),
    (of("int bool", "to_bytes"), "small order signed=flag?"),
    (of("int bool", "bit_length bit_count __index__ numerator denominator"), ""),
    ("float.is_integer float.hex", ""),
    (of("int bool float", "conjugate as_integer_ratio real imag"), ""),
]

MODULES = [
    ("str.format", "braces item item|dict? a=item?"),
    ("str.format_map", "braces dict"),
    ("codecs.encode", "str codec? handler?"),
    ("codecs.decode", "bytes codec? handler?"),
    ("codecs.decode", "punycoded punycode"),
    ("json.loads", "json strict=flag?"),
    ("json.dumps", "document indent=small? sort_keys=flag? ensure_ascii=flag? allow_nan=flag?"),
    ("json.load", "json_file"),
    ("json.dumps", "document separators=separators"),
    ("struct.calcsize struct.Struct", "layout"),
    ("struct.pack", "layout int|number|bytes? small|int?"),
    ("struct.unpack", "layout buffer"),
    ("struct.unpack_from", "layout buffer small?"),
    ("struct.Struct.pack", "packer int|number|bytes? small|int?"),
    ("struct.Struct.unpack", "packer buffer"),
    ("struct.Struct.unpack_from", "packer buffer offset=small?"),
    (of("struct.Struct", "size format"), "packer"),
    (of("binascii", "hexlify b2a_hex"), "bytes mark? small?"),
    (of("binascii", "unhexlify a2b_hex a2b_base64"), "encoded"),
    ("binascii.b2a_base64", "bytes newline=flag?"),
    ("binascii.crc32 zlib.crc32 zlib.adler32", "bytes int?"),
    (of("base64", "b16encode b32encode standard_b64encode urlsafe_b64encode encodebytes"), "bytes"),
    (of("base64", "b16decode b32decode"), "encoded flag?"),
    (of("base64", "standard_b64decode urlsafe_b64decode decodebytes"), "encoded"),
    ("base64.b64encode", "bytes altchars?"),
    ("base64.b64decode", "encoded altchars? validate=flag?"),
    (of("math", "floor ceil trunc fabs sqrt exp expm1 log1p log2 log10 modf frexp"), "number"),
    (of("math", "sin cos tan asin acos atan sinh cosh tanh degrees radians"), "number"),
    (of("math", "isnan isinf isfinite hypot"), "number"),
    (of("math", "log"), "number number?"),
    (of("math", "pow atan2 fmod copysign"), "number number"),
    ("math.isclose", "number number rel_tol=float? abs_tol=float?"),
    ("math.ldexp", "number small|int"),
    (of("math", "gcd lcm"), "int? int? small?"),
    ("math.isqrt calendar.isleap", "int"),
    ("math.factorial", "small|byte"),
    (of("math", "comb perm"), "small|int small"),
    ("calendar.monthrange", "int small"),
    (of("os", "fspath fsencode fsdecode"), "path"),
    (of("os.path", "abspath basename dirname expanduser isabs normcase normpath"), "path"),
    (of("os.path", "split splitdrive splitext"), "path"),
    ("os.path.commonprefix", "paths"),
    ("os.path.join", "path path? path?"),
    (of("urllib.parse", "quote quote_plus"), "url|text part? encoding=codec?"),
    (of("urllib.parse", "unquote unquote_plus"), "url codec? handler?"),
    ("urllib.parse.unquote_to_bytes", "url"),
    ("html.escape", "markup flag?"),
    ("html.unescape", "markup"),
    ("shlex.quote keyword.iskeyword sys.intern", "str"),
    ("textwrap.dedent", "lines"),
    ("hmac.compare_digest", "part part"),
    (of("unicodedata", "category bidirectional combining east_asian_width"), "char"),
    (of("unicodedata", "decimal digit name"), "char item?"),
    (of("unicodedata", "normalize is_normalized"), "form str"),
    (STREAMS, "text?"),
    (of(STREAMS, "read readline truncate"), "stream small|none?"),
    (of(STREAMS, "write"), "stream text"),
    (of(STREAMS, "seek"), "stream small small?"),
    (of(STREAMS, "readlines close __enter__ __exit__ tell getvalue flush closed"), "stream"),
    (of(STREAMS, "readable writable seekable isatty"), "stream"),
]


def collect():
    signatures = {}
    for rows in (OPERATORS, BUILT_INS, METHODS, MODULES):
        for names, parameters in rows:
            for name in names.split():
                owner = name.partition(".")[0]
                receiver = (
                    f"text|{owner}" if owner in TEXT.split() else owner.replace("bool", "flag")
                )
                listed = [receiver] if rows is METHODS else []
                signatures.setdefault(name, []).append(listed + parameters.split())
    return signatures


SIGNATURES = collect()
