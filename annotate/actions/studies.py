"""Setting a study up, and opening, pausing and closing it."""

from collections.abc import Sequence
from copy import copy
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotate import pool, queries, rules, scores
from annotate.builtin_questions import Fields
from annotate.definitions import mark
from annotate.draws import shuffled
from annotate.findings import publishing
from annotate.link_studies import link_study
from annotate.models import (
    Assignment,
    Question,
    Reveal,
    ShownSystem,
    Study,
    StudyState,
    TaskRole,
)
from annotate.presets import PRESETS, ask, new_study
from annotate.publications import publications_of, state_mark
from causalweb.core.errors import Conflict, InputError, about, quoted
from causalweb.core.items import Kind
from causalweb.datasets.queries import find_dataset, get_dataset
from causalweb.evaluation.publishing import withdraw_people
from causalweb.networks.assessments import actions as assessments
from causalweb.runs.actions import cancel, enqueue
from causalweb.runs.holds import hold
from causalweb.runs.models import Run
from causalweb.runs.once import under_way
from causalweb.systems.actions import forget
from causalweb.systems.predictions import save

PREVIEW_ITEMS = 20

_REDRAWN_BY = rules.OF_THE_DRAW | {"per_item"}
_OF_THE_SHEET = {"questions", "optional_details", "show_sentence", "shuffle_options"}


@transaction.atomic
def create_study(study: Study) -> Study:
    """Store a study that `presets.new_study` made, with its tasks. It may queue a scoring run."""
    _find_gold(study)
    hold_sources(study)
    rules.check_study(study)
    rules.check_parts(study)
    rules.check_effects(study)
    rules.check_systems(study)
    store_study(study, _draw_items(study))
    _store_systems(study)
    score_ahead(study)
    return study


def score_ahead(study: Study) -> Run | None:
    """Queue a run for the slow systems, if they have items left to score."""
    if not (slow := scores.unscored(study)):
        return None
    title, uses = f"Score the items of {study.slug}", [shown.system for shown in slow]
    study.scoring_run = enqueue(scores.SCORING, title, {"study": study.slug}, uses=[study, *uses])
    study.save(update_fields=["scoring_run"])
    return study.scoring_run


@transaction.atomic
def resume_scoring(study: Study) -> Run | None:
    """As `score_ahead`, but a run that is under way is given in place of a second."""
    lock_settings(study)
    return under_way(scores.SCORING, {"study": study.slug}) or score_ahead(study)


def hold_sources(study: Study) -> None:
    """Keep its datasets and network from being deleted. Call it before reading any of them."""
    hold(study.dataset, study.gold_dataset, study.network)


@transaction.atomic
def store_study(study: Study, items: dict[TaskRole, list[int]]) -> Study:
    """Store a study and its questions, with these item ids in each role, in their order."""
    try:
        study.save()
    except IntegrityError as error:
        taken = f"There is already a study called {quoted(study.slug)}. Choose another name."
        raise Conflict(taken, field="slug") from error
    _store_questions(study)
    _store_tasks(study, items)
    return study


@transaction.atomic
def update_study(
    study: Study, *, questions: Sequence[Fields] | None = None, **settings: object
) -> Study:
    """Change settings or questions. What judges see is fixed once there are answers."""
    study = _lock(study)
    changed = {name for name, value in settings.items() if getattr(study, name) != value}
    redraws = bool(changed & rules.OF_THE_DRAW)
    fixed = changed - rules.ALWAYS_EDITABLE
    if "per_item" in changed and None in (study.per_item, settings["per_item"]):
        fixed, redraws = fixed | {"per_item"}, True
    for name in changed:
        setattr(study, name, settings[name])
    if questions is not None and ask(study, questions, keep_details="optional_details" in changed):
        fixed.add("questions")
    _check_may_change(study, fixed, redraws=redraws)
    if redraws and "gold_dataset" not in changed and not study.training + study.checks:
        study.gold_dataset = None  # it goes with the last item that was drawn from it
    _find_gold(study)
    hold_sources(study)
    rules.check_study(study)
    rules.check_effects(study, changed)
    study.save()
    if fixed:
        _set_up_again(study, fixed, redraws=redraws)
    if "per_item" in changed and not redraws:
        pool.settle(study, study.tasks.values_list("pk", flat=True))
    if "consent" in changed:
        study.judges.update(consented_at=None)
    return study


