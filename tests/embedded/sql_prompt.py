"""A process that uses the embedded Postgres: each line of input is SQL, on a new connection."""

import sys

import django
from django.conf import settings
from django.db import connection

from causalweb.embedded.home import home_folder

settings.configure(
    HOME=home_folder(),
    DATABASES={"default": {"ENGINE": "causalweb.embedded", "NAME": "causalweb"}},
)
django.setup()
for line in sys.stdin:
    with connection.cursor() as cursor:
        cursor.execute(line)
        print(cursor.fetchone()[0], flush=True)
    connection.close()
