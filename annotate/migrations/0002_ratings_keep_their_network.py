from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_starter(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Ratings from elsewhere were set against whichever network was called `starter`."""
    starter = apps.get_model("networks", "Network").objects.filter(name="starter").first()
    studies = apps.get_model("annotate", "Study").objects
    studies.filter(question="ratings", network=None).update(network=starter)
    # An upgrade is one transaction, and no table can be altered while it has checks pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("annotate", "0001_initial")]
    operations = [migrations.RunPython(keep_starter, migrations.RunPython.noop)]
