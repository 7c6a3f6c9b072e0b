"""Formats statements in the common style: double quotes, and long calls and displays split."""

import ast
import re

from branchseed.explore import limits

_INDENT = "    "
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_REQUOTED = {"\\\\": "\\\\", "\\'": "'", '"': '\\"'}
_QUOTE = re.compile("|".join(map(re.escape, _REQUOTED)))
_RUN = re.compile(r"(.)\1{19,}", re.DOTALL)
_RUNS = re.compile(r"(.)\1{19,}|(?:(?!(.)\2{19}).)+", re.DOTALL)
_ATOMS = (ast.Call, ast.Constant, ast.Dict, ast.List, ast.Set, ast.Tuple)
_BRACKETS = {ast.List: "[]", ast.Tuple: "()", ast.Set: "{}"}


def statement(node: ast.stmt, depth: int) -> str:
    indent = _INDENT * depth
    match node:
        case ast.Expr(value=value):
            return _split("", value, "", indent)
        case ast.Assign(targets=[target], value=value):
            text = _split(f"{flat(target)} = ", value, "", indent)
            if len(text.partition("\n")[0]) > limits.LINE_LENGTH and isinstance(value, ast.Call):
                inner = _split("", value, "", indent + _INDENT)
                return f"{indent}{flat(target)} = (\n{inner}\n{indent})"
            return text
        case ast.Assert(test=test, msg=None):
            return _split("assert ", test, "", indent)
        case ast.ClassDef(name=name, bases=bases, body=body):
            head = f"{indent}class {name}" + "".join(f"({flat(base)})" for base in bases)
            return "\n".join((f"{head}:", *(statement(each, depth + 1) for each in body), ""))
        case ast.Return(value=ast.expr() as value):
            return _split("return ", value, "", indent)
        case ast.With(items=items, body=body):
            return "\n".join((_with(items, indent), *(statement(s, depth + 1) for s in body)))
    return indent + flat(node)


def item(node: ast.expr, depth: int) -> str:
    """Of a list that has one on each line."""
    return _split("", node, ",", _INDENT * depth)


def decorator(node: ast.expr) -> str:
    return _split("@", node, "", "")


def signature(name: str, parameters: list[str]) -> str:
    call = ast.Call(ast.Name(name), [ast.Name(each) for each in parameters], [])
    text = _split("def ", call, ":", "")
    return text.replace("\n):", ",\n):") if len(parameters) == 1 else text


def _with(items: list[ast.withitem], indent: str) -> str:
    names = [f" as {flat(each.optional_vars)}" if each.optional_vars else "" for each in items]
    whole = f"{indent}with {', '.join(map(flat, items))}:"
    if len(items) == 1 or len(whole) <= limits.LINE_LENGTH:
        return (
            whole if items[1:] else _split("with ", items[0].context_expr, f"{names[0]}:", indent)
        )
    pairs = zip(items, names, strict=True)
    lines = (_split("", each.context_expr, f"{name},", indent + _INDENT) for each, name in pairs)
    return "\n".join((f"{indent}with (", *lines, f"{indent}):"))


def flat(node: ast.AST) -> str:
    """On one line, and in ASCII: look-alike and right-to-left characters would mislead a reader."""

    def requote(match: re.Match[str]) -> str:
        text = match.group().encode("ascii", "backslashreplace").decode()
        is_pattern = bool(re.search(r"\\\\[^\w\\']", text)) and not text.endswith("\\'")
        is_pattern = is_pattern and not match.string.endswith("b", 0, match.start())
        if is_pattern and not re.search(r'["\\]', text[1:-1].replace("\\\\", "")):
            return 'r"' + text[1:-1].replace("\\\\", "\\") + '"'
        if text[0] == '"' or text.count('"') > text.count("'") - 2:
            return text  # Double quotes would need more escapes.
        return '"' + _QUOTE.sub(lambda part: _REQUOTED[part.group()], text[1:-1]) + '"'

    return _STRING.sub(requote, ast.unparse(node))


def _split(before: str, node: ast.expr, after: str, indent: str) -> str:
    whole = f"{indent}{before}{flat(node)}{after}"
    if len(whole) <= limits.LINE_LENGTH:
        return whole
    items: list[tuple[str, ast.expr]]
    match node:
        case ast.Compare(
            left=ast.Name() | ast.Attribute() | ast.Call() | ast.Subscript() as left,
            ops=[ast.Eq()],
            comparators=[right],
        ) if isinstance(right, _ATOMS):
            return _split(f"{before}{flat(left)} == ", right, after, indent)
        case ast.Compare() | ast.BinOp():
            return f"{indent}{before}(\n{_operation(node, indent + _INDENT)}\n{indent}){after}"
        case ast.Call(func=function, args=positional, keywords=named) if positional or named:
            opening, closing = f"{flat(function)}(", ")"
            items = [("", value) for value in positional]
            items += [(f"{each.arg}=" if each.arg else "**", each.value) for each in named]
        case ast.List(elts=values) | ast.Tuple(elts=values) | ast.Set(elts=values) if values:
            opening, closing = _BRACKETS[type(node)][0], _BRACKETS[type(node)][1]
            items = [("", value) for value in values]
        case ast.Dict(keys=keys, values=values) if keys:
            opening, closing = "{", "}"
            labels = (f"{flat(key)}: " if key else "**" for key in keys)
            items = list(zip(labels, values, strict=True))
        case ast.Attribute(value=ast.Dict(keys=[_, *_]) as table, attr=method):
            return _split(before, table, f".{method}{after}", indent)
        case ast.Constant(value=str() | bytes() as text):
            return _split_text(before, text, after, indent)
        case _:
            return whole
    inner = indent + _INDENT
    body = inner + ", ".join(label + flat(value) for label, value in items)
    if not isinstance(node, ast.Call) or len(body) > limits.LINE_LENGTH:
        body = "\n".join(_split(label, value, ",", inner) for label, value in items)
    return f"{indent}{before}{opening}\n{body}\n{indent}{closing}{after}"


def _operation(node: ast.expr, indent: str) -> str:
    """A comparison that is too long even for a line of its own breaks before its operator."""
    whole = flat(node)
    if isinstance(node, ast.Compare) and len(indent + whole) > limits.LINE_LENGTH:
        left = flat(node.left)
        if whole.startswith(left):
            return f"{indent}{left}\n{indent}{whole.removeprefix(left).lstrip()}"
    return indent + whole


def _split_text(before: str, text: str | bytes, after: str, indent: str) -> str:
    """A repeated character as a product, and other long text as literals of whole words."""
    pieces = [text[run.start() : run.end()] for run in _RUNS.finditer(_characters(text))]
    terms = [
        f"{flat(ast.Constant(e[:1]))} * {len(e)}"
        if _RUN.match(_characters(e))
        else flat(ast.Constant(e))
        for e in pieces
    ]
    if terms and len(whole := f"{indent}{before}{' + '.join(terms)}{after}") <= limits.LINE_LENGTH:
        return whole
    inner = indent + _INDENT
    room = max(limits.LINE_LENGTH - len(inner), 16)
    lines = []
    while text:
        size = room
        while len(flat(ast.Constant(text[:size]))) > room:
            size -= 1
        part = _characters(text[:size])
        if size < len(text):
            size = part.rfind("\n") + 1 or part.rfind(" ") + 1 or size
        lines.append(inner + flat(ast.Constant(text[:size])))
        text = text[size:]
    if not lines:
        lines.append(inner + flat(ast.Constant(text)))
    return "\n".join((f"{indent}{before}(", *lines, f"{indent}){after}"))


def _characters(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode("latin-1")
