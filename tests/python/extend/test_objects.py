"""What the suite has built is recorded, and built again."""

import json
import re
import sys

import pytest

from branchseed import Engine
from branchseed.generation.recorded import Instance, Items, Name
from branchseed.generation.supply import Supply

RULES = """
    import enum, hashlib, json

    class Tier(enum.Enum):
        GOLD = 1
        IRON = 2

    class Rules:
        def __init__(self, text, signature):
            if hashlib.sha1(text.encode()).hexdigest()[:6] != signature:
                raise ValueError("not signed")
            self.table = json.loads(text)
"""
CART = """
    from shop.rules import Rules, Tier

    class Cart:
        def __init__(self, text, signature, day):
            self.rules = Rules(text, signature)
            self.day = day
            self.items = []

        def add(self, price):
            self.items.append(price)

        def total(self, tier, coupon=None):
            total = sum(self.items)
            if total > self.rules.table["limit"]:
                if coupon == "SPRING" and self.day.month == 4:
                    total -= 5
                if tier is Tier.IRON:
                    total += 1
            return total
"""
CART_TEST = """
    import datetime, hashlib
    from shop.cart import Cart
    from shop.rules import Tier

    def test_total():
        text = '{"limit": 100}'
        cart = Cart(text, hashlib.sha1(text.encode()).hexdigest()[:6], datetime.date(2024, 4, 2))
        cart.add(140)
        assert cart.total(Tier.GOLD) == 140
"""


def trace(project, script):
    project.write("run.py", script)
    project.variables["PYTHONPATH"] = "src"
    return project.run(project.program, "trace", "--source", "src", sys.executable, "run.py")


def calls(project, file):
    engine = Engine(project.folder / "src", project.folder / ".branchseed")
    return {
        call.function.path.rpartition(".")[2]: call for call in Supply(engine).recorded_calls(file)
    }


def test_a_missed_branch_is_one_edit_from_the_suites_own_objects(project):
    for name, text in {
        "src/shop/rules": RULES,
        "src/shop/cart": CART,
        "tests/test_it": CART_TEST,
    }.items():
        project.write(f"{name}.py", text)
    report = project.extend("shop.cart")
    assert (report["before"], report["after"], report["branches"]) == (3, 6, 6)
    (text,) = project.written().values()
    assert 'coupon="SPRING") == 13' in text
    assert re.search(r"datetime.date\(20\d\d, 4, \d+\)", text)
    assert "SimpleNamespace" not in text
    assert "raises" not in text


@pytest.mark.parametrize(
    ("made", "check"),
    [
        ("decimal.Decimal('1234.5')", "value.as_tuple().digits == (1, 2, 3, 4, 5)"),
        ("uuid.UUID(int=987654)", "value.int == 987654"),
        ("pathlib.Path('docs/zz/in.md')", "value.parent.name[::-1] + value.suffix == 'zz.md'"),
        ("datetime.timedelta(days=4321)", "value.total_seconds() == 373334400"),
        ("ast.parse('abc + 1', mode='eval').body", "ast.unparse(value) == 'abc + 1'"),
        ("Point(31, 4711)", "value.x * value.y == 146041"),
    ],
)
def test_library_values_are_built_again(project, made, check):
    project.write(
        "src/shop/gate.py",
        f"""
        import ast, collections, zlib
        Point = collections.namedtuple("Point", "x y")

        def enter(value, mode):
            if zlib.adler32(repr({check}).encode()) == zlib.adler32(b"True"):
                if mode == "late":
                    return 2
                return 1
        """,
    )
    project.write(
        "tests/test_it.py",
        f"""
        import ast, datetime, decimal, pathlib, uuid
        from shop.gate import Point, enter
        def test_it():
            assert enter({made}, "early") == 1
        """,
    )
    report = project.extend("src/shop/gate.py:6-7", "--budget", "5")
    assert [each["line"] for each in report["missed"]] == []
    (text,) = project.written().values()
    assert "SimpleNamespace" not in text


