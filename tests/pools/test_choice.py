import textwrap

import pytest

import branchseed

PRELUDE = """\
import hashlib, os, re
from other import lookup

LIMIT = 4 * 1024
PATTERN = re.compile("a+")
SECRET = hashlib.md5(b"").hexdigest()
SEEN = set()

def note(name):
    SEEN.add(name)

def subject(name, size, thing):
"""


def last_branch(tmp_path, body):
    (tmp_path / "code.py").write_text(PRELUDE + textwrap.indent(body, "    "))
    return branchseed.Engine(tmp_path, store=None).branches()[-1]


@pytest.mark.parametrize(
    ("body", "pool", "reason"),
    [
        ("if name == 'a': pass", "static", "every step from name can be inverted"),
        ("if size * 2 > LIMIT: pass", "static", "every step from size"),
        ("word = name.strip().split()[0]\nif word.isdigit(): pass", "static", "from name"),
        ("if PATTERN.match(name): pass", "static", "from name"),
        ("if isinstance(thing, int): pass", "static", "from thing"),
        ("for item in thing: pass", "static", "from thing"),
        ("match name:\n    case 'a': pass", "static", "from name"),
        ("try: int(name)\nexcept ValueError: pass", "static", "must raise"),
        ("seen = 0\nif size: seen = 1\nif seen: pass", "static", "earlier branches"),
        ("if name == SECRET: pass", "dynamic", "only a run can tell SECRET"),
        ("if name in SEEN: pass", "dynamic", "only a run can tell SEEN"),
        ("if size == os.getpid(): pass", "dynamic", "only a run can tell os.getpid()"),
        ("if name.startswith(os.getcwd()): pass", "both", "os.getcwd()"),
        ("if lookup(name) == 'a': pass", "both", "lookup"),
        (
            "if hashlib.md5(name).digest() == b'a': pass",
            "both",
            "no rule inverts hashlib.md5(name)",
        ),
        ("if thing.size > 3: pass", "both", "thing.size is object state"),
        ("if len(name) < size: pass", "both", "both sides"),
        ("if os.environ.get('DEBUG'): pass", "static", "can arrange what os.environ"),
        ("if os.getpid() > 1: pass", "none", "no input or object state"),
        ("name = 'a'\nif name == 'b': pass", "none", "no input or object state"),
    ],
)
def test_a_branch_gets_its_pool_with_the_reason(tmp_path, body, pool, reason):
    branch = last_branch(tmp_path, body)
    assert branch.pool == pool
    assert reason in branch.reason


def test_a_module_body_has_no_pool(tmp_path):
    (tmp_path / "code.py").write_text("import sys\nif sys.argv: pass\n")
    [branch] = branchseed.Engine(tmp_path, store=None).branches()
    assert (branch.pool, branch.reason) == ("none", "it runs when the module is imported")
