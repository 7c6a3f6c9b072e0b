"""The REST framework's serializers and their fields, on the kinds that Pydantic's model has."""

from typing import Any

from _evaluator import is_known, unknown, untraced
from _web import django, tables
from _web.exchange import Open, known_or
from _web.kinds import MISSING, kind_of

_OPTIONS = {
    "min_value": "ge",
    "max_value": "le",
    "min_length": "min_length",
    "max_length": "max_length",
}


class APIException(django.Refusal):
    status_code = 500

    def __init__(self, detail: Any = None, code: Any = None) -> None:
        self.detail = detail


class ValidationError(APIException):
    status_code = 400


class Field(Open):
    _type = "typing.Any"
    _rules: Any = {}

    def __init__(self, *details: Any, **options: Any) -> None:
        self._details = details
        self._options = options
        self._is_read_only = options.get("read_only", False)
        self._is_required = options.get("required", "default" not in options)
        self._checks = []
        for one in known_or(options.get("validators"), []):
            if is_known(one) and isinstance(one, django._Limit) is True:
                options[one.option] = one.limit
            else:
                self._checks.append(one)
        rules = {
            own: options[name]
            for name, own in _OPTIONS.items()
            if known_or(options.get(name), None) is not None
        }
        if self._type == "str":
            rules["strip_whitespace"] = options.get("trim_whitespace", True)
            rules.setdefault("min_length", 0 if options.get("allow_blank") else 1)
        self._kind = kind_of(self._annotation(), {**rules, **self._rules})

    def _annotation(self) -> Any:
        return (self._type, None, ())

    def _schema(self) -> dict[str, Any]:
        return self._kind.schema(0)

    def to_internal_value(self, value: Any) -> Any:
        try:
            return self._kind.convert(value)
        except ValueError:
            raise ValidationError from None

    def run_validation(self, value: Any) -> Any:
        if untraced(value) is None:
            if not self._options.get("allow_null"):
                raise ValidationError
            return value
        value = self.to_internal_value(value)
        for check in self._checks:
            check(value)
        return value


def _field(name: str, **rules: Any) -> Any:
    class Own(Field):
        _type = name
        _rules = rules

    return Own


CharField, IntegerField, FloatField = _field("str"), _field("int"), _field("float")
BooleanField, DecimalField = _field("bool"), _field("decimal.Decimal")
DateField, DateTimeField = _field("datetime.date"), _field("datetime.datetime")
EmailField, URLField = _field("str", format="email"), _field("str", format="uri")
SlugField, UUIDField = _field("str", pattern="^[-a-zA-Z0-9_]+$"), _field("uuid.UUID")
DictField, JSONField = _field("dict"), Field


class ChoiceField(Field):
    def _annotation(self) -> Any:
        choices = known_or(self._options.get("choices") or self._details[0], [])
        choices = choices.choices if isinstance(choices, type) else choices
        values = [one[0] if isinstance(one, (tuple, list)) else one for one in choices]
        return ("typing.Literal", None, values) if values else super()._annotation()


class ListField(Field):
    _type = "list"

    def _schema(self) -> dict[str, Any]:
        child = known_or(self._options.get("child"), Field())
        return {**self._kind.schema(0), "items": child._schema()}

    def to_internal_value(self, value: Any) -> Any:
        child = known_or(self._options.get("child"), Field())
        return [child.run_validation(item) for item in super().to_internal_value(value)]


class PrimaryKeyRelatedField(Field):
    def _schema(self) -> dict[str, Any]:
        return (
            {} if "slug_field" in self._options or "many" in self._options else {"type": "integer"}
        )

    def to_internal_value(self, value: Any) -> Any:
        if self._options.get("many"):
            return unknown(value)
        lookup = {self._options.get("slug_field", "pk"): value}
        row = self._options["queryset"].filter(**lookup).first()
        if row is None:
            raise ValidationError
        return row


SlugRelatedField = PrimaryKeyRelatedField


class ReadOnlyField(Field):
    def __init__(self, *details: Any, **options: Any) -> None:
        super().__init__(*details, **options, read_only=True)


class SerializerMethodField(ReadOnlyField):
    pass


