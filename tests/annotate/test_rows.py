import pytest
from django.db import DataError, connection, transaction

from annotate import rows
from annotate.models import Assignment, Judge, Judgment
from annotate.statements import Statement, run


def values(*found):
    return [[getattr(row, f.attname) for f in row._meta.concrete_fields] for row in found]


def test_a_lookup_gives_what_the_orm_gives_in_one_query(open_study, django_assert_num_queries):
    _, ann, bob = open_study(1, 2)
    ann.next()
    bob.next()
    judge, served = Judge.objects.get(number=1), Assignment.objects.get(judge__number=2)
    expected = values(judge, judge.study, served, served.task, served.task.item)
    rows.JUDGE.get(id=judge.pk), rows.ASSIGNMENT.get(id=served.pk)  # which prepares them
    with django_assert_num_queries(2):
        judge, served = rows.JUDGE.get(id=judge.pk), rows.ASSIGNMENT.get(id=served.pk)
        assert values(judge, judge.study, served, served.task, served.task.item) == expected
    assert rows.JUDGE.first(id=judge.pk, number=2) is None


def test_what_is_written_is_what_the_orm_reads(open_study):
    _, ann = open_study(1, 1)
    served = rows.ASSIGNMENT.get(id=ann.next()["assignment"])
    served.comment = text = "100%s of %(id)s; it's $1 \\"
    judgment = Judgment(task=served.task, judge=ann.judge, answer=text, details={"a": text})
    judgment.blind = True
    rows.create(judgment, rows.change(served, "comment"))
    assert values(Judgment.objects.get(), Assignment.objects.get()) == values(judgment, served)


@pytest.mark.django_db(transaction=True)
def test_a_statement_outlasts_a_rollback_and_a_new_connection():
    def share(n):
        return run(Statement("SELECT 12 / %(n)s", {"n": n}))

    with pytest.raises(DataError), transaction.atomic():
        share(0)
    assert share(3) == [(4,)]
    connection.close()
    assert share(4) == [(3,)]
