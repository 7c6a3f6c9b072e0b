from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from stockroom import views

router = SimpleRouter()
router.register("suppliers", views.SupplierViewSet)
router.register("products", views.ProductViewSet)

urlpatterns = [
    path("openapi.json", SpectacularJSONAPIView.as_view()),
    path("api/", include(router.urls)),
    path("api/write-offs/", views.WriteOffView.as_view()),
    path("api/imports/", views.import_counts),
]
