import sys
import unicodedata
from itertools import count
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import migrations, models


def key_of(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def tell_namesakes_apart(apps: Any, schema_editor: Any) -> None:
    """Staff, then admins, then the earliest keep their name. The others get a number after it."""
    order = ["-is_active", "-is_staff", "-is_superuser", "pk"]
    users = list(apps.get_model("accounts", "User").objects.order_by(*order))
    taken, given = {key_of(user.username) for user in users}, set()
    for user in users:
        if key_of(old := user.username) in given:
            numbered = (f"{old[:140]}-{number}" for number in count(2))
            user.username = next(name for name in numbered if key_of(name) not in taken)
            print(f"The user {old} had a namesake, and is now {user.username}.", file=sys.stderr)
        user.name_key = key_of(user.username)
        taken.add(user.name_key)
        given.add(user.name_key)
        user.save()


def complete_removals(apps: Any, schema_editor: Any) -> None:
    """Whoever is off the staff keeps no token or session, and may have made any of the links."""
    for user in apps.get_model("accounts", "User").objects.exclude(is_active=True, is_staff=True):
        user.is_active, user.password = False, make_password(None)
        user.save()
        user.api_tokens.all().delete()
        apps.get_model("accounts", "SignInLink").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.AlterModelManagers(name="user", managers=[]),
        migrations.AddField(
            model_name="user",
            name="name_key",
            field=models.TextField(default="", editable=False),
            preserve_default=False,
        ),
        # Postgres alters no table while checks of its foreign keys are pending.
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE", migrations.RunSQL.noop),
        migrations.RunPython(tell_namesakes_apart, migrations.RunPython.noop),
        migrations.RunPython(complete_removals, migrations.RunPython.noop),
        migrations.RunSQL("SET CONSTRAINTS ALL DEFERRED", migrations.RunSQL.noop),
        migrations.AlterField(
            model_name="user",
            name="name_key",
            field=models.TextField(editable=False, unique=True),
        ),
        migrations.AddField(
            model_name="signinlink",
            name="made_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="signinlink",
            name="by_command",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="PasswordTry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name_hash", models.CharField(db_index=True, max_length=64)),
                ("made_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
    ]
