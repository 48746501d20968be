from annotate import lookups
from annotate.models import Assignment, Judge


def values(*rows):
    return [[getattr(row, f.attname) for f in row._meta.concrete_fields] for row in rows]


def test_a_lookup_gives_what_the_orm_gives_in_one_query(open_study, django_assert_num_queries):
    _, ann, bob = open_study(1, 2)
    ann.next()
    bob.next()
    judge, served = Judge.objects.get(number=1), Assignment.objects.get(judge__number=2)
    expected = values(judge, judge.study, served, served.task, served.task.item)
    with django_assert_num_queries(2):
        judge, served = lookups.JUDGE.get(id=judge.pk), lookups.ASSIGNMENT.get(id=served.pk)
        assert values(judge, judge.study, served, served.task, served.task.item) == expected
    assert lookups.JUDGE.first(id=judge.pk, number=2) is None
