"""What is held for a participant, and what a model leaves to people."""

import random
from collections import Counter
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from annotate import queries
from annotate.actions import judges, judging, studies
from annotate.models import Judge, Judgment
from tests.annotate.judges import Script


def answer(script, count):
    for _ in range(count):
        script.answer(script.next())


def assert_places_add_up(study):
    people = {judge.pk: judge for judge in study.people.filter(excluded=False)}
    served = list(study.assignments.filter(judge__in=people).values_list("task", "judge", "status"))
    counted = set(Judgment.objects.filter(queries.COUNTS).values_list("task", "judge"))
    for task in study.tasks.filter(role="item"):
        statuses = {judge: status for pk, judge, status in served if pk == task.pk}
        claims = {judge for judge, status in statuses.items() if status in ("leased", "answered")}
        claims |= {pk for pk, judge in people.items() if task.pk in judge.reserved}
        assert set(task.holders) <= claims
        assert len(set(task.holders)) == min(len(claims), study.per_item)
        assert task.free == study.per_item - len(task.holders)
        answered = {judge for judge in task.holders if statuses.get(judge) == "answered"}
        assert {judge for pk, judge in counted if pk == task.pk} == answered


@pytest.mark.parametrize(
    ("size", "per_item", "cap", "shuffle"), [(6, 2, 4, False), (6, 2, 4, True), (5, 3, 3, False)]
)
def test_everybody_admitted_gets_a_whole_share_however_late_they_start(
    crowd_of, size, per_item, cap, shuffle
):
    crowd = crowd_of(size, per_item=per_item, cap=cap, shuffle_items=shuffle)
    *admitted, refused = (crowd.join(n) for n in range(size * per_item // cap + 1))
    assert refused is None
    [invited] = map(Script, judges.add_judges(crowd.study, ["Invited"]))
    assert invited.next() is None
    for script in reversed(admitted):
        assert len(script.answer_all()) == cap
        assert script.standing() == ("finished", "C0DE")
    assert queries.totals(crowd.study).complete == size
    assert invited.standing() == ("full", "FU11")


def test_shares_overlap_with_many_others(crowd_of):
    crowd = crowd_of(40, per_item=3, cap=12)
    assert all(crowd.join(n) for n in range(10))
    holders = crowd.study.tasks.values_list("holders", flat=True)
    pairs = Counter(pair for each in holders for pair in combinations(sorted(each), 2))
    assert {len(judge.reserved) for judge in Judge.objects.all()} == {12}
    assert len(pairs) >= 35  # of 45; dealing them in turn would give about 15


def test_without_a_cap_an_even_part_or_else_one_item_is_held(crowd_of):
    for slug, limit, share in [("limited", 4, 6), ("unlimited", None, 1)]:
        ann = crowd_of(8, slug=slug, max_judges=limit).join("ann")
        assert len(ann.judge.reserved) == share
        assert len(ann.answer_all()) == 8


def test_a_dropouts_replacement_gets_a_whole_share_and_the_dropout_no_completion_code(crowd_of):
    crowd = crowd_of(8, per_item=1, cap=4)
    dropout, steady = crowd.join("dropout"), crowd.join("steady")
    answer(dropout, 1)
    dropout.next()
    crowd.wait(4)
    answer(steady, 1)
    crowd.wait(10)
    assert crowd.join("early") is None
    crowd.wait(2)
    replacement = crowd.join("replacement")
    assert crowd.join("late") is None
    assert (dropout.next(), dropout.standing("outcome", "may_come_free")) == (None, ("", True))
    assert [len(script.answer_all()) for script in (replacement, steady)] == [4, 3]
    assert replacement.standing() == ("finished", "C0DE")
    assert dropout.standing() == ("ended", "3NDED")
    assert Judgment.objects.filter(surplus=True).get().judge == replacement.judge
    judges.exclude(dropout.judge, "Returned the submission")
    assert queries.totals(crowd.study).complete == 8


def test_a_participant_who_was_away_and_not_replaced_has_their_share_again(crowd_of):
    crowd = crowd_of(8, per_item=1, cap=4)
    away = crowd.join("away")
    answer(away, 1)
    held = away.next()
    crowd.wait(16)
    assert len(crowd.join("other").answer_all()) == 4
    away.next()
    assert crowd.join("third") is None
    away.answer(held)
    away.answer_all()
    assert away.standing() == ("finished", "C0DE")
    assert_places_add_up(crowd.study)


def test_a_training_answer_holds_a_share_that_ran_out_over_the_instructions(crowd_of):
    crowd = crowd_of(10, per_item=1, cap=4, training=2)
    slow = crowd.join("slow")
    training = slow.next()
    crowd.wait(6)
    assert crowd.join("second")
    slow.answer(training)
    assert crowd.join("third") is None
    assert len(slow.answer_all()) == 5


def test_others_are_told_that_a_dropouts_item_may_come_free(crowd_of):
    crowd = crowd_of(3, per_item=2)
    dropout, patient, hurried = map(crowd.join, ["dropout", "patient", "hurried"])
    dropout.next()
    answer(patient, 1), answer(hurried, 1)
    patient.answer_all(), hurried.answer_all()
    waiting = next(each for each in (patient, hurried) if each.standing("may_come_free")[0])
    page = waiting.page().text
    assert "An item may come free" in page
    assert "finished" not in page
    assert "C0DE" not in page
    crowd.wait(16)
    assert (len(waiting.answer_all()), waiting.standing()) == (1, ("finished", "C0DE"))


def test_whoever_has_done_enough_need_not_wait(crowd_of):
    crowd = crowd_of(2, per_item=1)
    dropout, ann = crowd.join("dropout"), crowd.join("ann")
    assert ann.post("finish").status_code == 409
    ann.answer_all()
    assert ann.post("finish").json()["completion_code"] == "C0DE"
    assert len(dropout.answer_all()) == 1


def test_a_model_takes_no_place_and_is_not_counted(open_study, staff_client):
    study, ann = open_study(3, 1, per_item=1)
    sent = {"names": ["GPT"], "is_model": True}
    [added] = staff_client.post("/api/v1/studies/pilot/judges/", sent).json()["judges"]
    model = Script(judges.JudgeInvitation(Judge.objects.get(name="GPT"), added["token"]))
    answer(model, 1)
    assert [len(script.answer_all()) for script in (ann, model)] == [3, 2]
    assert not Judgment.objects.filter(surplus=True).exists()
    assert queries.totals(study).answers == 3
    assert queries.with_counts(queries.studies()).get().judge_count == 1
    progress = staff_client.get("/studies/pilot/").text
    assert "<dt>Judges</dt><dd>1<" in progress
    assert ">Model<" in progress
    expert = staff_client.post("/api/v1/studies/pilot/judges/2/expert/", {"is_expert": True})
    assert expert.status_code == 409


def test_marking_a_model_frees_its_places_and_its_slot(crowd_of, staff_client):
    crowd = crowd_of(3, per_item=1, max_judges=1)
    model = crowd.join("model")
    answer(model, 1)
    staff_client.post("/studies/pilot/judges/1/", {"do": "model"})
    assert [len(script.answer_all()) for script in (crowd.join("ann"), model)] == [3, 2]
    reply = staff_client.post("/api/v1/studies/pilot/judges/1/model/", {"is_model": False})
    assert (reply.json()["is_model"], reply.json()["is_blind"]) == (False, True)
    assert model.judge.judgments.filter(surplus=True).count() == 3


@pytest.mark.parametrize(("seed", "settings"), [(0, {"cap": 4, "checks": 1}), (1, {})])
def test_places_add_up_whatever_happens(crowd_of, seed, settings):
    crowd, rng = crowd_of(6, per_item=2, **settings), random.Random(seed)
    people, seen = [crowd.join("first").judge], []
    for step in range(60):
        judge, does = Judge.objects.get(pk=rng.choice(people).pk), rng.random()
        if does < 0.15:
            people += [script.judge for script in [crowd.join(step)] if script]
        elif does < 0.25:
            crowd.wait(rng.choice([6, 16]))
        elif does < 0.3:
            judges.restore(judge) if judge.excluded else judges.exclude(judge, "Why not")
        elif does < 0.35:
            judges.mark_model(judge, is_model=not judge.is_model)
        elif does < 0.45 and seen:
            late = rng.choice(seen)
            if Judge.objects.get(pk=late.judge_id).stage == "judging":
                judging.submit(late.judge, late.pk, "1")
        elif served := judging.next_assignment(judge):
            if does < 0.55:
                judging.skip(judge, served.pk)
            else:
                following = judging.submit(judge, served.pk, "1", with_next=True).following
                seen = [following] if following else []
        assert_places_add_up(crowd.study)


def test_a_long_pause_costs_nobody_their_share(crowd_of):
    crowd = crowd_of(2, per_item=1, cap=2)
    first = crowd.join(0)
    answer(first, 1)
    first.next()
    studies.set_state(crowd.study, "paused")
    long_ago = timezone.now() - timedelta(days=1)
    crowd.study.judges.update(held_until=long_ago)
    crowd.study.assignments.update(served_at=long_ago)
    studies.set_state(crowd.study, "open")
    assert crowd.join(1) is None
    answer(first, 1)
    assert first.standing() == ("finished", "C0DE")
