"""What `show` says of a traced source, and how it fits a terminal."""

import ast
import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import termios
import textwrap
import unicodedata

import pytest


def by_text(folder, *words):
    return {branch["text"]: branch for branch in folder.json("show", *words)["branches"]}


def cells(line):
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in line)
    return len(line) + wide - sum(bool(unicodedata.combining(c)) for c in line)


def on_terminal(folder, *words, columns=80, stream="stdout", **environment):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = subprocess.Popen(
        [folder.program, *words],
        cwd=folder.path,
        env={**os.environ, "TERM": "xterm", **environment},
        **{stream: theirs},
    )
    os.close(theirs)
    output = b""
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as screen:
        while block := screen.read(4096):
            output += block
    assert process.wait() == 0
    return output.decode()


def test_each_way_in_which_an_outcome_can_be_missing(shop):
    branches = by_text(shop, "shop/cart.py")
    statuses = {text: (b["true"]["status"], b["false"]["status"]) for text, b in branches.items()}
    assert statuses == {
        'kind == "staff"': ("taken", "taken"),
        "code == CODE": ("missed", "taken"),
        "total > 100": ("blocked", "blocked"),
        "total % 2": ("unreached", "unreached"),
        "size not in SIZES": ("taken", "taken"),
        "text": ("taken", "missed"),
        "True": ("interrupted", "impossible"),
        "number > 9": ("interrupted", "interrupted"),
        "len(self.items) > 1": ("unreached", "unreached"),
    }
    blocker = {"id": branches["code == CODE"]["id"], "line": 10, "column": 12, "outcome": True}
    assert branches["total > 100"]["true"]["blocker"] == blocker
    assert branches["code == CODE"]["true"]["behind"] == 2
    assert branches['kind == "staff"']["true"]["contexts"] == ["staff"]


def test_a_function_that_never_ran_is_blocked_where_it_is_called(folder):
    code = "def f(a):\n    if a > 5:\n        g(a)\ndef g(b):\n    if b > 9: pass\nf(1)"
    folder.write({"a.py": code})
    folder.run("trace", sys.executable, "a.py")
    why = "never reached: its function is called behind a > 5 (2:8), which was never true"
    assert by_text(folder, "a.py")["b > 9"]["true"]["why"] == why
    assert "~ 2 |     if a > 5:" in folder.run("show", "a.py:5").stdout


def test_a_line_in_detail(shop):
    branches = by_text(shop, "shop/cart.py")
    code = branches["code == CODE"]["false"]["recorded"][0]["operands"][1]["value"]
    assert (
        shop.run("show", "shop/cart.py:11", "-k", "1").stdout
        == textwrap.dedent(f"""\
        shop/cart.py:11 in discount: 0 of 2 outcomes taken (0%)

           7 | def discount(coupon, total):
           8 |     kind, _, code = coupon.partition(":")
        +  9 |     if kind == "staff":
        ~ 10 |         if code == CODE:
               > code == CODE  (10:12)
                 pool   dynamic: only a run can tell CODE
                 true   never taken: reached, but always false; 2 more outcomes lie behind it
                 false  taken
                        saw code = 'guess', CODE = {code}; called with coupon='staff:guess', total=5
        ! 11 |             if total > 100:
               > total > 100  (11:16, {branches["total > 100"]["id"]})
                 pool   static: {branches["total > 100"]["reason"]}
                 static 100, 99, 101
                 why    never reached: code == CODE (10:12) was never true
        """)
        + "".join(
            f"         {outcome:<6} never taken\n"
            f"                try {seed['script'][0]}\n"
            f"                    {seed['call']}\n"
            f"                    not checked: {seed['why']}\n"
            for outcome in ("true", "false")
            for seed in by_text(shop, "shop/cart.py:11", "-k", "1")["total > 100"][outcome]["seeds"]
        )
        + "  12 |                 return rebate(total)\n  13 |     return 0\n"
    )


