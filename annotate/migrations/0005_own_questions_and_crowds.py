import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_questions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each ruling that is stored is about its study's first question."""
    questions = apps.get_model("annotate", "Question").objects
    for first in questions.filter(position=0):
        settled = apps.get_model("annotate", "Adjudication").objects
        settled.filter(task__study=first.study_id).update(question=first)
    schema_editor.connection.check_constraints()  # or the table could not be altered below


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0004_one_store"),
    ]

    operations = [
        migrations.AddField(
            model_name="adjudication",
            name="is_current",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="adjudication",
            name="question",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.question",
            ),
        ),
        migrations.AddField(
            model_name="adjudication",
            name="revision",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="assignment",
            name="draft",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text="What they entered and have not yet given as an answer.",
            ),
        ),
        migrations.AddField(
            model_name="judge",
            name="is_model",
            field=models.BooleanField(default=False, help_text="Never counted among people."),
        ),
        migrations.AddField(
            model_name="judge",
            name="unblinded_at",
            field=models.DateTimeField(
                blank=True,
                help_text="When they could first have seen scores in another way.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="judgment",
            name="via",
            field=models.CharField(
                blank=True,
                choices=[("page", "Page"), ("api", "Api")],
                help_text="Empty if unknown.",
                max_length=4,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="completion_url",
            field=models.CharField(
                blank=True,
                max_length=500,
                validators=[django.core.validators.URLValidator(["https", "http"])],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="ended_code",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="study",
            name="ended_url",
            field=models.CharField(
                blank=True,
                max_length=500,
                validators=[django.core.validators.URLValidator(["https", "http"])],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="full_code",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="study",
            name="full_url",
            field=models.CharField(
                blank=True,
                max_length=500,
                validators=[django.core.validators.URLValidator(["https", "http"])],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="max_judges",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="Who may join by the shared link.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1)],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="stopped_code",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="study",
            name="stopped_url",
            field=models.CharField(
                blank=True,
                max_length=500,
                validators=[django.core.validators.URLValidator(["https", "http"])],
            ),
        ),
        migrations.AlterField(
            model_name="adjudication",
            name="answer",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="adjudication",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="adjudications",
                to="annotate.task",
            ),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="order",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), help_text="The options, as shown.", size=None
            ),
        ),
        migrations.AddConstraint(
            model_name="adjudication",
            constraint=models.UniqueConstraint(
                fields=("task", "question", "revision"), name="adjudication_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="adjudication",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("task", "question"),
                name="one_ruling",
            ),
        ),
        migrations.RunPython(name_questions, migrations.RunPython.noop),
        migrations.AlterField(
            "adjudication",
            "question",
            models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="annotate.question"),
        ),
    ]
