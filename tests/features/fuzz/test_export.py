"""`export` for fuzzers. test_fuzzers.py gives its results to the fuzzers themselves."""

import re
import sys

import pytest

LINE = re.compile(r'"((?:[ !#-\[\]-~]|\\\\|\\"|\\x[0-9a-f]{2})+)"')


def tokens(folder, *words):
    """Read by the fuzzers' rules, and no more leniently."""
    result = folder.run("export", *words)
    assert result.returncode == 0, result.stderr
    lines = [line for line in result.stdout.split("\n")[:-1] if not line.startswith("# ")]
    found = [LINE.fullmatch(line)[1].encode().decode("unicode_escape") for line in lines]
    assert len(set(found)) == len(found)
    return [token.encode("latin-1") for token in found]


def corpus(folder, entry):
    tokens(folder, "--entry", entry, "--corpus", "inputs")
    return {path.read_bytes() for path in (folder.path / "inputs").iterdir()}


PREAMBLE = """
import base64, enum, hashlib, json, re, struct
from limits import AGENT, VERBS

class Colour(enum.Enum):
    RED = "crimson"

RULES = [(re.compile("(?i)select|insert"), 1)]
MATCH = re.compile("uuid-[0-9]{3}").match

class Reader:
    WORDS = {"begin": 1}
    def __init__(self):
        self.closers = ("fi", "esac")
    def do_quit(self): pass
    def read(self, s):
        hashlib.sha1(s)
"""


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ('return s in ("PATCH", "PURGE")', [b"PATCH", b"PURGE"]),
        ('return "<!--" in s or s.find("]]>")', [b"<!--", b"]]>"]),
        ('return {"refund": 1}.get(s)', [b"refund"]),
        ("return VERBS[s]", [b"MKCOL"]),
        ("if s == AGENT + '/2': pass", [b"curl/2"]),
        ("return Colour(s), Colour[s]", [b"crimson", b"RED"]),
        ("return s == Colour.RED.value", [b"crimson"]),
        ("return s in self.WORDS or s in self.closers", [b"begin", b"esac"]),
        ("for pattern, _ in RULES: pattern.match(s)", [b"select", b"insert"]),
        ("return MATCH(s), re.sub('&(amp|quot);', '', s)", [b"uuid-", b"&amp;", b"quot"]),
        (r"self.load([(r'END\s+(?:IF|LOOP)', 1)], VERBS)", [b"END IF", b"LOOP", b"COPY"]),
        ("self.table = self.lowered(self.WORDS)", [b"begin"]),
        ("return getattr(self, 'do_' + s)", [b"quit"]),
        ("self.expect('while', s)", [b"while"]),
        ("match s.split():\n            case ['go', 'north' | 'up']: pass", [b"north", b"up"]),
        ("if json.loads(s)['op'] == 'add': pass", [b"op", b"add", b'{"op": "add"}']),
        ("if base64.b64decode(s) == b'admin': pass", [b"YWRtaW4="]),
        ("if int(s, 16) == 48879: pass", [b"beef"]),
        ("if int(s) * 3 > 30_000: pass", [b"10001"]),
        ("if struct.unpack('<H', s)[0] == 0x4D5A: pass", [b"ZM"]),
        (r"""return s in ('a"\\\n\0', b'\xff\x7f', 'é\ud800')""", [b'a"\\\n\0', b"\xff\x7f"]),
    ],
)
def test_what_a_function_wants_is_in_the_dictionary(folder, body, wanted):
    limits = "AGENT = 'cu' + 'rl'\nVERBS = dict.fromkeys('COPY MKCOL'.split())"
    folder.write({"limits.py": limits, "app.py": f"{PREAMBLE}        {body}\n"})
    assert set(wanted) <= set(tokens(folder))
    assert set(wanted) <= set(tokens(folder, "--entry", "Reader.read"))


def test_messages_and_lengths_stay_out(folder):
    source = """
        def parse(s, log):
            "Documented."
            log.info("parsing")
            if len(s) > 4096 or s == "wanted" or s in tuple(range(900)):
                raise ValueError("unwanted")
            return "result"
        if __name__ == "__main__":
            pass
    """
    folder.write({"app.py": source})
    assert tokens(folder) == [b"wanted"]
    assert not (folder.path / ".branchseed").exists()


def test_the_best_come_first(folder):
    source = "def parse(s, record):\n    return record['key'], s.split(','), s == 'compared'"
    folder.write({"app.py": source, "test_app.py": "def test(f):\n    assert f() == 'expected'"})
    assert tokens(folder) == [b"compared", b"key", b",", b"expected"]
    assert tokens(folder, "-k", "2") == [b"compared", b"key"]