def test_running_what_it_suggests_leaves_nothing_uncovered(shop):
    goals = shop.json("show", "--uncovered")["goals"]
    assert len(goals) == 11
    scripts = ["\n".join(goal["seeds"][0]["script"]) for goal in goals]
    shop.run("trace", sys.executable, "-c", f"for script in {scripts!r}: exec(script, {{}})")
    counts = {"outcomes": 19, "taken": 19, "stale": 0, "unverified": 0}
    assert shop.json("show", "--uncovered") == counts | {"goals": []}
    assert "Nothing is left to take." in shop.run("show", "--uncovered").stdout


def test_the_most_promising_come_first_and_get_the_budget(shop):
    goals = shop.json("show", "--uncovered")["goals"]
    checked = [goal["seeds"][0]["checked"] for goal in goals]
    assert checked == sorted(checked, reverse=True)
    assert [goal["status"] for goal in goals[-2:]] == ["blocked", "blocked"]
    listed = re.findall(r"^(\S+) in ", shop.run("show", "--uncovered").stdout, re.MULTILINE)
    assert listed == ["{file}:{line}:{column}".format(**goal["branch"]) for goal in goals]

    result = shop.run("show", "--uncovered", "--budget", "1")
    assert result.stdout.count("  try ") == 1
    assert "try    discount(coupon='staff:" in result.stdout
    assert "No seed was searched for 10 of the outcomes never taken" in result.stderr
    unsearched = shop.json("show", "--uncovered", "--budget", "0")["goals"]
    assert {goal["seeds"] for goal in unsearched} == {None}


def test_a_context_counts_alone(shop):
    branches = by_text(shop, "shop/cart.py", "--context", "guest")
    assert branches["total > 100"]["true"]["blocker"]["line"] == 9
    assert branches["code == CODE"]["false"]["recorded"] == []
    assert shop.run("show", "--context", "staff").stdout.splitlines() == [
        "3 files: 4 of 19 outcomes taken (21%) in context 'staff'",
        "",
        "~  11%  2/17 shop/cart.py",
        "+ 100%  2/2  shop/tax.py",
    ]


def test_a_static_branch_borrows_the_calls_that_were_recorded_behind_it(shop):
    branch = by_text(shop, "shop/cart.py:9")['kind == "staff"']
    [record] = branch["true"]["recorded"]
    assert record["arguments"] == {"coupon": "'staff:guess'", "total": "5"}
    assert branch["false"]["recorded"] == []


def test_no_values_leaves_out_all_that_was_recorded(shop):
    code = by_text(shop, "shop/cart.py")["code == CODE"]["false"]["recorded"][0]["operands"][1]
    for call in (["show", "shop/cart.py"], ["show", "--json"], ["report", "-o", "-"]):
        for value in (code["value"].strip("'"), "staff:guess"):
            assert value in shop.run(*call).stdout
            assert value not in shop.run(*call, "--no-values").stdout


def test_the_ways_to_name_a_part_of_a_file(shop):
    whole = by_text(shop, "shop/cart.py")
    function = ['kind == "staff"', "code == CODE", "total > 100"]
    assert list(by_text(shop, "shop/cart.py:discount")) == function
    assert list(by_text(shop, "shop/cart.py:8")) == function
    assert list(by_text(shop, "shop/cart.py:Basket")) == ["len(self.items) > 1"]
    assert list(by_text(shop, "shop/cart.py:10:14")) == ["code == CODE"]
    assert list(by_text(shop, whole["text"]["id"])) == ["text"]
    assert (
        shop.run("show", "shop/__init__.py").stdout == "shop/__init__.py: no branches to take\n\n"
    )


