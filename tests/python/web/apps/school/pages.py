import json

from django.http import HttpResponseForbidden, JsonResponse
from django.shortcuts import get_object_or_404
from django.views import View
from django.views.decorators.http import require_GET

from school.models import Course

FEES = {"basic": 10}


@require_GET
def fee(request, code):
    course = get_object_or_404(Course, code=code)
    if request.GET.get("vat") == "yes":
        return JsonResponse({"fee": FEES[course.level] * 1.2})  # crash
    return JsonResponse({})


class Term(View):
    def post(self, request, year):
        if request.headers.get("X-Role") != "head" or request.COOKIES.get("desk") != "front":
            return HttpResponseForbidden()
        is_open = year == "2031" and json.loads(request.body).get("open")
        return JsonResponse({}, status=202 if is_open else 200)
