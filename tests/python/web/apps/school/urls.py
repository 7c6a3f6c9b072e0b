from django.urls import include, path, re_path

from school import pages

urlpatterns = [
    path("api/", include("school.api")),
    path("courses/<slug:code>/fee", pages.fee),
    re_path(r"^terms/(?P<year>[0-9]{4})/$", pages.Term.as_view()),
]