def test_static_pools(folder):
    code = """\
        import enum, re
        LIMIT = 4 * 5
        TABLE = {"a": 1, "b": 2}
        WORD = re.compile("x[0-9]")
        class Tone(enum.Enum):
            LOW = 1
            HIGH = 2
        class Meter:
            TOP = 7
            def read(self, v, w):
                found = WORD.match(v)
                if len(v) > LIMIT + 1 or v in TABLE or found or w == self.TOP: pass
                if isinstance(v, (int, Meter)) or w is Tone.HIGH or v[3]["key"] == -1.5: pass
                match w:
                    case {"op": "add" | "sub"}: pass
                if re.match("(", v) or v == 1 / 0: pass
    """
    folder.write({"a.py": code})
    pools = {text: b["static"] for text, b in by_text(folder, "a.py", "--budget", "0").items()}
    assert all(re.fullmatch(r"'x\d'", sample) for sample in pools.pop("found") or ["none"])
    assert pools == {
        "len(v) > LIMIT + 1": ["21", "20", "22"],
        "v in TABLE": ["'a'", "'b'"],
        "w == self.TOP": ["7"],
        "isinstance(v, (int, Meter))": ["int", "Meter"],
        "w is Tone.HIGH": ["Tone.HIGH"],
        'v[3]["key"] == -1.5': ["'key'", "-1.5"],
        '{"op": "add" | "sub"}': ["'op'", "'add'", "'sub'"],
        're.match("(", v)': [],
        "v == 1 / 0": [],
    }


def test_static_pools_of_requests_and_of_a_class_s_own_constants(folder):
    code = """\
        import sys
        from flask import request
        from base import Base
        ADMIN = "admin"
        class Meter(Base):
            TOP = 7
            def read(self, v):
                if request.method == "POST" or request.path.startswith("/api"): pass
                if sys.argv[1] == ADMIN or v == self.TOP or v == self.LOW: pass
        class Wide(Meter):
            TOP = 9
        class Unrelated:
            TOP = 77
    """
    folder.write({"a.py": code, "base.py": "class Base:\n    LOW = 2\n"})
    assert {text: b["static"] for text, b in by_text(folder, "a.py", "--budget", "0").items()} == {
        'request.method == "POST"': ["'POST'"],
        'request.path.startswith("/api")': ["'/api'"],
        "sys.argv[1] == ADMIN": ["'admin'"],
        "v == self.TOP": ["7", "9"],
        "v == self.LOW": ["2"],
    }


def test_what_could_not_be_recorded_is_marked(folder):
    code = "import os\ndef f(a):\n    if a == os.getcwd(): pass\nf((object(), 1)), f([0] * 99)"
    folder.write({"a.py": code})
    folder.run("trace", sys.executable, "a.py")
    [branch] = by_text(folder, "a.py").values()
    seen = {record["operands"][0]["value"] for record in branch["false"]["recorded"]}
    assert seen == {"(?, 1)", "[" + "0, " * 64 + "...]"}


@pytest.mark.parametrize("columns", [24, 41, 72])
def test_nothing_is_wider_than_the_terminal_and_a_folded_call_still_runs(folder, columns):
    text, data = "漢字 it's e\u0301\\\n" * 9, b"\x00\xff'\"" * 12
    code = f"def f(a, b):\n\tif (a, b) == ({text!r}, {data!r}):  # {'長' * 60}\n\t\tpass\n"
    folder.write({"a.py": code})
    environment = {**os.environ, "COLUMNS": str(columns)}
    for words in ([], ["a.py"], ["a.py:2"], ["--uncovered"]):
        output = folder.run("show", *words, env=environment).stdout
        assert max(map(cells, output.splitlines())) <= columns
    call = re.search(r"try +(.*?)\n\n", output, re.DOTALL)[1]
    assert [keyword.value.value for keyword in ast.parse(call).body[0].value.keywords] == [
        text,
        data,
    ]
    assert folder.run("show", "a.py", env=environment).stdout.count("長") == 60