def test_seeds_start_from_recorded_objects(project):
    project.write(
        "src/shop/plan.py",
        """
        class Plan:
            def __init__(self, text):
                self.seats = int(text.split("/")[1])

        class Team:
            def __init__(self, plan):
                self.limit = plan.seats
                self.members = []

            def join(self, name):
                self.members.append(name)

            def bill(self, code):
                if len(self.members) > self.limit:
                    if code == "free":
                        return 0
                return 1
        """,
    )
    project.write(
        "src/shop/use.py",
        "def seats(team, code):\n    if team.limit > 1 and code == 7:\n        return 1\n",
    )
    trace(
        project,
        """
        from shop import plan, use
        use.seats(plan.Team(plan.Plan("pro/2")), 0)
        """,
    )
    ran = project.run(project.program, "seeds", "src/shop/use.py:2", "--source", "src", "--json")
    seed = json.loads(ran.stdout)["seeds"][0]
    assert (seed["origin"], seed["checked"]) == ("dynamic", True)
    assert "Plan(text='pro/2')" in seed["call"]
    lines = ["from shop.use import *", *seed["imports"], *seed["setup"], f"print({seed['call']})"]
    assert project.run(sys.executable, "-c", "\n".join(lines)).stdout == "1\n"


def test_the_outermost_call_is_recorded_with_its_objects_and_runs_none_of_their_code(project):
    project.write(
        "src/shop/spy.py",
        """
        class Spy:
            __slots__ = ("size", "__dict__")
            def __init__(self, size, *rest):
                self.size, self.me = size + 1, self
            def __getattribute__(self, name):
                print("read", name)
            __repr__ = __eq__ = __hash__ = __len__ = lambda *_: print("called")

        def outer(spy):
            return inner([spy], 3)

        def inner(spies, count):
            if count > 2:
                return 1
        """,
    )
    assert trace(project, "from shop.spy import *\nouter(Spy(4, 'x'))").stdout == ""
    found = calls(project, "shop/spy.py")
    made = {"size": 4, "rest": Items("tuple", ("x",))}
    spy = Instance((Name("shop.spy", "Spy"),), made, {"me": ..., "size": 5})
    assert found["outer"].arguments == {"spy": spy}
    assert found["inner"].arguments == {"spies": Items("list", (spy,)), "count": 3}


def test_recording_a_call_keeps_no_object_alive(project):
    project.write(
        "src/shop/life.py",
        """
        class Noisy:
            def __init__(self, name):
                self.name = name
            def __del__(self):
                print("ended")

        def use(thing):
            if thing.name:
                del thing
                print("after")
        """,
    )
    script = "from shop.life import *\nuse(Noisy('a'))"
    assert trace(project, script).stdout == project.run(sys.executable, "run.py").stdout


SECRETS = """
    class Password:
        def __init__(self, text):
            self.text = text

    Login = __import__("collections").namedtuple("Login", "host password")

    class Header:
        def __init__(self, name, value):
            self.name, self.value = name, value

    class Account:
        def __init__(self, user, password, options):
            self.user, self.api_key, self.options = user, password, options

    def greet(account, mood):
        if account.user == "ann":
            if mood == "glad":
                return 1
"""
SECRETS_RUN = """
    from shop.account import *
    other = "other" + "word"
    options = [Password(other), Login("db", other), Header("Authorization", other)]
    greet(Account("ann", "plain" + "word", options), "sad")
"""


def test_secrets_in_fields_and_constructors_stay_out_of_the_store(project):
    project.write("src/shop/account.py", SECRETS)
    trace(project, SECRETS_RUN)
    stored = b"".join(log.read_bytes() for log in project.folder.glob(".branchseed/logs/*"))
    assert b"plainword" not in stored
    assert b"otherword" not in stored
    assert calls(project, "shop/account.py")["greet"].arguments["account"].fields["user"] == "ann"


def test_secrets_in_an_unfiltered_store_stay_out_of_the_tests(project):
    project.write("src/shop/account.py", SECRETS)
    project.write("run.py", SECRETS_RUN)
    project.variables["PYTHONPATH"] = "src"
    project.run(
        project.program, "trace", "--source=src", "--secrets=none", sys.executable, "run.py"
    )
    assert (
        calls(project, "shop/account.py")["greet"].arguments["account"].fields["api_key"]
        == "plainword"
    )
    assert project.extend(suite=())["after"] == 4
    (text,) = project.written().values()
    assert "Account(" in text
    assert "plainword" not in text
    assert "otherword" not in text


def test_compacting_keeps_the_calls_and_forgetting_removes_them(project):
    project.write("src/shop/account.py", SECRETS)
    trace(project, SECRETS_RUN)
    before = calls(project, "shop/account.py")
    project.run(project.program, "compact")
    assert calls(project, "shop/account.py") == before != {}
    project.run(project.program, "forget", "--unlabelled")
    assert calls(project, "shop/account.py") == {}
