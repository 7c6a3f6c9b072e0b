"""Runs random programs over the models in the evaluator and in this Python, and compares them.

usage: model_programs.py DRIVER FILE SEED COUNT SUBJECT...

It is a script, so that any version of Python can be the judge. For each subject it prints a line of
JSON: how many programs had a sure answer, and those whose answer was wrong.
"""

import ast
import contextlib
import inspect
import json
import random
import re
import subprocess
import sys
import sysconfig
import warnings
from pathlib import Path
from typing import NamedTuple

from model_subjects import POOLS, SUBJECTS

PRELUDE = (Path(__file__).parent / "model_prelude.py").read_text()

BINARY = [
    "+",
    "-",
    "*",
    "/",
    "//",
    "%",
    "**",
    "&",
    "|",
    "^",
    "<<",
    "==",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
]
# What the language and the built-ins do with any object `x`. `@` is an operand.
USES = [
    *(f"r = x {operator} @" for operator in BINARY),
    *(f"r = @ {operator} x" for operator in BINARY),
    *(f"y = x; y {operator}= @; r = y, y is x" for operator in BINARY[:11]),
    *(
        f"r = {name}(x)"
        for name in [
            "bool",
            "len",
            "list",
            "reversed",
            "next",
            "str",
            "repr",
            "format",
            "int",
            "float",
        ]
    ),
    *(
        f"r = {name}(x)"
        for name in ["abs", "round", "dict", "sorted", "callable", "vars", "math.floor"]
    ),
    *("r = -x", "r = +x", "r = ~x", "r = x[@]", "x[@] = @", "del x[@]", "r = @ in x", "r = x(@)"),
    *("r = x(@, a=@)", "r = x()", "r = divmod(x, @)", "r = round(x, @)", "r = format(x, @)"),
    *("r = hash(x) is None", "r = x in {1}", "r = x == x", "r = [x] == [@]", "r = within(x)"),
    *("r = copy.copy(x)", "r = copy.deepcopy(x)", "r = type(x).__name__", "x.other = 1"),
    *("r = '%s' % (x,)", "r = '{}'.format(x)", "r = str([x])", "r = echo(*x)", "r = echo(**x)"),
    *("r = '%(z)s' % x", "r = '{z}'.format_map(x)", "r = 'z'.translate(x)", "r = x.other"),
    "r = [x.append(1) for _, _ in zip(x, 'ab')]",
    "r = [getattr(x, name, None) for name in ('__name__', '__wrapped__', 'tag')]",
    "r = x.__doc__ if callable(x) else None",
    *(
        f"r = isinstance(x, {kind})"
        for kind in (
            *("dict", "tuple", "int", "enum.Enum", "types.GeneratorType", "types.FunctionType"),
            *(
                f"collections.abc.{name}"
                for name in ["Iterable", "Mapping", "Sequence", "Set", "Sized"]
            ),
        )
    ),
]
# Each is left to the evaluator's own rules for every class.
UNTRIED = {*dir(object), "__class_getitem__", "__slotnames__", "__abstractmethods__"}
UNTRIED |= {"__weakref__", "__annotations__", "__firstlineno__", "__static_attributes__"}
UNTRIED |= {"__slots__", "__vectorcalloffset__", "__text_signature__", "__bool__"}

PROGRAM = """
def case_{number}():
    log, r = [], None
    x = {maker}
{steps}
    return show(r), show(x), show(log)
"""
STEP = """\
    try:
        {step}
    except Exception as error:
        r = {caught}
    log.append(show(r))"""


def is_private(name):
    return name[0] == "_" and name[-2:] != "__" and name not in dir(NamedTuple("Empty", []))


class Prelude:
    """Its names, made anew after a program that may have changed one of its objects."""

    def __init__(self, module):
        self.text = f"{PRELUDE}import {module}\n"
        self.code = compile(self.text, "cases", "exec")
        self.kept = None

    def names(self):
        if self.kept is None:
            self.kept = {"__name__": __name__}
            exec(self.code, self.kept)
        return {**self.kept, "log": []}

    def run(self, source, names):
        if re.search(r"x\.\w+ = ", source):
            self.kept = None
        exec(source, names)


