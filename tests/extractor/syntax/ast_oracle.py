"""What the extractor_dump driver should print, worked out from `ast` and `symtable`.

It is also a script, so that any Python from 3.8 on can be the judge:

    python ast_oracle.py DRIVER [FILE...]    # without files, that Python's standard library
"""

import ast
import io
import itertools
import json
import re
import struct
import subprocess
import symtable
import sys
import sysconfig
import tokenize
import warnings
from collections import defaultdict
from pathlib import Path

ANY = type("Any", (), {"__eq__": lambda *_: True, "__repr__": lambda _: "ANY"})()
INT_BITS = 16_384
OPERATORS = {
    "Not": "truth",
    "USub": "neg",
    "UAdd": "pos",
    "Mult": "mul",
    "Div": "truediv",
    "BitAnd": "and",
    "BitOr": "or",
    "BitXor": "xor",
    "MatMult": "matmul",
    "NotEq": "ne",
    "LtE": "le",
    "GtE": "ge",
    "IsNot": "not is",
    "In": "contains",
    "NotIn": "not contains",
}
# A node's shape, then its fields: an attribute's name, or a value in a list of one.
PLAIN = {
    "Subscript": ("Subscript", "value", "slice"),
    "Slice": ("Slice", "lower", "upper", "step"),
    "Starred": ("Starred", "value"),
    "UnaryOp": ("Unary", "op", "operand"),
    "IfExp": ("Conditional", "test", "body", "orelse"),
    "Call": ("Call", "func", "args", "keywords"),
    "Tuple": ("Display", ["tuple"], "elts"),
    "List": ("Display", ["list"], "elts"),
    "Set": ("Display", ["set"], "elts"),
    "ListComp": ("Comprehension", ["list"], "elt", [None], "generators"),
    "SetComp": ("Comprehension", ["set"], "elt", [None], "generators"),
    "GeneratorExp": ("Comprehension", ["generator"], "elt", [None], "generators"),
    "DictComp": ("Comprehension", ["dict"], "key", "value", "generators"),
    "NamedExpr": ("Walrus", "target", "value"),
    "Yield": ("Yield", "value", [False]),
    "YieldFrom": ("Yield", "value", [True]),
    "Await": ("Await", "value"),
    "MatchValue": ("MatchValue", "value", [False]),
    "MatchSequence": ("MatchSequence", "patterns"),
    "MatchOr": ("MatchOr", "patterns"),
    "Expr": ("Evaluate", "value"),
    "Assign": ("Assign", "targets", "value", [None]),
    "AugAssign": ("AugAssign", "target", "op", "value"),
    "Delete": ("Delete", "targets"),
    "Pass": ("Pass",),
    "Break": ("Break",),
    "Continue": ("Continue",),
    "Return": ("Return", "value"),
    "Raise": ("Raise", "exc", "cause"),
    "Assert": ("Assert", "test", "msg"),
    "Try": ("Try", "body", "handlers", "orelse", "finalbody", [False]),
    "TryStar": ("Try", "body", "handlers", "orelse", "finalbody", [True]),
    "With": ("With", "items", "body", [False]),
    "AsyncWith": ("With", "items", "body", [True]),
    "Match": ("Match", "subject", "cases"),
    "Import": ("Import", "names"),
}


class Satisfies:
    __hash__ = None

    def __init__(self, check, description):
        self.check, self.description = check, description

    def __eq__(self, other):
        return self.check(other)

    def __repr__(self):
        return self.description


class Facts:
    """What the walk has met in one scope."""

    def __init__(self, qualified):
        self.qualified = qualified
        self.yields = False
        self.globals, self.nonlocals = set(), set()
        self.loop_names, self.walrus_names = set(), set()


