"""Django's models, their fields, and query sets."""

from typing import Any

from _evaluator import is_known, unknown, untraced
from _web import tables
from _web.django import FieldError, ObjectDoesNotExist
from _web.exchange import Open, known_or
from _web.tables import CLASSES, COMPARISONS, Condition, IntegrityError, Rows, as_condition

CASCADE, PROTECT, RESTRICT, SET_NULL, DO_NOTHING = "cascade", "protect", "protect", "null", ""
_LOOKUPS = {"exact": "eq", "lte": "le", "gte": "ge"}


class ProtectedError(IntegrityError):
    pass


class _Atomic:
    def __call__(self, function: Any) -> Any:
        return function

    def __enter__(self) -> None:
        return None

    def __exit__(self, *_details: Any) -> None:
        return None


def atomic(function: Any = None, **_options: Any) -> Any:
    return function if callable(function) else _Atomic()


class _Text(str):
    label = ""


class _Number(int):
    label = ""


class TextChoices:
    def __init_subclass__(cls) -> None:
        cls.values = []
        for name in dir(cls):
            if name.isupper():
                value = getattr(cls, name)
                value = value[0] if isinstance(value, tuple) else value
                member = _Text(value) if isinstance(value, str) else _Number(value)
                member.value, member.name = value, name
                setattr(cls, name, member)
                cls.values.append(value)
        cls.choices = [(value, "") for value in cls.values]


IntegerChoices = TextChoices


class Field(tables.Column):
    """`kind` names the REST framework's field for it."""

    kind = "Field"

    def __init__(self, *_details: Any, **options: Any) -> None:
        self.options = options
        self.is_key = options.get("primary_key", False)
        self.is_unique = options.get("unique", False)
        self.is_nullable = options.get("null", False)
        is_text = self.kind in ("CharField", "EmailField", "SlugField") and not self.is_nullable
        self.default = options.get("default", "" if is_text else None)
        if is_known(self.default) and isinstance(self.default, (_Text, _Number)):
            self.default = self.default.value
        self.is_automatic = self.kind == "" or "auto_now" in options or "auto_now_add" in options
        if self.is_automatic and self.kind:
            self.default = unknown()


def _field(name: str, is_unsigned: bool = False) -> Any:
    class Own(Field):
        kind = name

    Own.is_unsigned = is_unsigned
    return Own


AutoField = BigAutoField = _field("")
CharField = TextField = URLField = _field("CharField")
IntegerField = SmallIntegerField = BigIntegerField = _field("IntegerField")
PositiveIntegerField = PositiveSmallIntegerField = _field("IntegerField", True)
(
    BooleanField,
    DateField,
    DateTimeField,
    DecimalField,
    EmailField,
    FloatField,
    SlugField,
    UUIDField,
) = [
    _field(name + "Field")
    for name in ("Boolean", "Date", "DateTime", "Decimal", "Email", "Float", "Slug", "UUID")
]
JSONField = _field("Field")


class ForeignKey(Field):
    """A row holds the other row itself, and its key beside that."""

    kind = "PrimaryKeyRelatedField"

    def __init__(self, to: Any, on_delete: Any = "", **options: Any) -> None:
        super().__init__(**options)
        self.target = to.rpartition(".")[2] if isinstance(to, str) is True else to
        self.on_delete = known_or(on_delete, "")


def OneToOneField(*parts: Any, **options: Any) -> Any:
    return ForeignKey(*parts, unique=True, **options)


def _lookup(path: str, value: Any) -> Any:
    names = path.split("__")
    operator = _LOOKUPS.get(names[-1], names[-1])
    if len(names) > 1 and (operator in COMPARISONS or operator == "isnull"):
        names.pop()
    else:
        operator = "eq"
    if operator == "isnull":
        operator, value = "eq" if value else "ne", None

    def test(row: Any) -> Any:
        for name in names:
            row = getattr(row, name, unknown()) if row is not None else None
        held, wanted = untraced(row), untraced(value)
        if isinstance(held, Model) and not isinstance(wanted, Model):
            row, held = row.pk, held.pk
        is_spelled = isinstance(held, int) and isinstance(wanted, str)
        return COMPARISONS[operator](row, int(value) if is_spelled else value)

    return Condition(test if is_known(value) else None, [value])


def Q(*parts: Any, **lookups: Any) -> Any:
    whole = Condition(lambda _row: True, [])
    for part in [*parts, *[_lookup(path, lookups[path]) for path in lookups]]:
        whole = whole & as_condition(part) if whole._operands else as_condition(part)
    return whole