class Writer:
    def __init__(self, subject, seed, prelude):
        self.subject = subject
        self.random = random.Random(seed)
        self.prelude = prelude

    def pick(self, choices):
        return re.sub(
            r"\$(\*?)([a-z]+)", self.fill, self.random.choice(choices.split(" ; ")).strip()
        )

    def fill(self, found):
        count = self.random.choice((0, 1, 1, 2, 3)) if found[1] else 1
        text = ", ".join(self.pick(POOLS[found[2]]) for _ in range(count))
        if found[1] and not text:
            return "*()"
        return f"({text})" if found[2] in ("int", "part") and not found[1] else text

    def operand(self, _found=None):
        return f"({self.pick(self.subject.operands if self.random.random() < 0.85 else '$any')})"

    def arguments(self, method):
        keywords = self.subject.keywords.split()
        with contextlib.suppress(TypeError, ValueError):
            parameters = inspect.signature(method).parameters.values()
            keywords += [each.name for each in parameters if each.kind != each.POSITIONAL_ONLY]
        given = [self.operand() for _ in range(self.random.choice((0, 1, 1, 2, 3)))]
        if keywords and self.random.random() < 0.3:
            given.append(f"{self.random.choice(keywords)}={self.operand()}")
        return ", ".join(given)

    def use(self, value):
        """A statement that uses something of the real value's."""
        surface = [name for name in dir(value) if name not in UNTRIED and not is_private(name)]
        public = [name for name in surface if not name.startswith("__")]
        chance = self.random.random() if surface else 0
        if chance < 0.5 or (chance < 0.9 and not public):
            return re.sub("@", self.operand, self.random.choice(USES))
        if chance >= 0.9:
            return f"r = hasattr(x, {self.random.choice([*surface, *dir(object)])!r})"
        name = self.random.choice(public)
        if self.random.random() < 0.1:
            return f"x.{name} = {self.operand()}"
        try:
            member = getattr(value, name)
        except Exception:
            member = None
        return f"r = x.{name}({self.arguments(member)})" if callable(member) else f"r = x.{name}"

    def step(self, maker):
        """Mostly one that Python takes, since a model must above all get those right."""
        for _ in range(self.random.choice((1, 4, 4, 12))):
            names = self.prelude.names()
            try:
                exec(f"x = {maker}", names)
            except Exception:
                return "pass"
            step = self.use(names["x"])
            try:
                self.prelude.run(step, names)
                break
            except (TypeError, AttributeError):
                continue
            except Exception:
                break
        return step

    def program(self, number):
        maker = self.pick(self.subject.makers)
        count = self.random.choice((0, 1, 1, 1, 2, 2, 3)) if self.subject.operands else 0
        steps = [self.step(maker) for _ in range(count)]
        if not steps and self.random.random() < 0.4:
            # Only the start of an iterator is read, and an error's text is.
            steps = [f"r = next(iter({maker}))", "r = isinstance(x, types.GeneratorType)"]
            maker = f"attempt(lambda: {maker})"
        caught = self.random.choice(["type(error).__name__"] * 9 + ["str(error)"])
        lines = "\n".join(STEP.format(step=step, caught=caught) for step in steps)
        return PROGRAM.format(number=number, maker=maker, steps=lines)


def compare(driver, path, name, seed, count):
    prelude = Prelude(name.partition(".")[0])
    writer = Writer(SUBJECTS[name], f"{name} {seed}", prelude)
    programs = [writer.program(number) for number in range(count)]
    path.write_text(prelude.text + "".join(programs), encoding="utf-8")
    command = [driver, path, sysconfig.get_path("stdlib")]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    answers = dict(line.split(" ", 1) for line in output.splitlines())
    sure, wrong = 0, []
    for number, program in enumerate(programs):
        verb, _, said = answers[f"case_{number}"].partition(" ")
        if verb == "unknown":
            continue
        sure += 1
        said = repr(ast.literal_eval(said)) if verb == "returns" else said.rpartition(".")[2]
        names = prelude.names()
        prelude.run(program, names)
        try:
            truth = repr(names[f"case_{number}"]())
        except Exception as error:
            truth = type(error).__name__
        if said != truth:
            wrong.append(f"{program}# The evaluator: {said}\n# CPython:       {truth}")
    return {"subject": name, "sure": sure, "wrong": wrong}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    driver, path, seed, count, *subjects = sys.argv[1:]
    for subject in subjects:
        print(json.dumps(compare(driver, Path(path), subject, seed, int(count))), flush=True)
