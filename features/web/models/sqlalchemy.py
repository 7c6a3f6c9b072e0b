"""SQLAlchemy's declarative classes, sessions and queries, and Flask-SQLAlchemy's."""

from typing import Any

from _evaluator import fields, is_known, unknown
from _web import tables
from _web.exchange import Open, known_or
from _web.tables import CLASSES, IntegrityError, Rows, as_condition, comparing  # noqa: F401
from _web.werkzeug import NotFound


class NoResultFound(Exception):
    pass


class Mapped:
    pass


class ForeignKey(Open):
    def __init__(self, column: Any, **_options: Any) -> None:
        self._table = column.rpartition(".")[0] if isinstance(column, str) is True else ""


def _operator(name: str) -> Any:
    return lambda self, value: comparing(self.name, name, value)


class Column(tables.Column):
    def __init__(self, *parts: Any, nullable: Any = None, **options: Any) -> None:
        for part in parts:
            if is_known(part) and isinstance(part, ForeignKey) is True:
                self.target = part._table
        self.is_key = options.get("primary_key", False)
        self.is_unique = options.get("unique", False)
        self.is_nullable = nullable
        self.default = unknown() if "server_default" in options else options.get("default")

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__, in_, contains, startswith, endswith = [
        _operator(name) for name in tables.COMPARISONS
    ]
    is_, is_not, isnot = __eq__, __ne__, __ne__


mapped_column = Column


class relationship(Open):
    def __init__(self, target: Any = None, **options: Any) -> None:
        self._target = target
        self._is_plain = "secondary" not in options and "primaryjoin" not in options

    def __set_name__(self, owner: Any, name: str) -> None:
        self._name = name

    def _class(self, owner: Any) -> Any:
        if self._target is None:
            annotation = next((one[1] for one in fields(owner) if one[0] == self._name), None)
            while annotation and annotation[2]:
                annotation = annotation[2][0]
            self._target = annotation and annotation[1]
        target = known_or(self._target, "")
        return CLASSES.get(target) if isinstance(target, str) else target

    def __get__(self, row: Any, owner: Any = None) -> Any:
        if row is None:
            return self
        target = self._class(owner) if self._is_plain else None
        if target is not None and target is not owner:
            for column in _keys_to(target, owner):
                return Query(target).get(getattr(row, column.name))
            for column in _keys_to(owner, target):
                return Query(target).filter_by(**{column.name: getattr(row, row._key)}).all()
        return unknown()


def _keys_to(target: Any, owner: Any) -> list[Any]:
    return [
        one for one in owner._columns if one.target is not None and one.target_class() is target
    ]


def _is_optional(annotation: Any) -> bool:
    name, _, parts = annotation
    return name == "typing.Optional" or any(part[0] == "NoneType" for part in parts)


class _Queried:
    def __get__(self, _row: Any, owner: Any) -> Any:
        return Query(owner)


class DeclarativeBase:
    metadata = registry = __table__ = Open()

    def __init_subclass__(cls, **_options: Any) -> None:
        columns = dict(tables.declared(cls, Column))
        for name, (_, own, parts), has_default, _ in fields(cls):
            if own is Mapped and parts and (name in columns or not has_default):
                column = columns.setdefault(name, Column())
                setattr(cls, name, column)
                if column.is_nullable is None:
                    column.is_nullable = _is_optional(parts[0])
        for name, column in columns.items():
            column.name = name
            column.is_nullable = column.is_nullable is not False
        table = known_or(getattr(cls, "__tablename__", None), cls.__name__.lower())
        tables.map_class(cls, list(columns.values()), table)

    def __new__(cls, *_details: Any, **_more: Any) -> Any:
        row = object.__new__(cls)
        for column in cls._columns:
            setattr(row, column.name, None)
        return row

    def __init__(self, **values: Any) -> None:
        for name in values:
            setattr(self, name, values[name])
            if is_known(values[name]) and isinstance(values[name], DeclarativeBase):
                for column in _keys_to(type(values[name]), type(self)):
                    setattr(self, column.name, getattr(values[name], values[name]._key))

    def __getattr__(self, name: str) -> Any:
        return unknown()  # Another class's `backref`, say.


def and_(first: Any, *rest: Any) -> Any:
    return as_condition(first) & and_(*rest) if rest else first


def or_(first: Any, *rest: Any) -> Any:
    return as_condition(first) | or_(*rest) if rest else first


