import django.contrib.postgres.fields
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_codes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Whoever had answered had the completion code, once nothing was left or the study closed."""
    judges = apps.get_model("annotate", "Judge").objects.filter(answered__gt=0, excluded=False)
    was_closed_on = models.Q(study__state="closed") & ~models.Q(study__completion_code="")
    judges.filter(models.Q(finished_at__isnull=False) | was_closed_on).update(outcome="finished")
    schema_editor.connection.check_constraints()  # or the new indexes could not be made


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0005_own_questions_and_crowds"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="comes_back",
            field=models.BooleanField(
                blank=True,
                help_text="Whether it is put again after a skip. Null before one.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="judge",
            name="held_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="judge",
            name="origin",
            field=models.CharField(
                choices=[
                    ("invited", "Invited"),
                    ("typed", "Typed a name at the shared link"),
                    ("platform", "Came with an id in the shared link"),
                ],
                default="invited",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="judge",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("finished", "Finished"),
                    ("stopped", "Stopped"),
                    ("full", "Study full"),
                    ("ended", "Ended early"),
                ],
                help_text="What they were last told.",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="judge",
            name="platform_session",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="judge",
            name="platform_study",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="judge",
            name="reserved",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                blank=True,
                default=list,
                help_text="Tasks to come, by id.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="judge",
            name="second_token_hash",
            field=models.CharField(
                blank=True,
                help_text="For coming back elsewhere.",
                max_length=64,
                null=True,
                unique=True,
            ),
        ),
        migrations.AddField(
            model_name="judge",
            name="share",
            field=models.PositiveIntegerField(
                blank=True, help_text="Items held at first.", null=True
            ),
        ),
        migrations.AddIndex(
            model_name="judge",
            index=models.Index(
                condition=models.Q(("held_until", None), _negated=True),
                fields=["study", "held_until"],
                name="judge_held",
            ),
        ),
        migrations.RunPython(keep_codes, migrations.RunPython.noop),
    ]
