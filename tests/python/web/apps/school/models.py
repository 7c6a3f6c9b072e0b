from django.db import models


class Course(models.Model):
    code = models.SlugField(unique=True)
    level = models.CharField(max_length=9, choices=[("basic", "Basic"), ("expert", "Expert")])
    seats = models.PositiveSmallIntegerField(default=10)


class Pupil(models.Model):
    course = models.ForeignKey("Course", on_delete=models.PROTECT)
    name = models.CharField(max_length=30)
