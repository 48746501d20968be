"""Setting a study up, and opening, pausing and closing it."""

from copy import copy

from django.db import IntegrityError, connection, transaction

from annotate import queries, rules, scores
from annotate.actions import scoring
from annotate.assigning import pool
from annotate.assigning.choice import shuffled
from annotate.models import Judgment, Reveal, Role, State, Study
from annotate.presets import new_study
from causalweb.core.errors import Conflict, InputError, quoted
from causalweb.core.items import Kind
from causalweb.datasets.queries import get_dataset

PREVIEW_ITEMS = 20

# Rows go in by a hash, so that their ids tell a judge neither the file's order nor a task's role.
_INSERT_TASKS = """
    INSERT INTO annotate_task (study_id, item_id, role, position, free, holders, offered_to)
    SELECT %(study)s, item, role, position, CASE role WHEN 'item' THEN %(free)s ELSE 0 END,
        '{}', '{}'
    FROM unnest(%(items)s::bigint[], %(roles)s::text[], %(positions)s::int[])
        AS task(item, role, position)
    ORDER BY md5(item::text);
    ANALYZE annotate_task
"""


@transaction.atomic
def create_study(study: Study) -> Study:
    """Store a study that `presets.new_study` made, with its tasks. It may queue a scoring run."""
    rules.check_study(study)
    rules.check_systems(study)
    store_study(study, _draw_items(study))
    scoring.score_ahead(study)
    return study


@transaction.atomic
def store_study(study: Study, items: dict[Role, list[int]]) -> Study:
    """Store a study with these item ids in each role, in their order."""
    try:
        study.save()
    except IntegrityError as error:
        taken = f"There is already a study called {quoted(study.slug)}. Choose another name."
        raise Conflict(taken) from error
    _store_tasks(study, items)
    return study


@transaction.atomic
def update_study(study: Study, **settings: object) -> Study:
    """Change settings. What judges see is fixed once there are answers."""
    pool.lock(study.pk)
    study = Study.objects.get(pk=study.pk)
    changed = {name for name, value in settings.items() if getattr(study, name) != value}
    fixed = changed - rules.ALWAYS_EDITABLE
    if "per_item" in changed and None in (study.per_item, settings["per_item"]):
        fixed.add("per_item")
    if fixed and queries.has_answers(study):
        raise Conflict(
            f"The study has answers, so these are fixed: {', '.join(sorted(fixed))}. "
            "Make a new study to change them."
        )
    for name in changed:
        setattr(study, name, settings[name])
    rules.check_study(study)
    study.save()
    if "network" in changed:
        study.scores.all().delete()
    if fixed:
        _start_afresh(study)
    elif "per_item" in changed:
        pool.settle(study, study.tasks.values_list("pk", flat=True))
    if "consent" in changed:
        study.judges.update(consented_at=None)
    return study


@transaction.atomic
def set_state(study: Study, state: str) -> None:
    """A paused study still takes answers to what it has served. A closed one does not."""
    rules.check_has_judging(study)
    if state not in (State.OPEN, State.PAUSED, State.CLOSED):
        raise InputError(f"A study can be open, paused or closed, but not {quoted(state)}.")
    pool.lock(study.pk)
    if state == State.OPEN:
        _check_may_open(study)
    study.state = state
    study.save(update_fields=["state"])


@transaction.atomic
def delete_study(study: Study) -> None:
    """Only a study that nobody is judging can go, and its judgments go with it."""
    pool.lock(study.pk)
    if study.state in (State.OPEN, State.PAUSED):
        raise Conflict("Close the study before you delete it.")
    _delete(study)


@transaction.atomic
def make_preview(study: Study) -> Study:
    """An open copy with a few of the items, in place of the last. Its answers count for nothing."""
    rules.check_has_judging(study)
    pool.lock(study.pk)
    for earlier in Study.objects.filter(preview_of=study):
        _delete(earlier)
    preview = copy(study)
    preview.pk, preview.slug, preview.preview_of = None, f"{study.slug}~preview", study
    preview.state, preview.is_practice, preview.shared_token_hash = State.OPEN, False, ""
    tasks = study.tasks.order_by("position").values_list("item_id", flat=True)
    items = {role: list(tasks.filter(role=role)[: _preview_size(study, role)]) for role in Role}
    return store_study(preview, items)


@transaction.atomic
def load_practice_studies() -> None:
    for kind in Kind:
        study = new_study(f"practice-{kind}", get_dataset(f"practice-{kind}"), per_item=None)
        study.title, study.is_practice = study.asks.title, True
        study.state, study.reveal = State.OPEN, Reveal.AFTER
        create_study(study)


def _start_afresh(study: Study) -> None:
    rules.check_systems(study)
    study.tasks.all().delete()
    study.judges.update(served=0, cursor=0, partners={}, saw_scores_at=None, finished_at=None)
    _store_tasks(study, _draw_items(study))
    scoring.score_ahead(study)
    if study.state == State.OPEN and scores.unscored(study):
        set_state(study, State.PAUSED)


def _check_may_open(study: Study) -> None:
    if study.reveal != Reveal.NEVER and not study.network:
        raise Conflict("The study's network is not in this installation, so it cannot be opened.")
    if waited_for := scores.unscored(study):
        raise Conflict(
            f"The scores of {', '.join(waited_for)} are not ready, and a judge must not wait for "
            "them. Open the study when its run has finished."
        )


def _preview_size(study: Study, role: Role) -> int:
    return {Role.ITEM: PREVIEW_ITEMS, Role.TRAINING: study.training, Role.CHECK: study.checks}[role]


def _delete(study: Study) -> None:
    for preview in Study.objects.filter(preview_of=study):
        _delete(preview)
    Judgment.objects.filter(judge__study=study).delete()
    study.assignments.all().delete()
    study.delete()


def _draw_items(study: Study) -> dict[Role, list[int]]:
    """Items are drawn by their keys, so a seed gives the same study in any database."""
    gold: dict[str, int] = {}
    if wanted := study.training + study.checks:
        source = study.gold_dataset or study.dataset
        gold = dict(source.items.exclude(label=None).values_list("key", "pk"))
    drawn = [gold[key] for key in shuffled(gold, study.seed, "gold")[:wanted]]
    own = dict(study.dataset.items.exclude(pk__in=drawn).values_list("key", "pk"))
    keys = shuffled(own, study.seed) if study.shuffle_items else own
    return {
        Role.ITEM: [own[key] for key in keys],
        Role.TRAINING: drawn[: study.training],
        Role.CHECK: drawn[study.training :],
    }


def _store_tasks(study: Study, items: dict[Role, list[int]]) -> None:
    rows = [(pk, role.value, n) for role, pks in items.items() for n, pk in enumerate(pks)]
    columns = dict(
        zip(("items", "roles", "positions"), map(list, zip(*rows, strict=True)), strict=True)
    )
    with connection.cursor() as cursor:
        cursor.execute(_INSERT_TASKS, {"study": study.pk, "free": study.per_item or 0, **columns})
    study.size = len(items[Role.ITEM])
    study.save(update_fields=["size"])
