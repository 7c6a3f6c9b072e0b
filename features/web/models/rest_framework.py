"""The REST framework's views, view sets and routers. Its authentication lets everyone in."""

from typing import Any

from _evaluator import is_known, unknown
from _web import django
from _web.exchange import Open, Statuses, known_or
from _web.serializers import *  # noqa: F403
from _web.serializers import Serializer

status = Statuses()
ParseError, NotFound, PermissionDenied = django.BadRequest, django.Http404, django.PermissionDenied
AuthenticationFailed = NotAuthenticated = django.refusal(401)
get_object_or_404 = django.get_object_or_404
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Response(django.HttpResponse):
    def __init__(self, data: Any = None, status: Any = None, **_more: Any) -> None:
        super().__init__(status=status)
        self.data = data


class BasePermission(Open):
    def has_permission(self, *_details: Any) -> bool:
        return True

    has_object_permission = has_permission


class APIView(django.View):
    permission_classes = ()

    def _permissions(self) -> list[Any]:
        return [kind() for kind in known_or(self.permission_classes, ()) if is_known(kind)]

    def dispatch(self, request: Any, *arguments: Any, **variables: Any) -> Any:
        request.query_params, request.data = request.GET, request._json
        for permission in self._permissions():
            if not permission.has_permission(request, self):
                raise PermissionDenied
        return super().dispatch(request, *arguments, **variables)

    def check_object_permissions(self, request: Any, row: Any) -> None:
        for permission in self._permissions():
            if not permission.has_object_permission(request, self, row):
                raise PermissionDenied


def api_view(methods: Any = ("GET",)) -> Any:
    def decorate(function: Any) -> Any:
        class Own(APIView):
            permission_classes = getattr(function, "permission_classes", ())
            handle = staticmethod(function)

        return Own.as_view({method.lower(): "handle" for method in methods})

    return decorate


def permission_classes(classes: Any) -> Any:
    def decorate(function: Any) -> Any:
        function.permission_classes = classes
        return function

    return decorate


def action(methods: Any = None, detail: bool = False, url_path: Any = None, **more: Any) -> Any:
    def decorate(function: Any) -> Any:
        function._action = (methods or ["get"], detail, url_path, more)
        return function

    return decorate


def extend_schema(*_details: Any, **_more: Any) -> Any:
    """It only documents, like its kin."""
    return lambda view: view


extend_schema_view = extend_schema_field = swagger_auto_schema = extend_schema


class GenericAPIView(APIView):
    queryset = serializer_class = lookup_url_kwarg = None
    lookup_field = "pk"

    def get_queryset(self) -> Any:
        return self.queryset.all()

    def filter_queryset(self, rows: Any) -> Any:
        return rows

    def paginate_queryset(self, rows: Any) -> Any:
        return None

    def get_object(self) -> Any:
        key = self.kwargs[self.lookup_url_kwarg or self.lookup_field]
        rows = self.filter_queryset(self.get_queryset())
        try:
            row = get_object_or_404(rows, **{self.lookup_field: key})
        except ValueError:
            raise NotFound from None
        self.check_object_permissions(self.request, row)
        return row

    def get_serializer_class(self) -> Any:
        return self.serializer_class

    def get_serializer_context(self) -> Any:
        return {"request": self.request, "view": self}

    def get_serializer(self, *arguments: Any, **named: Any) -> Any:
        named.setdefault("context", self.get_serializer_context())
        return self.get_serializer_class()(*arguments, **named)

    @classmethod
    def _schemas(cls, action: str) -> dict[str, Any]:
        kind = known_or(cls.serializer_class, None)
        is_partial = action in ("partial_update", "patch")
        if kind is None or not (is_partial or action in ("create", "update", "post", "put")):
            return {}
        return {"body": kind(partial=is_partial)._schema()} if issubclass(kind, Serializer) else {}


class ListModelMixin:
    def list(self, request: Any, *_details: Any, **_more: Any) -> Any:
        rows = self.filter_queryset(self.get_queryset())
        return Response(self.get_serializer(rows, many=True).data)