class Oracle:
    def __init__(self, text):
        self.data = text.encode()
        self.starts = [0, *(m.end() for m in re.finditer(b"\n", self.data))]
        self.tables = defaultdict(list)
        self.collect(symtable.symtable(text, "<test>", "exec"))
        self.facts = Facts("<module>")
        self.owner = ""
        self.placed = True
        self.tree = self.scope_row(self.facts, self.lower(ast.parse(text).body), ("top", 0))

    def collect(self, table):
        bound = {
            s.get_name()
            for s in table.get_symbols()
            if s.is_assigned() or s.is_parameter() or s.is_imported()
        }
        self.tables[table.get_name(), table.get_lineno()].append(bound)
        for child in table.get_children():
            self.collect(child)

    def span(self, node):
        if not self.placed:
            return [ANY, ANY]
        return [
            self.starts[node.lineno - 1] + node.col_offset,
            self.starts[node.end_lineno - 1] + node.end_col_offset,
        ]

    def header(self, node):
        def at_colon(end):
            return self.data[end - 1 : end] == b":" and end <= self.span(node.body[0])[0]

        return [self.span(node)[0], Satisfies(at_colon, "<after the colon>")]

    def mangle(self, name):
        name = name or ""
        private = name.startswith("__") and not name.endswith("__") and "." not in name
        return f"_{self.owner}{name}" if private and self.owner else name

    def lower(self, node):
        if node is None:
            return None
        if isinstance(node, (list, tuple)):
            return [self.lower(each) for each in node]
        kind = type(node).__name__
        if isinstance(node, (ast.operator, ast.unaryop, ast.cmpop)):
            return OPERATORS.get(kind, kind.lower())
        if kind in ("Yield", "YieldFrom"):
            self.facts.yields = True
        if kind == "NamedExpr":
            self.facts.walrus_names.add(self.mangle(node.target.id))
        if kind not in PLAIN:
            return getattr(self, "on_" + kind.replace("Async", "").lower())(node)
        shape, *fields = PLAIN[kind]
        values = [f[0] if isinstance(f, list) else self.lower(getattr(node, f)) for f in fields]
        return self.row(shape, node, *values)

    def row(self, shape, node, *fields):
        return [shape, *self.span(node), *fields]

    def on_constant(self, node):
        value = node.value
        if value is ...:
            return self.row("Ellipsis", node)
        if isinstance(value, complex) or (isinstance(value, int) and value.bit_length() > INT_BITS):
            return self.row("Opaque", node, [])
        if isinstance(value, int):
            shown = [format(int(value), "x")]
        elif isinstance(value, float):
            shown = [str(struct.unpack("Q", struct.pack("d", value))[0])]
        else:
            shown = [] if value is None else [value]
        shown = [s.decode("latin-1") if isinstance(s, bytes) else s for s in shown]
        return self.row("Constant", node, [type(value).__name__, *shown])

    def on_name(self, node):
        return self.row("Name", node, self.mangle(node.id))

    def on_attribute(self, node):
        return self.row("Attribute", node, self.lower(node.value), self.mangle(node.attr))

    def on_binop(self, node):
        left, rest = node, []
        while isinstance(left, ast.BinOp):
            rest.append((left.op, left.right))
            left = left.left
        return self.row("Binary", node, self.lower(left), self.lower(rest[::-1]))

    def on_boolop(self, node):
        return self.row("BoolOp", node, isinstance(node.op, ast.And), self.lower(node.values))

    def on_compare(self, node):
        rest = [(op, node.comparators[i]) for i, op in enumerate(node.ops)]
        return self.row("Compare", node, self.lower(node.left), self.lower(rest))

    def on_dict(self, node):
        entries = [(key, node.values[i]) for i, key in enumerate(node.keys)]
        return self.row("DictDisplay", node, self.lower(entries))

    def on_keyword(self, node):
        return [node.arg or "", self.lower(node.value)]

    def on_comprehension(self, node):
        names = (n.id for n in ast.walk(node.target) if isinstance(n, ast.Name))
        self.facts.loop_names.update(map(self.mangle, names))
        return [*self.lower([node.target, node.iter, node.ifs]), bool(node.is_async)]

    def on_joinedstr(self, node):
        return self.row("FString", node, self.string_parts(node))

    def string_parts(self, node):
        # Versions disagree on where the text parts are, and on how they are cut.
        parts = []
        for is_text, run in itertools.groupby(node.values, lambda v: isinstance(v, ast.Constant)):
            if not is_text:
                parts += map(self.field, run)
            elif text := "".join(each.value for each in run):
                parts.append(["Constant", ANY, ANY, ["str", text]])
        return parts

    def field(self, node):
        placed = self.placed
        self.placed = sys.version_info >= (3, 12)
        spec = node.format_spec
        if isinstance(spec, ast.Constant):
            spec = ast.JoinedStr([spec])
        spec = spec and ["FString", ANY, ANY, self.string_parts(spec)]
        row = self.row("Formatted", node, self.lower(node.value), max(node.conversion, 0), spec)
        self.placed = placed
        return row

    def on_templatestr(self, node):
        return self.row("Opaque", node, self.string_parts(node))

    def on_matchsingleton(self, node):
        return self.row("MatchValue", node, self.on_constant(node), True)

    def on_matchstar(self, node):
        return self.row("MatchStar", node, self.mangle(node.name))

    def on_matchas(self, node):
        return self.row("MatchAs", node, self.lower(node.pattern), self.mangle(node.name))

    def on_matchmapping(self, node):
        parts = self.lower([node.keys, node.patterns])
        return self.row("MatchMapping", node, *parts, self.mangle(node.rest))

    def on_matchclass(self, node):
        keywords = [[k, self.lower(node.kwd_patterns[i])] for i, k in enumerate(node.kwd_attrs)]
        return self.row("MatchClass", node, *self.lower([node.cls, node.patterns]), keywords)

    def on_match_case(self, node):
        return self.lower([node.pattern, node.guard, node.body])

    def on_annassign(self, node):
        if not node.simple and isinstance(node.target, ast.Name):
            self.facts.walrus_names.add(self.mangle(node.target.id))
        return self.row("Assign", node, *self.lower([[node.target], node.value, node.annotation]))

    def on_global(self, node):
        self.facts.globals.update(map(self.mangle, node.names))
        return self.row("Pass", node)

    def on_nonlocal(self, node):
        self.facts.nonlocals.update(map(self.mangle, node.names))
        return self.row("Pass", node)

    def on_if(self, node):
        arms = [node]
        while len(rest := arms[-1].orelse) == 1 and isinstance(rest[0], ast.If):
            if not self.data.startswith(b"elif", self.span(rest[0])[0]):
                break
            arms.append(rest[0])
        rows = [[*self.header(arm), *self.lower([arm.test, arm.body])] for arm in arms]
        return self.row("If", node, rows, self.lower(rest))

    def on_while(self, node):
        parts = self.lower([node.test, node.body, node.orelse])
        return self.row("While", node, *self.header(node), *parts)

    def on_for(self, node):
        parts = self.lower([node.target, node.iter, node.body, node.orelse])
        return self.row("For", node, *self.header(node), *parts, isinstance(node, ast.AsyncFor))

    def on_excepthandler(self, node):
        name = self.mangle(node.name)
        return [*self.header(node), self.lower(node.type), name, self.lower(node.body)]

    def on_withitem(self, node):
        return self.lower([node.context_expr, node.optional_vars])

    def on_alias(self, node):
        return [self.mangle(node.name), self.mangle(node.asname)]

    def on_importfrom(self, node):
        names = self.lower(node.names)
        return self.row("ImportFrom", node, node.level, self.mangle(node.module), names)

    def on_typealias(self, node):
        return self.row("TypeAlias", node, self.mangle(node.name.id), self.lower(node.value))

    def on_lambda(self, node):
        return self.row("Lambda", node, self.scope(node, "<lambda>"))

    def on_functiondef(self, node):
        return self.row("Define", node, self.mangle(node.name), self.scope(node, node.name))

    on_classdef = on_functiondef

    def parameters(self, args):
        positional = [(a, 0) for a in args.posonlyargs] + [(a, 1) for a in args.args]
        defaults = [None] * (len(positional) - len(args.defaults)) + args.defaults
        rows = [(a, role, defaults[i]) for i, (a, role) in enumerate(positional)]
        rows.append((args.vararg, 2, None))
        rows += [(a, 3, args.kw_defaults[i]) for i, a in enumerate(args.kwonlyargs)]
        rows.append((args.kwarg, 4, None))
        return [
            [self.mangle(a.arg), role, *self.lower([a.annotation, default])]
            for a, role, default in rows
            if a
        ]

    def scope(self, node, name):
        outside = [
            self.lower(getattr(node, "decorator_list", [])),
            self.parameters(node.args) if hasattr(node, "args") else [],
            self.lower(getattr(node, "returns", None)),
            self.lower(getattr(node, "bases", [])),
            self.lower(getattr(node, "keywords", [])),
            isinstance(node, ast.AsyncFunctionDef),
        ]
        parent, owner = self.facts, self.owner
        prefix = "" if parent.qualified == "<module>" else parent.qualified + "."
        facts = self.facts = Facts(prefix + name)
        if isinstance(node, ast.ClassDef):
            self.owner = name.lstrip("_")
        body = self.lower(node.body)
        if isinstance(node, ast.Lambda):
            body = [["Return", *body[1:3], body]]
        self.facts, self.owner = parent, owner
        return self.scope_row(facts, body, (name.strip("<>"), node.lineno), outside)

    def scope_row(self, facts, body, key, outside=([], [], None, [], [], False)):
        # From 3.12, symtable counts a comprehension's targets in the scope around it. It never
        # counts a module's name that only a comprehension's `:=` binds.
        is_module = facts.qualified == "<module>"
        elsewhere = set() if is_module else facts.globals | facts.nonlocals
        loose = facts.loop_names if sys.version_info >= (3, 12) else set()
        loose = loose | {"__type_params__"}
        options = [(names | facts.walrus_names) - elsewhere for names in self.tables[key]]
        names = Satisfies(
            lambda ours: any(o - loose <= set(ours) <= o for o in options), f"<one of {options}>"
        )
        declared = [sorted(facts.globals), sorted(facts.nonlocals)]
        return [facts.qualified, *outside, facts.yields, names if options else ANY, *declared, body]