@transaction.atomic
def replace_questions(study: Study, questions: Sequence[Fields], *, shown: str | None) -> None:
    """`shown` is the `definitions.mark` of those that the user set out from."""
    stored = lock_settings(study)
    if shown not in (None, mark(stored.questions)) and ask(stored, questions):
        raise Conflict(
            "Someone has saved other questions since this page was loaded. Reload it: you can "
            "then save yours, or discard them to see theirs."
        )
    update_study(study, questions=questions)


@transaction.atomic
def set_state(study: Study, state: str, *, shown: str | None = None) -> None:
    """A paused study still takes answers to what it has served. A closed one does not.

    Reopening one withdraws all that is published of it, which its judges could otherwise read.
    `shown` is the `state_mark` on the user's page. A page that is out of date can only close it.
    """
    rules.check_can_be_judged(study)
    if state not in (StudyState.OPEN, StudyState.PAUSED, StudyState.CLOSED):
        raise InputError(f"A study can be open, paused or closed, but not {quoted(state)}.")
    stored = lock_settings(study)
    if state not in (stored.state, StudyState.CLOSED) and shown not in (None, state_mark(stored)):
        published = publications_of(stored)
        raise Conflict(
            f"The study has changed since this page was loaded: it is {stored.state}"
            f"{published and f', and reopening it would withdraw {published}'}. Reload the page."
        )
    if state == StudyState.OPEN:
        _check_may_open(stored)
    pool.lock(study.pk)
    if (stored.state, state) == (StudyState.PAUSED, StudyState.OPEN):
        _renew_holds(stored)
    if stored.state == StudyState.CLOSED and state != StudyState.CLOSED:
        _withdraw_everywhere(stored)
    study.state = state
    study.save(update_fields=["state"])


@transaction.atomic
def delete_study(study: Study, *, shown: int | None = None) -> None:
    """Only a study that nobody is judging can go. Its judgments go with it, and its runs end.

    `shown` is the number of judgments that the user was told would go.
    """
    if _lock(study).state in (StudyState.OPEN, StudyState.PAUSED):
        raise Conflict("Close the study before you delete it.")
    if shown is not None and queries.all_judgments(study).count() > shown:
        raise Conflict(
            "Judges have answered since this page was loaded. Reload it to see what would go."
        )
    for run in Run.objects.filter(arguments__study=study.slug, ended_at=None):
        cancel(run)
    withdraw_people(study.pk)
    _delete(study)


@transaction.atomic
def make_preview(study: Study) -> Study:
    """An open copy with a few of the items, in place of the last. Its answers count for nothing."""
    rules.check_can_be_judged(study)
    study = lock_settings(study)  # while it stays, so do its datasets and network
    for earlier in Study.objects.filter(preview_of=study):
        _delete(earlier)
    preview = copy(study)
    preview.questions = study.questions
    preview.pk, preview.slug, preview.preview_of = None, f"{study.slug}~preview", study
    preview.state, preview.is_practice, preview.shared_token_hash = StudyState.OPEN, False, ""
    tasks = study.tasks.order_by("position").values_list("item_id", flat=True)
    items = {role: list(tasks.filter(role=role)[: _preview_size(study, role)]) for role in TaskRole}
    return store_study(preview, items)


@transaction.atomic
def load_practice_studies() -> None:
    for kind in Kind:
        study = new_study(f"practice-{kind}", get_dataset(f"practice-{kind}"), per_item=None)
        study.title, study.is_practice = PRESETS[study.preset].study_title, True
        study.state, study.reveal = StudyState.OPEN, Reveal.AFTER
        create_study(study)


def lock_settings(study: Study) -> Study:
    """The study as it is stored, which staff cannot change or delete meanwhile. Judges go on."""
    if stored := Study.objects.select_for_update(no_key=True).filter(pk=study.pk).first():
        return stored
    raise Conflict(f"Someone has just deleted the study {quoted(study.slug)}.")


def _lock(study: Study) -> Study:
    """As `lock_settings`, but its judges wait too."""
    stored = lock_settings(study)
    pool.lock(study.pk)
    return stored


def _withdraw_everywhere(study: Study) -> None:
    publishing.withdraw(study)
    withdraw_people(study.pk)
    if of_links := link_study(study):
        assessments.withdraw(of_links.network, of_links.key)


def _renew_holds(study: Study) -> None:
    """Nobody could go on during the pause, so nobody loses their item or their share by it."""
    now = timezone.now()
    study.assignments.filter(status=Assignment.Status.LEASED).update(served_at=now)
    until = now + timedelta(minutes=study.lease_minutes)
    study.judges.exclude(held_until=None).update(held_until=until)


