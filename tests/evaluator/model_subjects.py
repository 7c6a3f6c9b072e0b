"""What the random programs make of each model. The names are those of model_prelude.py.

In an expression, `$name` stands for one of that pool's values, and `$*name` for a random list of
them as arguments. The operations on an object come from its real class, and are not listed here.
"""

from typing import NamedTuple

POOLS = {
    "any": "None ; 0 ; 1 ; -1 ; 2 ; True ; 1.5 ; '' ; 'a' ; b'a' ; [] ; [1, 2] ; (1,) ;"
    " {'a': 1} ; {1}",
    "int": "0 ; 1 ; 2 ; 3 ; -1 ; -2 ; 5",
    "bound": "None ; $int ; $int",
    "key": "'a' ; 'b' ; 'z' ; 1",
    "word": "'' ; 'a' ; 'aab' ; 'abc' ; 'bbza'",
    "list": "[] ; [1] ; [1, 2] ; [2, 1, 1] ; [3, 0, 1, 2, 2]",
    "items": "$list ; $list ; $word ; iter($list) ; noting(log, $list) ; deque($list)",
    "dict": "{} ; {'a': 1} ; {'a': 1, 'b': 2} ; {'b': 2, 'a': 1} ; {'z': 0, 'a': -1}",
    "mapping": "$dict ; OrderedDict($dict) ; Counter($dict) ; defaultdict(int, $dict) ;"
    " Table($dict)",
    "entry": "$key ; $key ; $int ; $mapping ; [('a', 5)]",
    "counter": "Counter($word) ; Counter($dict)",
    "deque": "deque($list) ; deque($list, $int)",
    "set": "{1, 2} ; Bag($list) ; $list ; $int ; $dict.keys()",
    "test": "is_small ; bool ; str ; None ; len",
    "function": "echo ; is_small ; len ; int ; Box ; Box(1).get ; Job(1) ;"
    " functools.partial(echo, 1)",
    "float": "0.1 ; 0.5 ; -2.5 ; 1e-7 ; 1e16 ; 1.0 ; 0.0 ; math.nan ; math.inf",
    "year": "1 ; 999 ; 2000 ; 2023 ; 2024 ; 2024 ; 9999 ; 0",
    "part": "0 ; 1 ; 2 ; 12 ; 23 ; 29 ; 31 ; 60 ; 2024 ; -1 ; 2**31 ; True",
    "day": "$year, 2, 28 ; $year, 12, 31 ; $year, 1, 1 ; 2024, 2, 29",
    "clock": "0, 0 ; 23, 59, 59, 999999 ; 7, 5, 3 ; 12, 30",
    "span": "timedelta($int) ; timedelta(hours=$int) ; timedelta(0, $int, $int) ; timedelta(400)",
    "date": "date($day) ; datetime.datetime($day, $clock)",
    "spec": "'%Y-%m-%d' ; '%m%d' ; '%H:%M' ; '%d %y' ; '%H%M%S' ; '%B' ; '' ; 'seconds'",
    "stamp": "'2024-02-29' ; '2023-2-29' ; '0229' ; '131' ; '1231' ; ' 7:05' ; '7:5' ;"
    " '1  69' ; '235961' ; '2024-02-29T23:59:01' ; '2023-02-29 00:00:00' ; '20240229'",
    "zone": "None ; datetime.timezone.utc",
    "when": "$span ; $span ; $date ; $part ; $float ; $spec ; datetime.time($clock) ;"
    " datetime.datetime($day, tzinfo=$zone)",
    "numeral": "'0' ; '7' ; '-7' ; '0.1' ; '2.50' ; '-2.5' ; '0.005' ; '1e3' ; '-0' ; '0.00' ;"
    " '19.99' ;"
    " '.5' ; '1234567890.1234567890123456789' ; '1e-9'",
    "odd": "'NaN' ; 'sNaN' ; 'NaN1' ; '-Inf' ; '1_0' ; '_1' ; ' 1\\n' ; 'x' ; '' ; '1e999' ;"
    " '\\u0663'",
    "decimal": "Decimal($numeral) ; Decimal($numeral) ; Decimal($int)",
    "amount": "$decimal ; $decimal ; $int ; $float ; Decimal($odd) ; '.2f' ; decimal.ROUND_HALF_UP",
    "rounding": "None ; decimal.ROUND_UP ; decimal.ROUND_DOWN ; decimal.ROUND_FLOOR ;"
    " decimal.ROUND_CEILING ; decimal.ROUND_HALF_UP ; decimal.ROUND_HALF_DOWN ; decimal.ROUND_05UP",
    "flag": "Mode.A ; Mode.C ; Mode(3) ; Mixed.BOTH ; Mixed.A ; Right.R ; Right(6) ; Right(1) ;"
    " $int",
    "error": "None ; KeyError(1) ; ValueError() ; TypeError() ; StopIteration()",
    "kind": "KeyError ; LookupError ; ValueError ; Exception ; ()",
    "argument": "(1,) ; (2,) ; (3,) ; (1.0,) ; () ; (1, 2) ; ('a',) ; ([],) ; (Mode.A,) ;"
    " (date.min,)",
    "thing": "$any ; $mapping ; $deque ; $date ; $decimal ; $flag ; $function ; Box([1]) ;"
    " Copied([1]) ;"
    " Namesakes.Counter([1]) ;"
    " Reduced(1) ; Point([1]) ; Record(1) ; Frozen([1]) ; bytearray(1) ; [[1], {'a': [2]}] ;"
    " types.SimpleNamespace(a=[1]) ; threading.Lock() ; KeyError(1) ; ([1],) ; UserDict(a=[1])",
    "rank": "ordered_by('__lt__', operator.lt) ; ordered_by('__le__', operator.le) ;"
    " ordered_by('__gt__', operator.gt) ; ordered_by('__ge__', operator.ge)",
    "url": "$scheme + $host + $path",
    "scheme": "'' ; 'http:' ; 'HTTP:' ; '1a:' ; 'a+b:' ; 'rtsp:' ; ':' ; '-:'",
    "host": "'' ; '//' ; '//Host' ; '//u:p@h:80' ; '//A%B' ; '//h:+1' ; '//h:x' ; '//@:99999' ;"
    " '//[::1]'",
    "path": "'' ; '/' ; 'a' ; '80' ; '/a;b' ; '/a;b/c' ; '?' ; '/p?q=1#f' ; '#a?b' ; '//x' ;"
    " ' \\t'",
    "piece": "'' ; '' ; 'a' ; '/a' ; '//a' ; 'http' ; None",
    "address": "'1.2.3.4' ; '255.0.0.256' ; '01.2.3.4' ; '1.2' ; '' ; 'host' ; '::1' ; '1::2::3' ;"
    " '::ffff:1.2.3.4' ; '1:2:3:4:5:6:7::' ; 'fe80::1%e' ; $any",
    "place": "'' ; '.' ; 'a' ; 'a.txt' ; 'a/b.tar.gz' ; '/' ; '/a' ; '//a/b' ; '///a' ; 'a//b/' ;"
    " './a/../b' ; '.rc' ; 'a.' ; '..' ; '.md' ; '/a/b'",
    "option": "'x' ; '7' ; '-n' ; '--count' ; '--count=3' ; '--co' ; '-v' ; '-vv' ; '--by' ;"
    " 'rail' ; '--tag' ; '--quiet' ; '--loud' ; '--more' ; '-3' ; '--' ; '' ; 'load' ; 'x' ; '7'",
    "bytes": "b'' ; b'\\x01abc' ; b'\\x02a\\x00b\\x00' ;"
    " b'\\x00\\xff\\x10\\x80\\x07\\x00\\x00\\x00\\x09'",
}