def test_colour_is_for_terminals_that_want_it(shop):
    plain = shop.run("show", "shop/cart.py").stdout
    assert "\x1b" not in plain
    assert max(map(len, plain.splitlines())) > 80
    assert "\x1b[" in on_terminal(shop, "show", "shop/cart.py")
    assert "\x1b" not in on_terminal(shop, "show", "shop/cart.py", NO_COLOR="1")
    assert "\x1b" not in on_terminal(shop, "show", "shop/cart.py", TERM="dumb")
    forced = shop.run("show", "shop/cart.py", "--color", "always").stdout
    assert forced != plain
    assert re.sub("\x1b\\[[0-9;]*m", "", forced) == plain


def test_the_width_is_the_terminals(shop):
    output = on_terminal(shop, "show", "shop/cart.py", "--color", "never", columns=50)
    assert 45 < max(map(len, output.splitlines())) <= 50


def test_only_a_terminal_sees_progress(shop):
    assert "Searching for seeds: 1 of " in on_terminal(
        shop, "report", "-o", "r.html", stream="stderr"
    )
    assert "Searching" not in shop.run("report", "-o", "r.html").stderr


def test_control_characters_are_escaped_everywhere(folder):
    name = "a\x1b[2J.py"
    code = "import os\ndef f(a):  # \x1b]0;x\x07\n"
    code += "    if a == os.sep + os.getcwd() + '\u202e\x9b': pass"
    folder.write({name: code + "\nf('\\x1b[31m')"})
    folder.run("trace", "--context", "c\x1b[1m", sys.executable, name)
    for words in ([], [name], [f"{name}:3"], ["--uncovered"], [name, "--context", "c\x1b[1m"]):
        output = folder.run("show", *words).stdout
        assert r"a\x1b[2J.py" in output
        assert output.replace("\n", "").isprintable()
    assert r"taken in c\x1b[1m" in folder.run("show", f"{name}:3").stdout


def test_a_file_with_a_syntax_error_is_shown_whole(folder):
    folder.write({"a.py": "x = 'open\ndef f(a):\n    if a: pass\n"})
    result = folder.run("show", "a.py")
    assert result.stderr.startswith("branchseed: warning: a.py:1: ")
    assert "  1 | x = 'open\n" in result.stdout
    assert "! 3 |     if a: pass\n" in result.stdout
    assert "No run of this code is recorded" in result.stdout


def test_the_answer_is_the_same_on_one_core(folder):
    bodies = (f"def f{i}(a):\n    if a.strip() == 'v{i}': pass\n" for i in range(220))
    folder.write({"a.py": "".join(bodies)})
    one = {min(os.sched_getaffinity(0))}
    alone = folder.json("show", preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert alone == folder.json("show")
    assert alone["branches"][-1]["true"]["seeds"][0]["call"] == "f219(a='v219')"


WRONG_CALLS = {
    "shop/cart.py:3": "shop/cart.py:3 has no decision; try the nearest, on line 9.",
    "shop/cart.py:99": "shop/cart.py:99 has no decision; try the nearest, on line 46.",
    "shop/cart.py:0": "'shop/cart.py:0' has a 0; count lines and columns from 1.",
    "shop/cart.py:add": "shop/cart.py has no function or class 'add'; try Basket.add.",
    "shop": "'shop' is a folder; name a file, or pass the folder as --source.",
    "--context x": "Nothing was recorded under the context 'x'; the store has 'guest', 'staff'.",
    "--budget -1": "--budget cannot be '-1'; give a number of outcomes, such as 500.",
    "--color red": "--color cannot be 'red'; use auto, always or never.",
    "--cfg dot": "Name the function to draw, as FILE:LINE or FILE:FUNCTION.",
    "shop/tax.py --cfg svg": "--cfg cannot be 'svg'; use dot or mermaid.",
    "shop/tax.py --cfg dot --json": "Give --cfg or --json, not both.",
}


@pytest.mark.parametrize("call", WRONG_CALLS)
def test_a_wrong_call_gets_one_sentence(shop, call):
    assert shop.refusal("show", *call.split()) == WRONG_CALLS[call]
