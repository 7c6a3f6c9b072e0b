"""What Python compiles is instrumented, however deep its tree."""

import sys

import pytest

TERMS = 2_500
BODIES = {
    "sum": "x = " + " + ".join(["n"] * TERMS),
    "sum in a condition": "if " + " + ".join(["n"] * TERMS) + " < 0: return",
    "elif": "if n < 0: return\n" + "".join(f"    elif n == -{i}: return\n" for i in range(TERMS)),
    "methods": "x = str(n)" + ".strip()" * (TERMS // 2),
    "NaN": "x = 1e999 - 1e999",
}
# The index leaves these statements out, and the rest of the file counts.
BODIES |= {
    "choices": "x = " + "1 if n < 0 else " * TERMS + "0",
    "negations": "if " + "not " * TERMS + "n < 0: return",
    "lambdas": "x = " + "lambda: " * 400 + "0",
}
bodies = pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)


def module_with(body):
    return f"def f(n):\n    {body}\n    if n == 7:\n        return 'seven'\n"


@bodies
def test_watch(project, watched, body):
    module, execute = watched(module_with(body))
    [branch] = [each.id for each in project.engine().branches() if each.text == "n == 7"]
    assert execute(module.f, 4).distances[branch, True] == 3.0


@bodies
def test_trace(project, body):
    project.write("app/deep.py", module_with(body))
    project.write("app/main.py", "import deep\nprint(deep.f(7))")
    assert project.traced("app/main.py") == (0, "seven\n", "")
    assert project.taken()["n == 7"] == "T"


def test_a_script(project):
    project.write("app/main.py", module_with(BODIES["sum"]) + "f(7)")
    assert project.traced("app/main.py") == (0, "", "")
    assert project.taken()["n == 7"] == "T"


def test_the_program_keeps_its_own_limit_of_recursion(project, load):
    def depth():
        try:
            return 1 + depth()
        except RecursionError:
            return 0

    depth()  # Python 3.14 may allow one level less the first time.
    before = depth(), sys.getrecursionlimit()
    with project.engine().recording():
        assert load(module_with(BODIES["sum"])).f(7) == "seven"
        assert (depth(), sys.getrecursionlimit()) == before
    assert project.taken()["n == 7"] == "T"


def test_trace_names_a_file_that_it_cannot_instrument(project):
    project.write("app/deep.py", module_with("pass"))
    project.write(
        "app/main.py",
        """
        import ast
        ast.parse = None
        import deep
        print(deep.f(7))
        """,
    )
    status, output, errors = project.traced("app/main.py")
    assert (status, output) == (0, "seven\n")
    assert "deep.py' runs unrecorded (TypeError" in errors
