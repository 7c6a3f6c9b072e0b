"""Classes whose fields are declared, and packages whose code is elsewhere."""

import pytest

from branchseed.explore.errors import ExploreError
from branchseed.explore.session import Options, explore


def test_a_class_that_collects_fields_gets_a_subclass_with_some(generate):
    text = """
        class Field:
            pass

        class TextField(Field):
            pass

        class Collecting(type):
            def __new__(cls, name, bases, body):
                fields = tuple(key for key, each in body.items() if isinstance(each, Field))
                return super().__new__(cls, name, bases, {**body, "FIELDS": fields})

        class Form(metaclass=Collecting):
            @classmethod
            def labels(cls):
                return [each.title() for each in cls.FIELDS] if cls.FIELDS else None
    """
    written = generate("forms", text, budget=300).text
    assert "class SampleForm(Form):\n    name = TextField()" in written
    assert 'SampleForm.labels() == ["Name"]' in written


def test_a_django_model_gets_its_required_fields_and_its_choices(generate):
    text = """
        import django
        from django.conf import settings

        if not settings.configured:
            settings.configure()
            django.setup()
        from django.db import models

        class Room(models.Model):
            title = models.CharField(max_length=20)
            wing = models.CharField(max_length=1, choices=[("e", "East"), ("w", "West")])

            class Meta:
                app_label = "rooms"

            def sign(self):
                return f"{self.title}: {self.get_wing_display()}"
    """
    written = generate("rooms", text, budget=100).text
    assert ": East" in written or ": West" in written
    assert "title=" in written


def test_a_package_that_only_exports_leads_to_its_code(project):
    project("shop/_fees", "def fee(age: int):\n    return 5 if age < 18 else 9\n")
    project("shop/__init__", "from shop._fees import fee\n")
    report = explore(Options("shop"))
    assert report.goals == 2
    assert not report.missed
    project("shop/_tax", "def tax():\n    return 1\n")
    project("shop/__init__", "from shop._fees import fee\nfrom shop._tax import tax\n")
    with pytest.raises(ExploreError, match=r"in shop\._fees, shop\._tax, so name one"):
        explore(Options("shop"))
