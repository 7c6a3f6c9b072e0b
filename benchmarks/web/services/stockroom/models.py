from django.core.validators import MaxValueValidator
from django.db import models

AT_MOST = [MaxValueValidator(100_000)]


class Supplier(models.Model):
    name = models.CharField(max_length=60)
    country = models.CharField(max_length=2)
    vat_number = models.CharField(max_length=20, blank=True, default="")


class Product(models.Model):
    class Unit(models.TextChoices):
        PIECE = "piece"
        CASE = "case"
        KILO = "kilo"

    supplier = models.ForeignKey(Supplier, models.PROTECT, related_name="products")
    sku = models.CharField(max_length=20, unique=True)
    barcode = models.CharField(max_length=13, blank=True, default="")
    unit = models.CharField(max_length=8, choices=Unit.choices, default=Unit.PIECE)
    pack_size = models.PositiveIntegerField(default=1, validators=AT_MOST)
    cost_cents = models.PositiveIntegerField(validators=AT_MOST)
    price_cents = models.PositiveIntegerField(validators=AT_MOST)
    stock = models.PositiveIntegerField(default=0, validators=AT_MOST)
