"""Three words have two synonyms each, and a process took either for a lineage. Fills them again."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.lists import is_listed


def fill(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    concepts, claims = (apps.get_model("networks", name).objects for name in ("Concept", "Claim"))
    for concept in concepts.filter(name__regex="hurting|scratching|walloping"):
        found = {"lineage": lineage_of(concept.name), "is_listed": is_listed(concept.name)}
        for end in ("cause", "effect"):
            own = claims.filter(network=concept.network_id, **{end: concept.number})
            own.update(**{f"{end}_{column}": value for column, value in found.items()})


class Migration(migrations.Migration):
    dependencies = [("networks", "0004_corrections")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