def test_each_fuzzers_limits(folder):
    long = bytes(range(100, 200))
    tables = "".join(
        f"def f{n}(s): return s in {[f'w{n}-{i}' for i in range(4_000)]}\n" for n in range(5)
    )
    folder.write({"long.py": f"def f(s): return {long} in s", "wide.py": tables})
    assert tokens(folder, "--source", "long.py", "--format", "afl") == [long]
    assert tokens(folder, "--source", "long.py", "--format", "libfuzzer") == [long[:64], long[64:]]
    assert len(tokens(folder, "--source", "wide.py")) == 16_384


PACKAGE = {
    "pkg/__init__.py": "",
    "pkg/api.py": """
        from pkg import wire

        def handle(data: bytes):
            if data.startswith(b"MAGIC"):
                return wire.Decoder().feed(data[5:])

        def other(s):
            return s == "elsewhere"

        def count(n: int):
            return n
    """,
    "pkg/wire.py": """
        def ping(body):
            from pkg.leaf import check
            return check(body)

        TABLE = {b"P": ping}

        class Decoder:
            def feed(self, data):
                if data[:1] in TABLE:
                    return TABLE[data[:1]](data[1:])

            def unused(self, s):
                return s == "unused"

        def other(s): pass
    """,
    "pkg/leaf.py": """
        def check(body):
            if body[::-1] == b"tseuqer":
                return "deep"
    """,
}


@pytest.mark.parametrize(
    "entry",
    ["handle", "pkg.api:handle", "pkg.api.handle", "api:handle", "pkg:handle", "pkg/api.py:handle"],
)
def test_an_entry_gives_what_it_reaches_in_any_module(folder, entry):
    folder.write(PACKAGE)
    found = set(tokens(folder, "--entry", entry))
    assert {b"MAGIC", b"tseuqer"} <= found
    assert not {b"elsewhere", b"unused"} & found


def test_a_corpus_goes_through_modules_and_adds_to_a_folder(folder):
    folder.write(PACKAGE | {"inputs/mine": "kept"})
    inputs = corpus(folder, "handle")
    assert {b"MAGICPrequest", b"kept"} <= inputs
    assert corpus(folder, "handle") == inputs


def test_a_corpus_is_for_the_parameter_that_takes_text(folder):
    source = """
        def parse(limit: int, text, mode="r"):
            if limit > 5 and text.lower() == "größe" and mode == "strict":
                pass
    """
    folder.write({"app.py": source})
    inputs = corpus(folder, "parse")
    assert "größe".encode() in inputs
    assert b"strict" not in inputs


def test_recorded_operands_and_calls(folder):
    source = """
        import hashlib, os
        VERBS = {os.environ["VERB"]: 1}
        def check(data: bytes):
            verb = VERBS.get(data.decode())
            if data[4:] == hashlib.md5(b"x").hexdigest().encode():
                return verb
    """
    folder.write({"app.py": source})
    digest = b"9dd4e461268c8034f5c8564e155c67a6"
    assert digest not in tokens(folder)
    script = "import os; os.environ['VERB'] = 'purge'; import app; app.check(b'key=guess')"
    assert folder.run("trace", sys.executable, "-c", script).returncode == 0
    assert set(tokens(folder)[:2]) == {digest, b"purge"}
    assert {b"key=guess", b"key=" + digest} <= corpus(folder, "check")
    assert digest not in tokens(folder, "--store", "")


def test_a_file_gets_what_standard_output_would(folder):
    folder.write({'od"d\n"name".py': "def f(s): return s == 'word'", "broken.py": "def f(:"})
    result = folder.run("export", "-o", "app.dict")
    assert (result.returncode, result.stdout) == (0, "")
    assert "broken.py" in result.stderr
    assert (folder.path / "app.dict").read_text() == folder.run("export").stdout
    assert tokens(folder) == [b"word"]


def test_nothing_to_export_is_a_warning(folder):
    result = folder.run("export")
    assert (result.returncode, result.stdout[:2]) == (0, "# ")
    assert "No tokens were found" in result.stderr


def test_a_failed_write_is_an_error(folder):
    result = folder.run("export", "-o", "/dev/full")
    assert result.returncode == 1
    assert "Cannot write /dev/full" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--format", "honggfuzz"], "--format cannot be 'honggfuzz'; use libfuzzer"),
        (["--entry", "missing"], "There is no function missing in "),
        (["--entry", "other"], "2 files define other; name one, as in pkg/api.py:other or pkg/wi"),
        (["--corpus", "inputs"], "A corpus holds the inputs of one function; name it with --entry"),
        (["--entry", "count", "--corpus", "inputs"], "count takes no bytes or text"),
        (["--entry", "handle", "--corpus", "pkg/api.py"], "'pkg/api.py' is not a folder"),
        (["-o", "missing/app.dict"], "There is no folder "),
        (["-k", "0"], "-k cannot be '0'"),
    ],
)
def test_a_wrong_call_writes_nothing(folder, words, message):
    folder.write(PACKAGE | {"app.dict": "kept"})
    assert folder.refusal("export", "-o", "app.dict", "--force", *words).startswith(message)
    assert (folder.path / "app.dict").read_text() == "kept"
    assert not (folder.path / "inputs").exists()
