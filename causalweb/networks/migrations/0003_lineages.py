from itertools import islice

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.lists import is_listed

FILL_END = """
    UPDATE networks_claim SET {0}_lineage = known.lineage, {0}_is_listed = known.is_listed
    FROM known WHERE (networks_claim.network_id, {0}) = (known.network_id, known.number)
"""
COUNT_DOCUMENTS = """
    UPDATE networks_concept SET documents = named.documents
    FROM (
        SELECT network_id, concept, count(DISTINCT document_key) AS documents
        FROM networks_claim, unnest(ARRAY[cause, effect]) AS concept GROUP BY 1, 2
    ) AS named
    WHERE (networks_concept.network_id, number) = (named.network_id, named.concept)
"""


def fill(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    concepts = apps.get_model("networks", "Concept").objects
    rows = concepts.values_list("network", "number", "name").iterator()
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(
            "CREATE TEMP TABLE known (network_id bigint, number int, lineage text, is_listed bool)"
        )
        while batch := list(islice(rows, 50_000)):
            networks, numbers, names = map(list, zip(*batch, strict=True))
            cursor.execute(
                "INSERT INTO known SELECT * FROM unnest(%s, %s, %s, %s)",
                [networks, numbers, list(map(lineage_of, names)), list(map(is_listed, names))],
            )
        for statement in (FILL_END.format("cause"), FILL_END.format("effect"), COUNT_DOCUMENTS):
            cursor.execute(statement)
        cursor.execute("DROP TABLE known; ANALYZE networks_claim, networks_concept")


class Migration(migrations.Migration):
    dependencies = [("networks", "0002_claims")]

    operations = [
        migrations.RemoveIndex("claim", "claim_effect"),
        migrations.RemoveIndex("concept", "concept_head"),
        migrations.RemoveField("concept", "head"),
        migrations.AlterField("concept", "name", models.TextField(db_collation="C")),
        migrations.AddField(
            "concept",
            "documents",
            models.IntegerField(default=0, help_text="Those with a claim in exactly this form."),
        ),
        *(
            migrations.AddField("claim", f"{role}_{name}", field, preserve_default=False)
            for role in ("cause", "effect")
            for name, field in (
                ("lineage", models.TextField(db_collation="C", default="")),
                ("is_listed", models.BooleanField(default=False)),
            )
        ),
        migrations.RunPython(fill),
        migrations.AddIndex(
            "claim",
            models.Index(
                fields=["network", "cause_lineage", "effect_lineage", "relation"], name="claim_from"
            ),
        ),
        migrations.AddIndex(
            "claim",
            models.Index(
                fields=["network", "effect_lineage", "cause_lineage", "relation"], name="claim_into"
            ),
        ),
        migrations.AddIndex(
            "concept",
            models.Index(
                fields=["network", "name"], condition=models.Q(documents__gt=1), name="concept_name"
            ),
        ),
    ]
