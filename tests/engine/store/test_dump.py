import csv
import io
import json
import re
import stat

import pytest

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", 'a;"=1', 'a",=1', "a\n=1"]


def table(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def test_both_pools_as_json(shop):
    shop.log(shop.seen("guess", "cart"), shop.record(3, shop.redeem, "token", "cart"))
    document = shop.folder.json("dump")
    redeem, ship = document["branches"]
    assert {"30", "31"} <= set(ship["static"])
    del redeem["static"]
    assert redeem == {
        "id": shop.redeem,
        "file": "shop.py",
        "function": "redeem",
        "line": 5,
        "column": 8,
        "kind": "if",
        "text": 'code == os.environ["VOUCHER"]',
        "pool": "both",
        "taken_true": False,
        "taken_false": True,
        "goal_true": True,
        "goal_false": True,
        "stale_true": False,
        "stale_false": False,
        "dynamic": [
            {
                "outcome": False,
                "context": "cart",
                "time": "2023-11-14T22:13:20.000001Z",
                "operands": ["'guess'", "'V'"],
                "arguments": {"code": "'guess'"},
                "stale": False,
            }
        ],
        "withheld": ["token"],
    }
    assert document == shop.dump() | {"branches": [redeem, ship]}
    assert json.loads(shop.folder.run("dump").stdout) == shop.dump()


def test_filters(shop):
    shop.folder.write({"other.py": "def f(x):\n    return 1 if x else 2\n"})
    shop.log(shop.seen("V", "login"), shop.seen("b", "cart"), shop.seen("c"))
    shop.log(shop.seen("gone", "cart", branch="0123456789ab"))

    def shown(*words):
        document = shop.folder.json("dump", *words)
        return [
            (pools.get("function", pools["id"]), [seen["context"] for seen in pools["dynamic"]])
            for pools in document["branches"] + document["unmatched"]
        ]

    gone = ("0123456789ab", ["cart"])
    assert shown() == [("f", []), ("redeem", ["", "cart", "login"]), ("ship", []), gone]
    assert shown("other.py") == [("f", [])]
    assert shown("--context", "cart") == [("redeem", ["cart"]), gone]
    assert shown("shop.py", "--context", "") == [("redeem", [""])]
    assert not shop.dump(context="cart")["branches"][0]["taken_true"]


def test_csv_has_a_row_for_each_value(shop):
    shop.log(shop.seen(-7, "cart", 'a,"b"\n'))
    header, *rows = table(shop.engine().dump(format="csv"))
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    assert ("ship", "31") in [(r["function"], r["value"]) for r in rows if r["origin"] == "static"]
    assert [
        (r["line"], r["observation"], r["context"], r["role"], r["name"], eval(r["value"]))
        for r in rows
        if r["origin"] == "dynamic"
    ] == [
        ("5", "1", "cart", "operand", "1", -7),
        ("5", "1", "cart", "operand", "2", 'a,"b"\n'),
        ("5", "1", "cart", "argument", "code", -7),
    ]


def test_no_cell_is_a_formula(shop):
    shop.folder.write({"=cmd.py": "def f(x):\n    if -x > -5: pass\n"})
    shop.log(*(shop.seen(text, text) for text in FORMULAS), shop.seen("é" * 40_000 + "=1"))
    shop.folder.run("dump", "-o", "pools.csv", check=True)
    text = (shop.path / "pools.csv").read_bytes().decode()
    for delimiter in ",;":
        cells = [cell for row in table(text, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[-=+@＝]|.*[\t\r\n]", cell)]
        assert max(map(len, cells)) < 32_767
    arguments = [row[-1] for row in table(text) if row[-2] == "code" and row[-5]]
    assert sorted(map(eval, arguments)) == sorted(FORMULAS)
    assert stat.S_IMODE((shop.path / "pools.csv").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("--context nope", "Nothing was recorded under the context 'nope'; the store has 'cart'."),
        ("--format xml", "--format cannot be 'xml'; use json or csv."),
        ("--format csv --json", "Give either --json or --format csv."),
        ("nope.py", "nope.py"),
        ("-o nowhere/pools.csv", "There is no folder"),
    ],
)
def test_a_wrong_call(shop, call, message):
    shop.log(shop.seen("a", "cart"))
    assert message in shop.folder.refusal("dump", *call.split())
