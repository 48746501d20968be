"""Moves uploaded answers, and each result's scores, into the store of predictions."""

from typing import Any

import django.db.models.deletion
import numpy as np
from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models

from causalweb.systems.models import UPLOADED, item_digest, system_digest


def move(apps: Any, schema_editor: Any) -> None:
    system_model, prediction_model = (
        apps.get_model("systems", name) for name in ("System", "Prediction")
    )
    result_model, outcomes_model, file_model = (
        apps.get_model("evaluation", name) for name in ("Result", "Outcomes", "AnswerFile")
    )
    # A table cannot be altered while its checks are put off.
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")

    def add_system(kind: str, network: str, settings: dict[str, Any], **details: Any) -> Any:
        digest = system_digest(kind, network, settings)
        return system_model.objects.create(
            kind=kind, network_digest=network, settings=settings, digest=digest, **details
        )

    def add_predictions(system: Any, items: Any, scores: Any, **shared: Any) -> None:
        rows = (
            prediction_model(system=system, item=item_digest(*item), scores=own, **shared)
            for item, own in zip(items, scores, strict=True)
        )
        prediction_model.objects.bulk_create(rows, batch_size=5000)

    uploaded = {}
    for file in file_model.objects.order_by("pk").iterator(1):
        settings = {"file": file.digest, "name": file.name, "dataset": file.dataset_id}
        kept = {name: getattr(file, name) for name in ("name", "description", "dataset", "subset")}
        uploaded[file.pk] = system = add_system(UPLOADED, "", settings, title=file.name, **kept)
        system_model.objects.filter(pk=system.pk).update(created_at=file.created_at)
        items = [i for i in file.dataset.items.values_list("key", "content") if i[0] in file.scores]
        scores = [file.scores[key] for key, _ in items]
        add_predictions(system, items, scores, threshold=file.threshold, explanations=[])

    for result in result_model.objects.order_by("pk"):
        outcomes = outcomes_model.objects.get(result=result)
        if not (system := uploaded.get(result.answer_file_id)):
            # Which code and models gave these scores is not known, so they serve this result only.
            settings = {"seed": result.seed, "drop_shared": result.drop_shared}
            settings = {key: value for key, value in settings.items() if value}
            settings["scope"] = f"result {result.pk}"
            if result.lambda_value is not None:
                settings |= {"lambda": result.lambda_value, "alpha": result.alpha}
            if result.built_from:
                settings["training"] = result.built_from.digest
            details = {
                "name": result.system,
                "title": result.title,
                "is_control": result.is_control,
            }
            network = result.network.digest if result.network else ""
            system = add_system(result.system, network, settings, **details)
            scored = result.dataset.items.filter(position__in=outcomes.positions.tolist())
            flat = np.frombuffer(outcomes.packed_scores, dtype="<f8")
            add_predictions(
                system,
                scored.order_by("position").values_list("key", "content"),
                flat.reshape(len(outcomes.positions), -1).tolist(),
                threshold=None if result.tuned_on_id else result.threshold,
            )
        result_model.objects.filter(pk=result.pk).update(
            configured=system, seen=outcomes.seen.tolist()
        )


def _system(**options: Any) -> models.ForeignKey:
    return models.ForeignKey(
        "systems.system", django.db.models.deletion.PROTECT, related_name="results", **options
    )


_MOVED = ("system", "title", "is_control", "answer_file", "lambda_value", "alpha", "drop_shared")


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0001_initial"), ("systems", "0001_initial")]

    operations = [
        migrations.AddField("result", "configured", _system(null=True, db_index=False)),
        migrations.AddField(
            "result",
            "seen",
            ArrayField(
                models.IntegerField(), default=list, help_text="Positions of training items."
            ),
        ),
        migrations.RunPython(move),
        *(migrations.RemoveField("result", name) for name in _MOVED),
        migrations.RenameField("result", "configured", "system"),
        migrations.AlterField("result", "system", _system()),
        migrations.DeleteModel("Outcomes"),
        migrations.DeleteModel("AnswerFile"),
    ]