class Query(Rows):
    """Also a `select`, and its result."""

    filter = where = Rows._where
    order_by = limit = offset = options = distinct = scalars = unique = Rows._same
    scalar = one_or_none = scalar_one_or_none = Rows.first
    all = Rows._found

    def filter_by(self, **values: Any) -> Any:
        return self._where(*[comparing(name, "eq", values[name]) for name in values])

    def get(self, key: Any) -> Any:
        if not is_known(self._class):
            return unknown(key)
        return self._where(comparing(self._class._key, "eq", key)).first()

    def one(self) -> Any:
        return self._only(NoResultFound())

    def first_or_404(self, **_options: Any) -> Any:
        return self._only(NotFound())

    def get_or_404(self, key: Any, **_options: Any) -> Any:
        row = self.get(key)
        if row is None:
            raise NotFound
        return row

    scalar_one, one_or_404 = one, first_or_404


def declarative_base(**_options: Any) -> Any:
    return _Model


class _Model(DeclarativeBase):
    query = _Queried()


def select(*things: Any) -> Any:
    is_class = len(things) == 1 and is_known(things[0]) and isinstance(things[0], type) is True
    is_mapped = is_class and issubclass(things[0], DeclarativeBase) is True
    return Query(things[0] if is_mapped else unknown())


class _Result(Query):
    """Of `execute`, whose rows are tuples."""

    def scalars(self) -> Any:
        return Query(self._class, self._conditions)

    def all(self) -> Any:
        rows = self._found()
        return [(row,) for row in rows] if is_known(rows) else rows

    def first(self) -> Any:
        row = Rows.first(self)
        return (row,) if is_known(row) and row is not None else row

    def scalar_one(self) -> Any:
        return self.scalars().one()

    one_or_none = first


def _is_query(statement: Any) -> bool:
    return is_known(statement) and isinstance(statement, Query) is True


class Session(Open):
    def __init__(self, *_details: Any, **_more: Any) -> None:
        self._touched = []

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_details: Any) -> None:
        return None

    close = rollback = refresh = __exit__

    def _touch(self, cls: Any) -> None:
        if is_known(cls) and cls not in self._touched:
            self._touched.append(cls)

    def query(self, *things: Any) -> Any:
        return self.scalars(select(*things))

    def get(self, cls: Any, key: Any, **_options: Any) -> Any:
        return self.query(cls).get(key)

    def scalars(self, statement: Any, *parameters: Any) -> Any:
        if not _is_query(statement):
            return unknown(statement, *parameters)
        self._touch(statement._class)
        return statement

    def scalar(self, statement: Any, *parameters: Any) -> Any:
        return self.scalars(statement, *parameters).first()

    def execute(self, statement: Any, *parameters: Any) -> Any:
        query = self.scalars(statement, *parameters)
        return _Result(query._class, query._conditions) if is_known(query) else query

    def add(self, row: Any) -> None:
        if not is_known(row) or isinstance(row, DeclarativeBase) is not True:
            unknown(row)
            return
        for column in row._columns:
            value = getattr(row, column.name)
            if is_known(value) and value is None:
                setattr(row, column.name, column.initial())
        tables.insert(row)
        self._touch(type(row))
        if not is_known(type(row)._rows):
            tables.check_constraints(row)

    def add_all(self, rows: Any) -> None:
        for row in rows:
            self.add(row)

    def delete(self, row: Any) -> None:
        tables.remove(row)

    def commit(self) -> None:
        touched, self._touched = self._touched, []
        for cls in touched:
            for row in known_or(cls._rows, []):
                tables.check_constraints(row)

    flush = commit


def sessionmaker(*_details: Any, **_more: Any) -> Any:
    return Session


class SQLAlchemy(Open):
    def __init__(self, *_details: Any, **_more: Any) -> None:
        self.session = Session()
        self.Model, self.Column, self.mapped_column = _Model, Column, Column
        self.ForeignKey, self.relationship = ForeignKey, relationship
        self.select, self.and_, self.or_ = select, and_, or_

    def get_or_404(self, cls: Any, key: Any, **_options: Any) -> Any:
        return self.session.query(cls).get_or_404(key)

    def first_or_404(self, statement: Any, **_options: Any) -> Any:
        return self.session.scalars(statement).first_or_404()

    one_or_404 = first_or_404