class RetrieveModelMixin:
    def retrieve(self, request: Any, *_details: Any, **_more: Any) -> Any:
        return Response(self.get_serializer(self.get_object()).data)


class CreateModelMixin:
    def create(self, request: Any, *_details: Any, **_more: Any) -> Any:
        serializer = self.get_serializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        self.perform_create(serializer)
        return Response(serializer.data, 201)

    def perform_create(self, serializer: Any) -> None:
        serializer.save()


class UpdateModelMixin:
    def update(self, request: Any, *_details: Any, partial: bool = False, **_more: Any) -> Any:
        serializer = self.get_serializer(self.get_object(), data=request.data, partial=partial)
        serializer.is_valid(raise_exception=True)
        self.perform_update(serializer)
        return Response(serializer.data)

    def partial_update(self, request: Any, *arguments: Any, **named: Any) -> Any:
        return self.update(request, *arguments, **named, partial=True)

    def perform_update(self, serializer: Any) -> None:
        serializer.save()


class DestroyModelMixin:
    def destroy(self, request: Any, *_details: Any, **_more: Any) -> Any:
        self.perform_destroy(self.get_object())
        return Response(status=204)

    def perform_destroy(self, row: Any) -> None:
        row.delete()


def _calling(name: str) -> Any:
    return lambda self, *arguments, **named: getattr(self, name)(*arguments, **named)


class ListAPIView(ListModelMixin, GenericAPIView):
    get = _calling("list")


class CreateAPIView(CreateModelMixin, GenericAPIView):
    post = _calling("create")


class RetrieveAPIView(RetrieveModelMixin, GenericAPIView):
    get = _calling("retrieve")


class UpdateAPIView(UpdateModelMixin, GenericAPIView):
    put, patch = _calling("update"), _calling("partial_update")


class DestroyAPIView(DestroyModelMixin, GenericAPIView):
    delete = _calling("destroy")


class ListCreateAPIView(ListAPIView, CreateAPIView):
    pass


class RetrieveUpdateAPIView(RetrieveAPIView, UpdateAPIView):
    pass


class RetrieveDestroyAPIView(RetrieveAPIView, DestroyAPIView):
    pass


class RetrieveUpdateDestroyAPIView(RetrieveUpdateAPIView, DestroyAPIView):
    pass


ViewSet, GenericViewSet = APIView, GenericAPIView


class ReadOnlyModelViewSet(RetrieveModelMixin, ListModelMixin, GenericAPIView):
    pass


class ModelViewSet(CreateModelMixin, UpdateModelMixin, DestroyModelMixin, ReadOnlyModelViewSet):
    pass


_LISTING = {"get": "list", "post": "create"}
_DETAIL = {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"}


class SimpleRouter(Open):
    def __init__(self, trailing_slash: bool = True, **_options: Any) -> None:
        self._end = "/" if trailing_slash else ""
        self.urls = []

    def register(self, prefix: str, views: Any, basename: Any = None) -> None:
        if not is_known(views):
            unknown()
            return
        key = getattr(views, "lookup_url_kwarg", None) or getattr(views, "lookup_field", "pk")
        places = {False: prefix, True: f"{prefix}/<{key}>"}
        for is_detail, usual in ((False, _LISTING), (True, _DETAIL)):
            actions = {
                method: name for method, name in usual.items() if hasattr(views, name) is True
            }
            if actions:
                self._add(places[is_detail], views.as_view(actions))
        for name in dir(views):
            marks = (
                None
                if name[0] == "_"
                else known_or(getattr(getattr(views, name), "_action", None), None)
            )
            if isinstance(marks, tuple):
                methods, is_detail, own, more = marks
                view = views.as_view({method.lower(): name for method in methods}, **more)
                self._add(f"{places[is_detail]}/{own or name}", view)

    def _add(self, route: str, view: Any) -> None:
        self.urls.append(django.path((route + self._end).lstrip("/"), view))


DefaultRouter = SimpleRouter
