import os

from django.core.wsgi import get_wsgi_application

from causalweb.web.checks import refuse_bad_settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "causalweb.settings")

refuse_bad_settings()
application = get_wsgi_application()