class Serializer(Field):
    _known = None

    def __init_subclass__(cls) -> None:
        cls._known = None

    def __init__(self, instance: Any = None, data: Any = MISSING, **options: Any) -> None:
        self._options = options
        self._is_read_only = options.get("read_only", False)
        self._is_required = options.get("required", True)
        self._checks = ()
        self.instance = instance
        self.initial_data = data
        self.partial = options.get("partial", False)
        self.context = options.get("context", {})

    @classmethod
    def _declared(cls) -> dict[str, Any]:
        return dict(tables.declared(cls, Field))

    @classmethod
    def _fields(cls) -> dict[str, Any]:
        if cls._known is None:
            cls._known = cls._declared()
        return cls._known

    def _schema(self) -> dict[str, Any]:
        own = {name: one for name, one in self._fields().items() if not one._is_read_only}
        schema = {
            "type": "object",
            "properties": {name: one._schema() for name, one in own.items()},
            "required": [
                name for name, one in own.items() if one._is_required and not self.partial
            ],
        }
        return {"type": "array", "items": schema} if self._options.get("many") else schema

    def run_validation(self, data: Any) -> Any:
        if not self._options.get("many"):
            return self.validate(self.to_internal_value(data))
        if not isinstance(data, list):
            raise ValidationError
        return [self.validate(self.to_internal_value(item)) for item in data]

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValidationError
        taken = {}
        for name, field in self._fields().items():
            if field._is_read_only:
                continue
            key = field._options.get("source", name)
            if name in data:
                taken[key] = self._checked(name, field.run_validation(data[name]))
            elif field._is_required and not self.partial:
                raise ValidationError
            elif "default" in field._options and not self.partial:
                default = field._options["default"]
                taken[key] = default() if callable(default) else default
        return taken

    def _checked(self, name: str, value: Any) -> Any:
        check = getattr(type(self), "validate_" + name, None)
        return value if check is None else check(self, value)

    def validate(self, values: Any) -> Any:
        return values

    def is_valid(self, raise_exception: bool = False) -> bool:
        try:
            self.validated_data = self.run_validation(self.initial_data)
        except (ValidationError, django.ValidationError):
            if raise_exception:
                raise ValidationError from None
            return False
        return True

    def save(self, **more: Any) -> Any:
        values = {**self.validated_data, **more} if more else self.validated_data
        if self.instance is None:
            self.instance = self.create(values)
        else:
            self.instance = self.update(self.instance, values)
        return self.instance

    def to_representation(self, row: Any) -> Any:
        """Only the project's own code can go wrong here, so only that is run."""
        for name, field in self._fields().items():
            if isinstance(field, SerializerMethodField):
                getattr(self, field._options.get("method_name", "get_" + name))(row)
        return unknown()

    @property
    def data(self) -> Any:
        if is_known(self.instance) and self.instance is None:
            return self.validated_data
        for row in self.instance if self._options.get("many") else [self.instance]:
            self.to_representation(row)
        return unknown()


_KINDS = {
    "BooleanField": BooleanField,
    "CharField": CharField,
    "DateField": DateField,
    "DateTimeField": DateTimeField,
    "DecimalField": DecimalField,
    "EmailField": EmailField,
    "FloatField": FloatField,
    "IntegerField": IntegerField,
    "PrimaryKeyRelatedField": PrimaryKeyRelatedField,
    "SlugField": SlugField,
    "UUIDField": UUIDField,
}


def _field_for(column: Any, extra: Any) -> Any:
    given = column.options
    options = {
        name: given[name] for name in ("max_length", "validators", "choices") if name in given
    }
    options["required"] = not ("default" in given or given.get("blank") or column.is_nullable)
    options["read_only"] = column.is_automatic or not given.get("editable", True)
    options["allow_null"], options["allow_blank"] = column.is_nullable, given.get("blank")
    if column.is_unsigned:
        options["min_value"] = 0
    if column.target is not None:
        options["queryset"] = known_or(column.target_class(), unknown()).objects
    return (ChoiceField if "choices" in given else _KINDS.get(column.kind, Field))(
        **{**options, **extra}
    )


class ModelSerializer(Serializer):
    @classmethod
    def _declared(cls) -> dict[str, Any]:
        def option(name: str, otherwise: Any) -> Any:
            return known_or(getattr(cls.Meta, name, None), otherwise)

        fields = dict(tables.declared(cls, Field))
        wanted = option("fields", "__all__")
        for column in known_or(cls.Meta.model._columns, []):
            name = column.name
            is_wanted = (wanted == "__all__" or name in wanted) and name not in option(
                "exclude", ()
            )
            if is_wanted and name not in fields and name not in option("read_only_fields", ()):
                fields[name] = _field_for(column, option("extra_kwargs", {}).get(name, {}))
                fields[name]._options["unique"] = column.is_unique
        return fields

    def _checked(self, name: str, value: Any) -> Any:
        is_unique = self._fields()[name]._options.get("unique")
        if is_unique and tables.is_taken(self.Meta.model, name, value, self.instance):
            raise ValidationError
        return super()._checked(name, value)

    def create(self, values: Any) -> Any:
        return self.Meta.model.objects.create(**values)

    def update(self, row: Any, values: Any) -> Any:
        for name in untraced(list(values)):
            setattr(row, name, values[name])
        row.save()
        return row


HyperlinkedModelSerializer = ModelSerializer
