from pathlib import Path

SECRET_KEY = "only for the benchmark"
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "stockroom.urls"
INSTALLED_APPS = ["rest_framework", "drf_spectacular", "stockroom"]
DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path("stockroom.db").absolute()}
}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {"COMPONENT_SPLIT_REQUEST": True, "SERVE_INCLUDE_SCHEMA": False}