class Subject(NamedTuple):
    """Expressions that make something. With `operands`, operations on it follow."""

    makers: str
    operands: str = ""
    keywords: str = ""  # Beside those that the real signatures show.


def call(name, *forms):
    """A function, with these arguments and with any."""
    return Subject(" ; ".join(f"{name}({form})" for form in (*forms, *forms, "$*any")))


WHEN = "year month day hour minute fold tzinfo sep timespec"

# By the dotted name of what is modelled. A name that starts with "_" is a step of the evaluator.
SUBJECTS = {
    "abc.abstractmethod": Subject("shape() ; shape('name') ; shape('area', 'name').name"),
    "abc.abstractproperty": Subject("shape('area') ; shape('area', 'name').name"),
    "argparse.ArgumentParser": Subject(
        "parsed($int, [$*option]) ; parsed($int, ['x', $option, $option]) ;"
        " parsed($int, [$option, $option, 'x']) ; parsed($int, ['load', $option, $option, $option])"
    ),
    "argparse.Namespace": Subject("argparse.Namespace(a=$int)", "'a' ; argparse.Namespace(a=1)"),
    "atheris.FuzzedDataProvider": Subject("atheris.FuzzedDataProvider($bytes)", "$int ; $list"),
    "attrs.define": Subject("attrs.define(Box)(1) ; attrs.define(frozen=True)(Box)(1).item"),
    "attrs.Factory": Subject(
        "attrs_record(attrs, attrs.field(default=attrs.Factory(list)))().item"
    ),
    "attrs.frozen": Subject("attrs.frozen(Box)(1).item"),
    "attrs.s": Subject("attrs_record(attrs, attrs.field(converter=int))($any).item"),
    **{
        f"attrs.validators.{name}": Subject(
            f"attrs_record(attrs, attrs.field(validator=attrs.validators.{name}({given})))($any)"
        )
        for name, given in {
            **dict.fromkeys(["ge", "gt", "le", "lt", "max_len", "min_len"], "$int"),
            "and_": "attrs.validators.gt(0), attrs.validators.lt(2)",
            "in_": "[1, 'a']",
            "instance_of": "(int, str)",
            "matches_re": "'a'",
            "optional": "attrs.validators.instance_of(str)",
        }.items()
    },
    "builtins._load_json": Subject("json.load(types.SimpleNamespace(read=lambda: $numeral))"),
    "builtins.filter": Subject("filter($test, $items)", "$int"),
    "builtins._Attributes": Subject("vars(Box($int)) ; Record($int).__dict__", "'item' ; $entry"),
    "builtins._contains": Subject(
        "$thing in iter([$thing, $thing]) ; (y := Unequal()) in [y] ; $thing in {1: 2} ;"
        " [y := Unequal()] == [y] ; [y := Unequal(), 1].count(y) ; [Box(1), 2].index($*int)"
    ),
    "builtins._dict": call("dict", "$mapping", "zip($word, $items)", "$mapping, a=2"),
    "builtins._max": call("max", "$items, key=$test", "iter($list), default=1", "$int, 1, key=abs"),
    "builtins._min": call("min", "$items, key=$test", "$decimal, $decimal", "1, 2, default=Box"),
    "builtins._reversed": call("reversed", "$thing", "Row($list)", "iter($list)"),
    "builtins._sorted": call(
        "sorted",
        "$items, key=$test, reverse=$int",
        "[$float, $float, $float, $float], key=float",
        "[{2}, {1, 2}, {3}, {1}], key=set",
        "[$decimal, $decimal, $decimal]",
    ),
    "builtins._sum": call("sum", "$items, $any", "iter([$float] * 10)", "[$decimal, $decimal]"),
    "collections.Counter": Subject(
        "$counter ; Counter($*any)", "$counter ; $counter ; $entry", "a"
    ),
    "collections.OrderedDict": Subject("OrderedDict($mapping) ; Doubling($dict)", "$entry", "a"),
    "collections.UserDict": Subject("UserDict($mapping) ; Filling($dict, c=1)", "$entry", "a"),
    "collections.defaultdict": Subject(
        "defaultdict(int, $dict) ; defaultdict(list) ; defaultdict($any)", "$entry", "a"
    ),
    "collections.deque": Subject("$deque ; $deque ; Queue($items, $any)", "$int ; $deque ; $items"),
    "collections.namedtuple": Subject(
        "Point($int) ; Point('a', y=[1]) ;"
        " collections.namedtuple('T', $word + ' a', rename=$int)(1, 2)",
        "$int ; (1, 0) ; $list",
        "x y z",
    ),
    "collections.abc.ItemsView": Subject("Table($dict).items()", "('a', 1) ; $set ; $dict.items()"),
    "collections.abc.Iterator": Subject("Countdown($int % 3)", "$int"),
    "collections.abc.KeysView": Subject("Table($dict).keys()", "$key ; {'a'} ; $set"),
    "collections.abc.Mapping": Subject("Table($dict)", "$entry"),
    "collections.abc.MappingView": Subject("collections.abc.MappingView($dict)", "$key"),
    "collections.abc.MutableMapping": Subject("OpenTable($dict)", "$entry", "a"),
    "collections.abc.MutableSequence": Subject("OpenRow($list)", "$int ; $items"),
    "collections.abc.MutableSet": Subject("OpenBag($list)", "$set"),
    "collections.abc.Sequence": Subject("Row($list)", "$int"),
    "collections.abc.Set": Subject("Bag($list)", "$set"),
    "collections.abc.ValuesView": Subject("Table($dict).values()", "$int"),
    "contextlib.closing": Subject(
        "contextlib.closing(Box(1)) ; (within(contextlib.closing(y := Box(1)), $error), y)", "$int"
    ),
    "contextlib.contextmanager": Subject(
        "within(contextlib.contextmanager(managing)(log, $int, $kind), $error) ;"
        " contextlib.contextmanager(managing)(log, 1, $kind)(is_small)($any) ;"
        " contextlib.contextmanager(managing).__name__ ;"
        " within(y := contextlib.contextmanager(managing)(log, 1, ())) and within(y)"
    ),
    "contextlib._GeneratorContextManager": Subject(
        "contextlib.contextmanager(managing)(log, 1, $kind)", "None ; echo"
    ),
    "contextlib.nullcontext": Subject("contextlib.nullcontext($*int)", "$int"),
    "contextlib.suppress": Subject(
        "contextlib.suppress($kind) ; within(contextlib.suppress($*kind), $error)", "None"
    ),
    "contextvars.ContextVar": Subject(
        "contextvars.ContextVar('v') ; contextvars.ContextVar($key, default=1)", "$int ; x.set(7)"
    ),
    "contextvars.Token": Subject("contextvars.ContextVar('v').set(1) ; contextvars.Token()", "1"),
    "copy.copy": Subject("copied(copy.copy, $thing) ; (y := $thing) is copy.copy(y)"),
    "copy.deepcopy": Subject("copied(copy.deepcopy, $thing) ; copy.deepcopy($thing)"),
    "dataclasses.dataclass": Subject(
        "Record($int) ; Keyed(x=$int) ; Frozen($int) ; Slim($int)",
        "Record($int) ; Keyed() ; Frozen($int)",
    ),
    "dataclasses.FrozenInstanceError": Subject(
        "within(contextlib.suppress(dataclasses.FrozenInstanceError), refusal(Frozen(1), $key))"
    ),
    "dataclasses.replace": call(
        "dataclasses.replace",
        "Record(1, [2]), x=$int",
        "Record(1), z=1",
        "Keyed(x=3), y=$int",
        "Frozen(1, y=5), x=2",
        "Keyed(), w=1",
        "Keyed",
    ),
    "datetime.date": Subject(
        "date($day) ; Day($day) ; date($part, $part, $part) ; date.fromisoformat($stamp)",
        "$when",
        WHEN,
    ),
    "datetime.datetime": Subject(
        "datetime.datetime($day, $clock) ; Moment($day) ; datetime.datetime($day, $*part) ;"
        " datetime.datetime.fromisoformat($stamp) ; datetime.datetime($day, tzinfo=$zone) ;"
        " datetime.datetime.strptime($stamp, $spec) ; datetime.datetime.combine($date, $when)",
        "$when",
        WHEN,
    ),
    "datetime.time": Subject("datetime.time($clock) ; datetime.time($*part)", "$when", WHEN),
    "datetime.timedelta": Subject(
        "$span ; $span ; timedelta($*float) ; timedelta.max ; timedelta($amount)",
        "$span ; $int ; $when",
    ),
    "decimal.Decimal": Subject(
        "$decimal ; $decimal ; $decimal / $decimal ; $decimal * $decimal ; Decimal($odd) ;"
        " Decimal($float) ; $decimal.quantize($decimal, $rounding) ; $decimal % $decimal",
        "$amount",
    ),
    "decimal.getcontext": Subject("decimal.getcontext().prec"),
    "decimal.setcontext": Subject("decimal.setcontext(decimal.getcontext())"),
    "enum.Flag": Subject("Mode($int) ; Mode.A ; Mode.A | Mode.B ; Mixed($int) ; Mixed", "$flag"),
    "enum.IntFlag": Subject("Right($int) ; Right.R ; Right.R | Right.W ; Level.LOW", "$flag"),
    "functools.cache": Subject("calls(functools.cache, [$argument, $argument, $argument])"),
    "functools.lru_cache": Subject(
        "calls(functools.lru_cache($bound, $int), [$argument, $argument, (1,), (2,), (1,)]) ;"
        " calls(functools.lru_cache, [$argument, $argument]) ; functools.lru_cache($any)"
    ),
    "functools._lru_cache_wrapper": Subject("functools.lru_cache($function)", "$int"),
    "functools.partial": Subject(
        "functools.partial($function, $*int) ; functools.partial($any)", "1", "a"
    ),
    "functools.reduce": call("functools.reduce", "echo, $items", "operator.add, $items, $any"),
    "functools.singledispatch": Subject("dispatching()($thing) ; dispatching()($*any)"),
    "functools.singledispatchmethod": Subject("Dispatching().sort($thing)"),
    "functools.total_ordering": Subject("(y := $rank)($int)", "y($int)"),
    "functools.update_wrapper": Subject(
        "functools.update_wrapper(Job(2), $function) ;"
        " functools.update_wrapper(lambda: 1, echo, ('__doc__',), ())",
        "$int",
    ),
    "functools.wraps": Subject("functools.wraps($function)(lambda *given: given)", "$int"),
    "hmac.compare_digest": call(
        "hmac.compare_digest", "$word, $word", "$bytes, $bytes", "'é', 'é'"
    ),
    "itertools.chain": call("itertools.chain", "$*items"),
    "itertools.count": call("itertools.count", "$*int", "$float, step=$int"),
    "itertools.cycle": call("itertools.cycle", "$items"),
    "itertools.dropwhile": call("itertools.dropwhile", "$test, $items"),
    "itertools.filterfalse": call("itertools.filterfalse", "$test, $items"),
    "itertools.groupby": Subject(
        "itertools.groupby($items, $test) ; list(itertools.groupby($items)) ;"
        " itertools.groupby($any)",
        "$int",
    ),
    "itertools.islice": call(
        "itertools.islice", "$items, $*bound", "$items, $bound, $bound, $bound"
    ),
    "itertools.pairwise": call("itertools.pairwise", "$items"),
    "itertools.product": call("itertools.product", "$*items", "$items, repeat=$int % 3"),
    "itertools.repeat": call("itertools.repeat", "$any, $bound", "1"),
    "itertools.starmap": call("itertools.starmap", "echo, [$argument, $any]"),
    "itertools.takewhile": call("itertools.takewhile", "$test, $items"),
    "itertools.zip_longest": call("itertools.zip_longest", "$*items", "$items, 'ab', fillvalue=0"),
    "operator.attrgetter": Subject("operator.attrgetter('item', $*key)", "Box(1)"),
    "operator.itemgetter": Subject("operator.itemgetter($*int)", "$list ; $word"),
    "operator.methodcaller": Subject("operator.methodcaller('get', $*key)", "Box(1) ; $dict"),
    **{
        f"pathlib.{name}": Subject(f"pathlib.{name}($*place)", "$place ; pathlib.PurePath($place)")
        for name in ("PurePath", "PurePosixPath")
    },
    # What touches files is proved by seeds, in tests/solver/worlds.
    **{
        f"pathlib.{name}": Subject(f"str(pathlib.{name}($*place).parent / $place)")
        for name in ("Path", "PosixPath")
    },
    # Seeds prove these too, in tests/solver/test_records.py.
    **{
        f"pydantic.{name}": Subject("pydantic.Field(gt=$int) is None")
        for name in ("Field", "field_validator", "model_validator")
    },
    "re._sub": call("re.sub", "'a|$', lambda found: $any, $word, count=$int", "'b', repr, 'a'"),
    "re._substitute_and_count": call("re.compile('a*').subn", "lambda found: $any, $word, $int"),
    "socket.inet_aton": call("socket.inet_aton", "$address"),
    "socket.inet_ntoa": call("socket.inet_ntoa", "$bytes"),
    "socket.inet_pton": call(
        "socket.inet_pton", "socket.AF_INET, $address", "socket.AF_INET6, $address"
    ),
    "threading.Lock": Subject("threading.Lock()", "False ; True", "blocking"),
    "threading.RLock": Subject("threading.RLock()", "False ; True", "blocking"),
    "threading.local": Subject("threading.local($*int)", "$int"),
    "time.monotonic": Subject("time.monotonic() > 0 ; time.monotonic(1)"),
    "time.perf_counter": Subject("time.perf_counter() > 0"),
    "time.time": Subject("time.time() > 0"),
    "types.MappingProxyType": Subject(
        "types.MappingProxyType($entry) ; types.MappingProxyType($mapping)", "$entry"
    ),
    "types.SimpleNamespace": Subject(
        "types.SimpleNamespace(a=$int) ; types.SimpleNamespace($*dict)",
        "types.SimpleNamespace(a=1)",
    ),
    "typing.NamedTuple": Subject(
        "Pair($int) ; typing.NamedTuple('T', [('x', int)])(1)", "$int", "x z"
    ),
    "typing.NewType": Subject("typing.NewType('Id', int)", "$int"),
    "unittest.mock.Mock": Subject(
        "unittest.mock.Mock(return_value=$int) ;"
        " unittest.mock.Mock(return_value=1, side_effect=$kind)",
        "$int",
    ),
    "urllib.parse.ParseResult": Subject("urllib.parse.urlparse($url)", "$int", "netloc"),
    "urllib.parse.SplitResult": Subject("urllib.parse.urlsplit($url)", "$int", "netloc"),
    "urllib.parse.urlparse": call("urllib.parse.urlparse", "$url", "$url, $piece, $int"),
    "urllib.parse.urlsplit": Subject(
        "urllib.parse.urlsplit($url, $*piece) ; urllib.parse.urlsplit($url).hostname ;"
        " urllib.parse.urlsplit($url).port ; urllib.parse.urlsplit($url).geturl()"
    ),
    "urllib.parse.urlunparse": call("urllib.parse.urlunparse", "[" + "$piece, " * 6 + "]"),
    "urllib.parse.urlunsplit": call("urllib.parse.urlunsplit", "[" + "$piece, " * 5 + "]"),
}

# These models only guess, so that the evaluator can go on.
NEVER_SURE = {name for name in SUBJECTS if name.startswith(("attrs.", "pydantic."))}
NEVER_SURE |= {"decimal.getcontext", "decimal.setcontext"}
NEVER_SURE |= {"time.monotonic", "time.perf_counter", "time.time"}