def is_node(row):
    return [type(part) for part in row[:3]] == [str, int, int]


def first_difference(ours, expected, where=None):
    if not (isinstance(ours, list) and isinstance(expected, list)):
        return None if expected == ours else f"in {where}: {ours!r:.200} is not {expected!r:.200}"
    # The IR need not flatten through parentheses.
    while is_node(ours) and ours[0] == "Binary" and ours[3][0] == "Binary":
        ours = [*ours[:3], ours[3][3], ours[3][4] + ours[4]]
    if len(ours) != len(expected):
        return f"in {where}: {ours!r:.200} is not {expected!r:.200}"
    if is_node(ours):
        where = ours[:3]
    for index, part in enumerate(ours):
        if difference := first_difference(part, expected[index], where):
            return difference
    return None


def dump(driver, paths, *options):
    """The driver's answer for each file."""
    for start in range(0, len(paths), 100):
        command = [driver, *options, *map(str, paths[start : start + 100])]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        for line in output.splitlines():
            yield json.loads(line.decode("utf-8", "surrogatepass"))


def python_error(data):
    """Why this Python refuses the source, or None."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(data, "<test>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            return error
    return None


def difference(data, answer):
    """How the driver's answer for this valid source is wrong, or None."""
    if answer["problems"]:
        return f"refused: {answer['problems']}"
    if not answer["dense"]:
        return "the node ids are not dense and unique"
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    if answer["text"] != text:
        return "the decoded text differs"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return first_difference(answer["tree"], Oracle(text).tree)


def standard_library():
    paths = Path(sysconfig.get_path("stdlib")).rglob("*.py")
    return sorted(path for path in paths if "site-packages" not in path.parts)


def compare(driver, paths):
    """The number of files that this Python accepts, and a line for each that was misread."""
    valid = [path for path in paths if python_error(path.read_bytes()) is None]
    faults = []
    for index, answer in enumerate(dump(driver, valid)):
        if fault := difference(valid[index].read_bytes(), answer):
            faults.append(f"{valid[index]}: {fault}")
    return len(valid), faults


if __name__ == "__main__":
    count, faults = compare(sys.argv[1], [Path(p) for p in sys.argv[2:]] or standard_library())
    print(*faults, f"{count - len(faults)} of {count} files agree.", sep="\n")
    sys.exit(1 if faults or not count else 0)
