from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.response import Response
from rest_framework.views import APIView

from stockroom import serializers
from stockroom.models import Product, Supplier

PAGE = 20


class SupplierViewSet(viewsets.ModelViewSet):
    queryset = Supplier.objects.all()
    serializer_class = serializers.SupplierSerializer

    def perform_destroy(self, instance):
        instance.delete()  # fault: removing a supplier that has products

    @extend_schema(responses=dict)
    @action(detail=True)
    def customs(self, request, pk=None):
        supplier = self.get_object()
        if supplier.country != "CH":
            return Response({"needed": False})
        register = supplier.vat_number.split("-")[1]  # fault: a Swiss supplier's number
        return Response({"needed": True, "register": register})


class ProductViewSet(viewsets.ModelViewSet):
    queryset = Product.objects.all()
    serializer_class = serializers.ProductSerializer

    @extend_schema(parameters=[OpenApiParameter("ordering"), OpenApiParameter("page", int)])
    def list(self, request):
        products = self.get_queryset()
        if ordering := request.query_params.get("ordering"):
            products = products.order_by(ordering)  # fault: ordering by no field
        try:
            page = min(int(request.query_params.get("page", "1")), 1000)
        except ValueError:
            return Response(status=status.HTTP_400_BAD_REQUEST)
        products = products[(page - 1) * PAGE : page * PAGE]  # fault: page 0
        return Response(self.get_serializer(products, many=True).data)

    @extend_schema(responses=dict)
    @action(detail=True)
    def margin(self, request, pk=None):
        product = self.get_object()
        gain = product.price_cents - product.cost_cents
        if gain >= -500:
            return Response({"loss_leader": False})
        share = gain / product.price_cents  # fault: a costly product that is given away
        return Response({"loss_leader": True, "share": share})

    @extend_schema(request=serializers.RestockSerializer, responses=dict)
    @action(detail=True, methods=["post"])
    def restock(self, request, pk=None):
        product = self.get_object()
        order = serializers.RestockSerializer(data=request.data)
        order.is_valid(raise_exception=True)
        quantity = order.validated_data["quantity"]
        if product.unit == Product.Unit.CASE and quantity % product.pack_size:  # fault: empty cases
            return Response({"error": "Whole cases only."}, status=status.HTTP_400_BAD_REQUEST)
        product.stock += quantity
        product.save()
        return Response({"stock": product.stock})


class WriteOffView(APIView):
    @extend_schema(request=serializers.WriteOffSerializer, responses=dict)
    def post(self, request):
        form = serializers.WriteOffSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        loss = form.validated_data
        product = Product.objects.filter(sku=loss["sku"]).first()
        if product is None:
            return Response(status=status.HTTP_404_NOT_FOUND)
        if loss["reason"] != "stolen" and loss["quantity"] > product.stock:
            return Response(status=status.HTTP_409_CONFLICT)
        product.stock -= loss["quantity"]
        product.save()  # fault: more stolen than there was
        return Response({"stock": product.stock})


@extend_schema(request=serializers.ImportSerializer, responses=dict)
@api_view(["POST"])
def import_counts(request):
    form = serializers.ImportSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    heading, *lines = form.validated_data["text"].split("\n")
    if heading != "sku;count":
        return Response({"error": "Unknown format."}, status=status.HTTP_400_BAD_REQUEST)
    for line in lines:
        sku, count = line.split(";")  # fault: a line with a column missing
        if count.isascii() and count.isdigit() and len(count) < 6:
            product = Product.objects.get(sku=sku)  # fault: a count for no product
            product.stock = int(count)
            product.save()
    return Response({"lines": len(lines)})
