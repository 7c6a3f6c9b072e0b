from rest_framework import serializers

from stockroom.models import Product, Supplier


class SupplierSerializer(serializers.ModelSerializer):
    class Meta:
        model = Supplier
        fields = "__all__"


class ProductSerializer(serializers.ModelSerializer):
    class Meta:
        model = Product
        fields = "__all__"

    def validate_barcode(self, barcode):
        if len(barcode) == 13 and barcode.startswith("978"):
            digits = [int(digit) for digit in barcode]  # fault: a book's barcode with a letter
            if (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10:
                raise serializers.ValidationError("The check digit is wrong.")
        return barcode


class RestockSerializer(serializers.Serializer):
    quantity = serializers.IntegerField(min_value=1, max_value=1000)


class WriteOffSerializer(serializers.Serializer):
    sku = serializers.CharField(max_length=20)
    quantity = serializers.IntegerField(min_value=1, max_value=1000)
    reason = serializers.ChoiceField(["damaged", "expired", "stolen"])


class ImportSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=2000)
