"""Long source is read without deep recursion, and deep source is refused."""

import pytest

LONG = 5000
TOO_DEEP = "The code is nested more than 200 levels deep; split it up."


def only_statement(answer):
    assert answer["problems"] == []
    assert answer["dense"]
    [statement] = answer["tree"][-1]
    return statement


def test_chain_of_operators_is_flat(parse):
    binary = only_statement(parse("a" + " + b * c" * LONG))[3]
    assert len(binary[4]) == LONG


@pytest.mark.parametrize("operator", [" and ", " or ", " < ", ", "])
def test_chain_of_operands_is_flat(parse, operator):
    chain = only_statement(parse(operator.join("a" * LONG)))[3]
    assert len(chain[4]) == LONG - (operator == " < ")


def test_long_list_that_could_be_a_target_until_its_end(agrees):
    agrees("x = [" + "a, " * LONG + "]\n(" + "a, " * LONG + ") = x")


def test_chain_of_assignments_is_flat(parse):
    assert len(only_statement(parse("a = " * LONG + "b"))[3]) == LONG


def test_chain_of_elif_is_flat(parse):
    source = "if a: b\n" + "".join(f"elif a == {n}: b\n" for n in range(LONG))
    assert len(only_statement(parse(source))[3]) == LONG + 1


def test_chain_of_patterns_is_flat(parse):
    match = only_statement(parse(f"match a:\n case {' | '.join('1' * LONG)}: b"))
    assert len(match[4][0][0][3]) == LONG


def test_chain_of_calls_keeps_its_arguments(parse):
    answer = parse("a" + ".b(lambda: c)" * LONG)
    call = only_statement(answer)[3]
    assert (call[0], call[3][0]) == ("Call", "Opaque")
    assert len(answer["scopes"]) == LONG + 1


def test_run_of_comments(agrees):
    agrees("def f():\n    a\n" + "    # note\n" * 200_000 + "    b\n")


def test_depth_that_python_allows(agrees):
    agrees("(" * 90 + "a" + ")" * 90 + "\n" + "[" * 50 + "]" * 50 + "\na" + ".b()" * 40)
    agrees("".join(" " * depth + "if a:\n" for depth in range(90)) + " " * 90 + "b")


@pytest.mark.parametrize(
    "statement",
    [
        pytest.param("(" * LONG + "a" + ")" * LONG, id="parentheses"),
        pytest.param("[" * LONG, id="unclosed"),
        pytest.param("-" * LONG + "a", id="signs"),
        pytest.param("not " * LONG + "a", id="not"),
        pytest.param("a ** " * LONG + "a", id="powers"),
        pytest.param("a if b else " * LONG + "a", id="conditionals"),
        pytest.param("lambda: " * LONG + "a", id="lambdas"),
        pytest.param("[a " + "for a in b " * LONG + "]", id="loops"),
        pytest.param("f'{" * LONG + "a" + "}'" * LONG, id="f-strings"),
        pytest.param("f'" + "{a:" * LONG + "}" * LONG + "'", id="specs"),
    ],
)
def test_deep_expression_costs_its_statement(parse, statement):
    answer = parse(f"x = {statement}\ndef after(): pass")
    assert answer["problems"] == [[1, TOO_DEEP]]
    assert answer["scopes"] == ["<module>", "after"]


@pytest.mark.parametrize("header", ["if a:", "@a\n{}def f():", "match a:\n{} case b:"])
def test_deep_blocks_are_left_out(parse, header):
    indents = ("  " * depth for depth in range(400))
    source = "".join(f"{indent}{header.format(indent)}\n" for indent in indents)
    answer = parse(source + "def after(): pass", "--problems")
    assert answer["problems"][0][1] == TOO_DEEP
    assert answer["scopes"][-1] == "after"


def test_integer_past_the_limit_has_no_value(parse):
    assert only_statement(parse("0x" + "f" * LONG))[3][0] == "Opaque"


def test_only_the_first_problems_are_kept(parse):
    answer = parse("a b\nc = (\n" * 500 + "def after(): pass")
    assert [line for line, _ in answer["problems"]] == list(range(1, 21))
    assert answer["scopes"] == ["<module>", "after"]


def test_statement_past_the_limit_is_not_read(parse):
    answer = parse("x = " + "0," * 1_000_001 + "\ndef after(): pass", "--problems")
    assert answer["problems"] == [[1, "The statement is too long to read; split it up."]]
    assert answer["scopes"] == ["<module>", "after"]


def test_unclosed_strings_are_not_read_again_without_end(parse):
    answer = parse("\\'''\n" * 100_000 + "def after(): pass", "--problems")
    assert answer["problems"][0] == [1, "The string is never closed."]
    assert answer["scopes"] == ["<module>"]


def test_long_nonsense_is_given_up_at_its_first_mistake(parse):
    answer = parse("x = [\n" + "a b if , *\n" * 20_000 + "]\ndef after(): pass", "--problems")
    assert answer["problems"] == [[2, "The syntax is invalid at a name."]]
    assert answer["scopes"] == ["<module>", "after"]


def test_file_past_the_limit_is_not_read(parse):
    answer = parse(b"def f(): pass\n" + b"#" * (16 << 20))
    assert answer["problems"] == [[0, "The file is larger than 16 MiB, so it was not read."]]
    assert answer["scopes"] == ["<module>"]
