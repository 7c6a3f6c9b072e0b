from django.urls import path
from rest_framework import generics, permissions, routers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response

from school.models import Course, Pupil


class CourseSerializer(serializers.ModelSerializer):
    class Meta:
        model = Course
        fields = ["id", "code", "level", "seats"]


class PupilSerializer(serializers.ModelSerializer):
    letter = serializers.SerializerMethodField()

    class Meta:
        model = Pupil
        fields = "__all__"

    def get_letter(self, pupil):
        return pupil.name[0]

    def validate(self, values):
        if values["course"].pupil_set.count() >= values["course"].seats:
            raise serializers.ValidationError("full")
        return values


class Courses(viewsets.ModelViewSet):
    queryset = Course.objects.all()
    serializer_class = CourseSerializer

    def perform_destroy(self, course):
        course.delete()  # crash

    @action(detail=True, url_path="load")
    def share_taken(self, request, pk):
        course = self.get_object()
        return Response(Pupil.objects.filter(course=course).count() / course.seats)  # crash


class IsOffice(permissions.BasePermission):
    def has_permission(self, request, view):
        return bool(request.query_params.get("as") == "office")


class Pupils(generics.CreateAPIView):
    serializer_class = PupilSerializer
    permission_classes = [IsOffice]


router = routers.DefaultRouter()
router.register("courses", Courses)
urlpatterns = [*router.urls, path("pupils/", Pupils.as_view())]
