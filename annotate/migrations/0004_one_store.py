"""Moves the scores that judges saw into the store of predictions."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from causalweb.core.systems import default_weights, system_classes
from causalweb.systems.models import UPLOADED, item_digest, system_digest


def move(apps: Any, schema_editor: Any) -> None:
    systems, predictions = (apps.get_model("systems", name) for name in ("System", "Prediction"))
    studies, shown_systems = (apps.get_model("annotate", name) for name in ("Study", "ShownSystem"))
    for study in studies.objects.filter(preview_of=None).order_by("pk"):
        for name in dict.fromkeys(study.systems):
            seen, known = study.scores.filter(system=name), system_classes().get(name)
            title = seen.values_list("title", flat=True).first() or (known.title if known else name)
            uploads = systems.objects.filter(kind=UPLOADED, name=name)
            found = [
                system
                for dataset in dict.fromkeys([study.dataset_id, study.gold_dataset_id])
                for system in uploads.filter(dataset=dataset, dataset__isnull=False)
            ]
            if not found:
                # Which code and models gave these scores is not known, so they serve one study.
                weights = default_weights(study.dataset.kind)
                settings = {"scope": f"study {study.pk}", "lambda": weights.lambda_}
                settings["alpha"] = weights.alpha
                network = study.network.digest if study.network else "unknown"
                system = systems.objects.create(
                    kind=name,
                    settings=settings,
                    network_digest=network,
                    digest=system_digest(name, network, settings),
                    name=name,
                    title=title,
                )
                rows = seen.values_list("item__key", "item__content", "prediction").iterator()
                predictions.objects.bulk_create(
                    (
                        predictions(system=system, item=item_digest(key, content), **prediction)
                        for key, content, prediction in rows
                    ),
                    batch_size=2000,
                    ignore_conflicts=True,  # a check that is also among the study's own items
                )
                found = [system]
            for system in found:
                shown_systems.objects.create(study=study, name=name, title=title, system=system)
    schema_editor.connection.check_constraints()  # or no table could be altered after this


class Migration(migrations.Migration):
    dependencies = [("annotate", "0003_questions_as_rows"), ("evaluation", "0002_one_store")]

    operations = [
        migrations.CreateModel(
            name="ShownSystem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="As the study's `systems` has it.", max_length=100),
                ),
                ("title", models.TextField()),
                ("threshold", models.FloatField(help_text="If one was tuned.", null=True)),
                (
                    "network",
                    models.ForeignKey(
                        help_text="If it is a result's, which must then stay.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="networks.network",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="annotate.study"
                    ),
                ),
                (
                    "system",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="systems.system",
                    ),
                ),
            ],
            options={"ordering": ["pk"], "verbose_name": "study"},
        ),
        migrations.RunPython(move),
        migrations.DeleteModel("Score"),
    ]
