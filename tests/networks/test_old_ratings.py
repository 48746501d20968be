from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.databases import scratch_database


def models_after(prefix):
    executor = MigrationExecutor(connection)
    target = executor.loader.get_migration_by_prefix("annotate", prefix)
    return executor.migrate([("annotate", target.name)]).apps.get_model


def test_ratings_from_before_they_had_a_network_are_given_the_old_starter(
    django_db_setup, django_db_blocker
):
    with django_db_blocker.unblock(), scratch_database():
        model = models_after("0001")
        empty = {"terms": 0, "edges": 0, "evidences": 0, "statement_share": 0}
        old = model("networks.Network").objects.create(
            name="starter", recipe={}, groups=[], **empty
        )
        dataset = model("datasets.Dataset").objects.create(name="items", size=0, labelled=0)
        model("annotate.Study").objects.create(slug="rated", question="ratings", dataset=dataset)

        assert models_after("0002")("annotate.Study").objects.get().network_id == old.pk