def _check_may_change(study: Study, fixed: set[str], *, redraws: bool) -> None:
    if fixed and queries.has_answers(study):
        raise rules.Fixed("The study has answers, so", sorted(fixed))
    if redraws and queries.has_notes(study):
        raise rules.Fixed(
            "Judges have skipped, flagged or commented on items, which drawing the items again "
            "would lose. So",
            sorted(fixed & _REDRAWN_BY),
        )


def _find_gold(study: Study) -> None:
    """A dataset with no labels, such as a sample, is trained and checked on the practice items."""
    if study.training + study.checks and not (study.gold_dataset or study.dataset.labelled):
        study.gold_dataset = find_dataset(f"practice-{study.dataset.kind}")


def _set_up_again(study: Study, changed: set[str], *, redraws: bool) -> None:
    """Bring a study that has no answers in line with its new settings, and keep all else."""
    rules.check_parts(study)
    if "questions" in changed:
        study.question_set.all().delete()
        _store_questions(study)
    if redraws or "reveal" in changed:  # what they have seen, they have seen
        seen = Coalesce("unblinded_at", "saw_scores_at")
        study.judges.update(unblinded_at=seen, saw_scores_at=None)
    if redraws:
        study.tasks.all().delete()
        study.judges.update(served=0, cursor=0, partners={}, share=None)
        _store_tasks(study, _draw_items(study))
    elif changed & _OF_THE_SHEET:
        _assign_again(study)
    if redraws or changed & {"reveal", "systems", "network"}:
        rules.check_systems(study)
        _store_systems(study)
        score_ahead(study)
        if study.state == StudyState.OPEN and scores.unscored(study):
            set_state(study, StudyState.PAUSED)


def _assign_again(study: Study) -> None:
    """Under new ids, so that a page which shows the old question cannot answer the new one."""
    served = list(study.assignments.select_related("judge", "task__item"))
    study.assignments.all().delete()
    for each in served:
        each.pk, each.order = None, study.order_for(each.judge, each.task)
    Assignment.objects.bulk_create(served)


def _store_questions(study: Study) -> None:
    study.questions = [copy(question) for question in study.questions]
    for question in study.questions:
        question.pk, question.study = None, study
    Question.objects.bulk_create(study.questions)


def _store_systems(study: Study) -> None:
    """Fix what the names of its systems stand for."""
    with about("systems"):
        chosen, earlier = list(scores.resolve_all(study)), study.shown_systems
    study.shownsystem_set.all().delete()
    for shown in chosen:
        hold(save(shown.system), shown.network)
        shown.pk, shown.system_id = None, shown.system.pk
    study.shown_systems = ShownSystem.objects.bulk_create(chosen)
    forget(shown.system for shown in earlier)


def _check_may_open(study: Study) -> None:
    if study.lacks_network:
        raise Conflict("The study's network is not in this installation, so it cannot be opened.")
    if waited_for := [shown.name for shown in scores.unscored(study)]:
        raise Conflict(
            f"The scores of {', '.join(waited_for)} are not ready, and a judge must not wait for "
            "them. Open the study when its run has finished."
        )


def _preview_size(study: Study, role: TaskRole) -> int:
    return {
        TaskRole.ITEM: PREVIEW_ITEMS,
        TaskRole.TRAINING: study.training,
        TaskRole.CHECK: study.checks,
    }[role]


def _delete(study: Study) -> None:
    for preview in Study.objects.filter(preview_of=study):
        _delete(preview)
    pool.lock(study.pk)
    queries.all_judgments(study).delete()
    study.assignments.all().delete()
    systems = [shown.system for shown in study.shown_systems]
    study.delete()
    forget(systems)


def _draw_items(study: Study) -> dict[TaskRole, list[int]]:
    """Items are drawn by their keys, so a seed gives the same study in any database."""
    gold: dict[str, int] = {}
    if wanted := study.training + study.checks:
        source = study.gold_dataset or study.dataset
        gold = dict(source.items.exclude(label=None).values_list("key", "pk"))
    drawn = [gold[key] for key in shuffled(gold, study.seed, "gold")[:wanted]]
    own = dict(study.dataset.items.exclude(pk__in=drawn).values_list("key", "pk"))
    keys = shuffled(own, study.seed) if study.shuffle_items else own
    return {
        TaskRole.ITEM: [own[key] for key in keys],
        TaskRole.TRAINING: drawn[: study.training],
        TaskRole.CHECK: drawn[study.training :],
    }


def _store_tasks(study: Study, items: dict[TaskRole, list[int]]) -> None:
    pool.insert_tasks(study, items)
    study.size = len(items[TaskRole.ITEM])
    study.save(update_fields=["size"])