class QuerySet(Rows):
    all = distinct = select_related = prefetch_related = select_for_update = Rows._same
    only = defer = Rows._same
    last = Rows.first

    def filter(self, *parts: Any, **lookups: Any) -> Any:
        return self._where(Q(*parts, **lookups))

    def exclude(self, *parts: Any, **lookups: Any) -> Any:
        return self._where(~Q(*parts, **lookups))

    def order_by(self, *names: Any) -> Any:
        known = ["pk", "?", *[column.name for column in self._class._columns]]
        for name in names:
            if is_known(name) and isinstance(name, str) and "_" not in name:  # noqa: SIM102
                if name.removeprefix("-") not in known:
                    raise FieldError(name)
        return self

    def get(self, *parts: Any, **lookups: Any) -> Any:
        return self.filter(*parts, **lookups)._only(self._class.DoesNotExist())

    def exists(self) -> Any:
        return self.first() is not None

    def create(self, **values: Any) -> Any:
        row = self._class(**values)
        row.save()
        return row

    def get_or_create(self, defaults: Any = None, **lookups: Any) -> Any:
        row = self.filter(**lookups).first()
        if row is None:
            return self.create(**lookups, **(defaults or {})), True
        return row, False

    def update(self, **values: Any) -> Any:
        for row in known_or(self._found(), []):
            for name in values:
                setattr(row, name, values[name])
            tables.check_constraints(row)
        return unknown()

    def delete(self) -> Any:
        for row in known_or(self._found(), []):
            row.delete()
        return unknown()

    def __getitem__(self, at: Any) -> Any:
        for bound in (at,) if isinstance(at, int) else (at.start, at.stop):
            if bound is not None and bound < 0:
                raise ValueError("a negative index")
        return self._found()[at]

    __len__, __bool__ = Rows.count, exists


class Manager:
    _holds_state = False
    model = None

    def __get__(self, _row: Any, owner: Any) -> Any:
        bound = object.__new__(type(self))
        bound.model = owner
        return bound

    def get_queryset(self) -> Any:
        return QuerySet(self.model)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.get_queryset(), name)


def _referrers(cls: Any) -> list[Any]:
    """Each class that has a foreign key to this one, with that key."""
    return [
        (other, column)
        for name, other in CLASSES.items()
        if other is not None and name == other.__name__
        for column in other._columns
        if column.target is not None and column.target_class() is cls
    ]


class Model:
    objects = Manager()
    _meta = Open()

    def __init_subclass__(cls) -> None:
        class DoesNotExist(ObjectDoesNotExist):
            pass

        cls.DoesNotExist = DoesNotExist
        columns = dict(tables.declared(cls, Field))
        if not any(column.is_key for column in columns.values()):
            columns["id"] = cls.id = AutoField(primary_key=True)
        for name, column in columns.items():
            column.name = name
        tables.map_class(cls, list(columns.values()), cls.__name__)

    def __init__(self, **values: Any) -> None:
        for column in self._columns:
            setattr(
                self,
                column.name,
                values[column.name] if column.name in values else column.initial(),
            )
            if column.target is not None and column.name + "_id" in values:
                rows = QuerySet(known_or(column.target_class(), unknown()))
                setattr(self, column.name, rows.filter(pk=values[column.name + "_id"]).first())

    @property
    def pk(self) -> Any:
        return getattr(self, self._key)

    def __getattr__(self, name: str) -> Any:
        for column in self._columns:
            if column.target is not None and name == column.name + "_id":
                other = getattr(self, column.name)
                return other and other.pk
        for other, column in _referrers(type(self)):
            own = column.options.get("related_name", other.__name__.lower() + "_set")
            if name == own and not column.is_unique:
                return QuerySet(other).filter(**{column.name: self})
        return unknown()

    def save(self, *_details: Any, **_more: Any) -> None:
        tables.insert(self)
        tables.check_constraints(self)

    def delete(self, *_details: Any, **_more: Any) -> Any:
        for other, column in _referrers(type(self)):
            for row in known_or(other._rows, []):
                if getattr(row, column.name) is not self:
                    continue
                if column.on_delete == PROTECT:
                    raise ProtectedError
                if column.on_delete == CASCADE:
                    row.delete()
                elif column.on_delete == SET_NULL:
                    setattr(row, column.name, None)
        tables.remove(self)
        return unknown()
