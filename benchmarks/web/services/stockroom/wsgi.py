import os

from django.core.management import call_command
from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "stockroom.settings"
app = get_wsgi_application()
call_command("migrate", run_syncdb=True, verbosity=0)
