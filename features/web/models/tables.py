"""What the models of ORMs share: a database as a list of rows in each mapped class.

A row holds the values that a request gave it, so a condition on it leads back to that request. The
real database may hold more, so no run that consults it is certain. Where the server's state is
hidden, a class's `_rows` are unknown.
"""

from typing import Any

from _evaluator import is_known, unknown, untraced
from _web.exchange import Open, known_or

CLASSES: dict[str, Any] = {"": None}  # By their own names and their tables'.

COMPARISONS = {
    "eq": lambda held, value: held == value,
    "ne": lambda held, value: held != value,
    "lt": lambda held, value: held is not None and held < value,
    "le": lambda held, value: held is not None and held <= value,
    "gt": lambda held, value: held is not None and held > value,
    "ge": lambda held, value: held is not None and held >= value,
    "in": lambda held, values: held in values,
    "contains": lambda held, value: held is not None and value in held,
    "startswith": lambda held, value: held is not None and held.startswith(value),
    "endswith": lambda held, value: held is not None and held.endswith(value),
}


class IntegrityError(Exception):
    pass


class Condition(Open):
    """`test` takes a row. It is None if the condition has no model."""

    def __init__(self, test: Any, operands: Any) -> None:
        self._test = test
        self._operands = operands

    def _joined(self, other: Any, how: Any) -> Any:
        parts = [self, as_condition(other)]
        operands = [*self._operands, *parts[1]._operands]
        if self._test is None or parts[1]._test is None:
            return Condition(None, operands)
        return Condition(lambda row: how(part._test(row) for part in parts), operands)

    def __and__(self, other: Any) -> Any:
        return self._joined(other, all)

    def __or__(self, other: Any) -> Any:
        return self._joined(other, any)

    def __invert__(self) -> Any:
        return Condition(self._test and (lambda row: not self._test(row)), self._operands)


def as_condition(value: Any) -> Any:
    return value if is_known(value) and isinstance(value, Condition) else Condition(None, [value])


def comparing(name: str, operator: str, value: Any) -> Any:
    if not is_known(value) or isinstance(untraced(value), Column):
        return Condition(None, [value])
    return Condition(lambda row: COMPARISONS[operator](getattr(row, name), value), [value])


class Column(Open):
    name = ""
    target = None  # What a foreign key refers to: a class, or a name in CLASSES.
    is_key = is_unique = is_unsigned = False
    is_nullable = True
    default = None  # A value, or a function that makes one.

    def initial(self) -> Any:
        return self.default() if is_known(self.default) and callable(self.default) else self.default

    def target_class(self) -> Any:
        target = known_or(self.target, "")
        return CLASSES.get(target) if isinstance(target, str) else target


def declared(cls: Any, kind: Any) -> list[Any]:
    """The class's attributes of that kind, each with its name."""
    found = [(name, getattr(cls, name)) for name in dir(cls) if name[0] != "_"]
    return [(name, one) for name, one in found if is_known(one) and isinstance(one, kind) is True]


def map_class(cls: Any, columns: list[Any], table: str) -> None:
    cls._columns = columns
    cls._key = next((column.name for column in columns if column.is_key), "id")
    cls._rows = []
    CLASSES[cls.__name__] = CLASSES[table] = cls


def insert(row: Any) -> None:
    rows = type(row)._rows
    if not is_known(rows):
        setattr(row, row._key, unknown())
    elif not any(row is other for other in rows):
        if getattr(row, row._key) is None:
            setattr(row, row._key, getattr(rows[-1], row._key) + 1 if rows else 1)
        rows.append(row)


def remove(row: Any) -> None:
    if is_known(row) and is_known(type(row)._rows):
        type(row)._rows = [other for other in type(row)._rows if other is not row]


def check_constraints(row: Any) -> None:
    rows = type(row)._rows
    unknown()
    for column in row._columns:
        value = getattr(row, column.name)
        if column.target is not None:
            unknown(value)  # It names something on the server.
        if not is_known(value) or not is_known(rows):
            continue
        if value is None:
            if not column.is_nullable:
                raise IntegrityError("a value is missing")
        elif column.is_unsigned and value < 0:
            raise IntegrityError("a value is negative")
        elif (column.is_unique or column.is_key) and is_taken(type(row), column.name, value, row):
            raise IntegrityError("a value is there twice")


def is_taken(cls: Any, name: str, value: Any, own: Any) -> bool:
    for other in known_or(cls._rows, []):
        if other is not own and getattr(other, name) == value:
            return True
    return False


class Rows(Open):
    """A query. What is not modelled makes its result unknown, and order is not modelled."""

    def __init__(self, cls: Any, conditions: Any = ()) -> None:
        self._class = cls
        self._conditions = conditions

    def _where(self, *conditions: Any) -> Any:
        return type(self)(self._class, [*self._conditions, *map(as_condition, conditions)])

    def _same(self, *_details: Any, **_more: Any) -> Any:
        return self

    def _found(self) -> Any:
        rows = self._class._rows if is_known(self._class) else unknown()
        if not is_known(rows) or any(one._test is None for one in self._conditions):
            return unknown(*[value for one in self._conditions for value in one._operands])
        unknown()
        for condition in self._conditions:
            rows = [row for row in rows if condition._test(row)]
        return list(rows)

    def first(self) -> Any:
        rows = self._found()
        return rows if not is_known(rows) else rows[0] if rows else None

    def _only(self, error: Any) -> Any:
        row = self.first()
        if row is None:
            raise error
        return row

    def count(self) -> Any:
        return len(self._found())

    def __iter__(self) -> Any:
        return iter(self._found())
