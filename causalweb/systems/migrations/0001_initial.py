import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="System",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(help_text="The name of its class, or “uploaded answers”."),
                ),
                ("settings", models.JSONField()),
                (
                    "network_digest",
                    models.CharField(blank=True, help_text="If it uses one.", max_length=64),
                ),
                (
                    "digest",
                    models.CharField(
                        help_text="Of the three fields above.", max_length=64, unique=True
                    ),
                ),
                ("name", models.TextField()),
                ("title", models.TextField()),
                ("is_control", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("description", models.TextField(blank=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="uploads",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "subset",
                    models.TextField(
                        blank=True, help_text="The tag of its items, if it lacks others."
                    ),
                ),
                (
                    "is_removed",
                    models.BooleanField(default=False, help_text="Kept for a study that shows it."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="systems.system",
                    ),
                ),
                ("item", models.UUIDField(help_text="See `item_digest`.")),
                (
                    "scores",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(), size=None
                    ),
                ),
                (
                    "threshold",
                    models.FloatField(help_text="The system's own, if it has one.", null=True),
                ),
                (
                    "explanations",
                    models.JSONField(help_text="Null until someone has asked why.", null=True),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("system", "item"), name="prediction_once")
                ],
            },
        ),
    ]
