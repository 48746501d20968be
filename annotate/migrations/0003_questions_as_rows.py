from datetime import timedelta
from itertools import chain
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

from annotate.builtin_questions import of_first_release


def run_checks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An upgrade is one transaction, and no table can be altered while it has checks pending."""
    schema_editor.connection.check_constraints()


def store_questions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    question, judgment, adjudication = (
        apps.get_model("annotate", name) for name in ("Question", "Judgment", "Adjudication")
    )
    studies: Any = apps.get_model("annotate", "Study").objects
    for pk, name, level, kind in studies.values_list("pk", "question", "level", "dataset__kind"):
        labels = chain.from_iterable(
            model.objects.filter(task__study=pk).values_list("answer", flat=True).distinct()
            for model in (judgment, adjudication)
        )
        question.objects.bulk_create(
            question(study_id=pk, position=position, **fields)
            for position, fields in enumerate(of_first_release(name, level, kind, labels))
        )
    run_checks(apps, schema_editor)


def name_questions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    studies: Any = apps.get_model("annotate", "Study").objects
    for first in apps.get_model("annotate", "Question").objects.filter(position=0):
        level = first.settings.get("scale", "nominal")
        studies.filter(pk=first.study_id).update(question=first.name, level=level)
    run_checks(apps, schema_editor)


def let_visitors_expire(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A visitor is a judge of a practice study who has a link and no name."""
    judges = apps.get_model("annotate", "Judge").objects
    visitors = judges.filter(study__is_practice=True, name="", token_hash__isnull=False)
    visitors.update(expires_at=timezone.now() + timedelta(days=7))
    run_checks(apps, schema_editor)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_ratings_keep_their_network")]
    operations = [
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(help_text="From 0.")),
                ("name", models.SlugField(db_index=False)),
                ("type", models.CharField(max_length=50)),
                ("prompt", models.TextField(blank=True)),
                ("settings", models.JSONField(blank=True, default=dict)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=models.CASCADE,
                        to="annotate.study",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "position"), name="question_position"),
                    models.UniqueConstraint(fields=("study", "name"), name="question_name"),
                ],
            },
        ),
        migrations.AddField(
            model_name="judge",
            name="expires_at",
            field=models.DateTimeField(
                blank=True, help_text="Only a visitor to a practice study has one.", null=True
            ),
        ),
        # With a default, so that going back can add the column to rows that exist.
        migrations.AlterField("study", "question", models.CharField(max_length=20, default="")),
        migrations.RunPython(store_questions, name_questions),
        migrations.RunPython(let_visitors_expire, migrations.RunPython.noop),
        migrations.RemoveField(model_name="study", name="question"),
        migrations.RemoveField(model_name="study", name="level"),
        migrations.RunPython(migrations.RunPython.noop, run_checks),
    ]
