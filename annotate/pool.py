"""The places of a study's items, and the lock under which they change. All plain SQL is here.

An item has a place for each answer that is wanted, and a person holds one with a reservation, a
lease or an answer. Each task lists its holders, and the judges who were offered it, so that finding
a place reads one short run of one index however large the study is.

These statements are SQL because they change many rows at once, or because the study's other judges
wait while they run: building a query takes the ORM longer than Postgres takes to answer it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from annotate.draws import WINDOW, Candidate, pick, shuffled
from annotate.models import Assignment, Judge, Question, Study, Task, TaskRole
from causalweb.datasets.models import Item
from causalweb.web.locks import Lock

# Rows go in by a hash, so that their ids tell a judge neither the file's order nor a task's role.
# ANALYZE keeps its lock until the transaction ends, so it must not wait for a long import's.
_INSERT_TASKS = """
    INSERT INTO annotate_task (study_id, item_id, role, position, free, holders, offered_to)
    SELECT %(study)s, item, role, position, CASE role WHEN 'item' THEN %(free)s ELSE 0 END,
        '{}', '{}'
    FROM unnest(%(items)s::bigint[], %(roles)s::text[], %(positions)s::int[])
        AS task(item, role, position)
    ORDER BY md5(item::text);
    UPDATE annotate_judge SET reserved = '{}', held_until = NULL
    WHERE study_id = %(study)s AND held_until IS NOT NULL;
    ANALYZE (SKIP_LOCKED) annotate_task
"""
_STUDY = "SELECT * FROM annotate_study WHERE id = %s"
_QUESTIONS = "SELECT * FROM annotate_question WHERE study_id = %s ORDER BY position"
_CANDIDATES = """
    SELECT id, position, holders FROM annotate_task
    WHERE study_id = %(study)s AND free > 0 AND position >= %(cursor)s
        AND NOT %(judge)s = ANY(offered_to)
    ORDER BY position LIMIT %(limit)s
"""
# The task's other holders now share one more item with the judge.
_TAKE = """
    UPDATE annotate_judge SET partners = partners || jsonb_build_object(
        %(judge)s::text, coalesce((partners ->> %(judge)s::text)::int, 0) + 1
    ) WHERE id = ANY(%(holders)s::bigint[]);
    UPDATE annotate_task
    SET free = free - 1, holders = holders || %(judge)s::bigint,
        offered_to = offered_to || %(judge)s::bigint
    WHERE id = %(task)s
    RETURNING *
"""
# A share is of distinct items. So an item with a free place for every share that is left must be in
# this one, or the last participants would find places that they cannot use.
_FREE_PLACES = """
    SELECT id, position FROM annotate_task
    WHERE study_id = %(study)s AND free > 0 AND NOT %(judge)s = ANY(offered_to)
    ORDER BY free * %(share)s::bigint >= (
        SELECT sum(free) FROM annotate_task WHERE study_id = %(study)s AND free > 0
    ) DESC, position / %(window)s, md5(%(seed)s || position)
    LIMIT %(limit)s
"""
_ANSWERED_BY_DROPOUTS = """
    SELECT id, position FROM annotate_task
    WHERE role = 'item' AND free = 0 AND NOT %(judge)s = ANY(offered_to) AND id IN (
        SELECT task_id FROM annotate_assignment JOIN annotate_judge judge ON judge.id = judge_id
        WHERE judge.study_id = %(study)s AND status = 'answered' AND share IS NOT NULL
            AND held_until IS NULL AND finished_at IS NULL AND NOT excluded AND NOT is_model
    )
    ORDER BY cardinality(offered_to), position LIMIT %(limit)s
"""
_RESERVE = """
    UPDATE annotate_task
    SET offered_to = offered_to || %(judge)s::bigint, free = greatest(free - 1, 0),
        holders = CASE WHEN free > 0 THEN holders || %(judge)s::bigint ELSE holders END
    WHERE id = ANY(%(tasks)s::bigint[]);
    UPDATE annotate_judge SET reserved = %(tasks)s::bigint[] WHERE id = %(judge)s
"""
_LEASES = """
    WITH lapsed AS (
        UPDATE annotate_assignment SET status = 'lapsed'
        WHERE study_id = %(study)s AND status = 'leased' AND judge_id <> %(judge)s
            AND served_at < %(since)s
            AND (SELECT role FROM annotate_task WHERE id = task_id) = 'item'
        RETURNING task_id, judge_id
    )
    SELECT (
        SELECT id FROM annotate_assignment
        WHERE study_id = %(study)s AND status = 'leased' AND judge_id = %(judge)s
    ), ARRAY(SELECT task_id FROM lapsed), ARRAY(
        SELECT id FROM annotate_judge
        WHERE study_id = %(study)s AND id <> %(judge)s AND held_until <= %(now)s
        UNION SELECT judge_id FROM lapsed
    )
"""
_RELEASE = """
    WITH held AS (
        SELECT id, reserved FROM annotate_judge
        WHERE id = ANY(%(judges)s) AND held_until IS NOT NULL
    ), emptied AS (
        UPDATE annotate_judge SET reserved = '{}', held_until = NULL
        WHERE id IN (SELECT id FROM held)
    ), lapsed AS (
        UPDATE annotate_assignment SET status = 'lapsed'
        WHERE %(has_places)s AND study_id = %(study)s AND status = 'leased'
            AND judge_id IN (SELECT id FROM held)
            AND (SELECT role FROM annotate_task WHERE id = task_id) = 'item'
        RETURNING task_id
    )
    SELECT unnest(reserved) FROM held UNION SELECT task_id FROM lapsed
"""
_IS_PENDING = """
    SELECT EXISTS (
        SELECT FROM annotate_task task JOIN (
            SELECT judge_id, task_id FROM annotate_assignment
            WHERE study_id = %(study)s AND status = 'leased'
            UNION ALL SELECT id, unnest(reserved) FROM annotate_judge
            WHERE study_id = %(study)s AND held_until IS NOT NULL
        ) held ON task.id = task_id
        WHERE judge_id = ANY(holders) AND NOT %(judge)s = ANY(offered_to)
    )
"""
# Whoever holds a place keeps it. The rest go to the answers that were served first.
_RECOUNT = """
    UPDATE annotate_task task SET (holders, free, offered_to) = (
        WITH claim AS (
            SELECT judge.id, status, served_at, NOT (excluded OR is_model) AS counts,
                task.id = ANY(reserved) AS is_reserved
            FROM annotate_judge judge LEFT JOIN annotate_assignment
                ON judge_id = judge.id AND task_id = task.id
            WHERE judge.id = ANY(task.offered_to || ARRAY(
                SELECT judge_id FROM annotate_assignment WHERE task_id = task.id
            ))
        ), holder AS (
            SELECT id FROM claim WHERE counts AND (is_reserved OR status IN ('leased', 'answered'))
            ORDER BY id = ANY(task.holders) DESC, status = 'answered' DESC NULLS LAST, served_at
            LIMIT %(wanted)s
        )
        SELECT ARRAY(SELECT id FROM holder), %(wanted)s - (SELECT count(*) FROM holder),
            ARRAY(SELECT id FROM claim WHERE is_reserved OR status <> 'lapsed')
    )
    WHERE id = ANY(%(tasks)s) AND role = 'item'
"""
_MARK_SURPLUS = """
    UPDATE annotate_judgment SET surplus = NOT surplus
    FROM annotate_task task, annotate_judge judge
    WHERE task.id = task_id AND task.id = ANY(%(tasks)s) AND role = 'item' AND is_current
        AND judge.id = judge_id AND NOT judge.excluded
        AND surplus = (judge.is_model OR judge_id = ANY(holders))
"""
_REWIND = """
    UPDATE annotate_judge SET cursor = reopened.position FROM (
        SELECT judge.id, min(position) AS position FROM annotate_judge judge, annotate_task task
        WHERE judge.study_id = %(study)s AND task.id = ANY(%(tasks)s) AND free > 0
            AND position < cursor AND NOT judge.id = ANY(offered_to)
        GROUP BY judge.id
    ) reopened
    WHERE annotate_judge.id = reopened.id
"""


def lock(study_id: int) -> None:
    """Wait until nobody else is changing the study, and keep it so until the transaction ends."""
    _execute("SELECT pg_advisory_xact_lock(%(kind)s, %(id)s)", kind=Lock.STUDY.value, id=study_id)


def locked_judge(judge: Judge) -> Judge | None:
    """Take the study's lock, and read the judge, the study and its questions as they stand."""
    lock(judge.study_id)
    if fresh := _judge("SELECT * FROM annotate_judge WHERE id = %s", judge.pk):
        fresh.study.questions = list(Question.objects.raw(_QUESTIONS, [fresh.study_id]))
    return fresh


def judge_by_hash(token_hash: str) -> Judge | None:
    return _judge(
        "SELECT * FROM annotate_judge WHERE %s IN (token_hash, second_token_hash)", token_hash
    )


@contextmanager
def snapshot() -> Iterator[None]:
    """Read everything as it stood at one moment, without the lock: judges go on meanwhile."""
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost:
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def insert_tasks(study: Study, items: Mapping[TaskRole, Sequence[int]]) -> None:
    """A task with all its places free for each item id, in order. Nobody's share is held."""
    _execute(
        _INSERT_TASKS,
        study=study.pk,
        free=study.per_item or 0,
        items=[pk for pks in items.values() for pk in pks],
        roles=[role.value for role, pks in items.items() for _ in pks],
        positions=[position for pks in items.values() for position in range(len(pks))],
    )


def take_place(judge: Judge) -> Task | None:
    """The task in which the judge now holds a place. The caller saves the judge."""
    study = judge.study
    if judge.reserved:
        return Task.objects.select_related("item").get(pk=judge.reserved.pop(0))
    if not (candidates := _candidates(judge, WINDOW if study.shuffle_items else 1)):
        judge.cursor = study.size
        return None
    partners = Counter({int(other): times for other, times in judge.partners.items()})
    chosen = pick(candidates, partners, study.seed, judge.number, judge.served)
    judge.cursor, judge.partners = candidates[0].position, partners + Counter(chosen.holders)
    values = {"judge": judge.pk, "task": chosen.task_id, "holders": chosen.holders}
    [task] = Task.objects.raw(_TAKE, values)
    [task.item] = Item.objects.raw("SELECT * FROM datasets_item WHERE id = %s", [task.item_id])
    return task


def has_place(judge: Judge) -> bool:
    """Whether an item that the judge has not had has a free place."""
    return bool(_candidates(judge, 1))


def is_pending(judge: Judge) -> bool:
    """Whether someone holds, and has not answered, an item that could go to this judge."""
    return _execute(_IS_PENDING, study=judge.study_id, judge=judge.pk)[0][0]


def reserve(judge: Judge, wanted: int) -> None:
    """Set up to this many items aside for a judge who has none set aside.

    A dropout's replacement fills a capped share with items that the dropout answered. Those answers
    are surplus, and count if the dropout is excluded.
    """
    study = judge.study
    ids = {"study": study.pk, "judge": judge.pk}
    window = max(WINDOW, 3 * study.share) if study.shuffle_items else 1
    order = {"share": study.share, "window": window, "seed": f"{study.seed} {judge.number} "}
    rows = _execute(_FREE_PLACES, **ids, **order, limit=wanted)
    if study.cap and 0 < len(rows) < wanted:
        rows += _execute(_ANSWERED_BY_DROPOUTS, **ids, limit=wanted - len(rows))
    tasks = {position: pk for pk, position in rows}
    positions = shuffled(tasks, study.seed, judge.number) if study.shuffle_items else sorted(tasks)
    judge.reserved = [tasks[position] for position in positions]
    _execute(_RESERVE, judge=judge.pk, tasks=judge.reserved)


def release(judge: Judge) -> None:
    """Take back whatever is held for a participant, the item in hand included."""
    if freed := _release(judge.study, [judge.pk]):
        settle(judge.study, freed)
        judge.refresh_from_db(fields=["cursor"])
    judge.reserved, judge.held_until = [], None


def review_leases(judge: Judge) -> int | None:
    """The id of the judge's own lease. What other judges have let run out is taken back."""
    held, has_freed = _reclaim(judge.study, judge.pk)
    if has_freed:
        judge.refresh_from_db(fields=["cursor"])
    return held


def reclaim(study: Study) -> None:
    """Take back every lease and share that has run out."""
    _reclaim(study, 0)


def find_assignment(judge: Judge, column: str, value: int) -> Assignment | None:
    """The judge's assignment with this `id`, `number` or `task_id`, and its task."""
    sql = f"SELECT * FROM annotate_assignment WHERE judge_id = %s AND {column} = %s"
    for found in Assignment.objects.raw(sql, [judge.pk, value]):
        [found.task] = Task.objects.raw(
            "SELECT * FROM annotate_task WHERE id = %s", [found.task_id]
        )
        found.judge = judge
        return found
    return None


def settle(study: Study, task_ids: Iterable[int]) -> None:
    """Work out afresh who holds the tasks' places, and which of their answers are surplus.

    This follows anything but the usual lease and answer: a skip, a lapse, a late answer, an
    exclusion. It may move judges' cursors back.
    """
    if study.per_item is not None:
        sql = ";".join([_RECOUNT, _MARK_SURPLUS, _REWIND])
        _execute(sql, study=study.pk, wanted=study.per_item, tasks=list(task_ids))


def _candidates(judge: Judge, limit: int) -> list[Candidate]:
    values = {"study": judge.study_id, "judge": judge.pk, "cursor": judge.cursor}
    return [Candidate(*row) for row in _execute(_CANDIDATES, **values, limit=limit)]


def _reclaim(study: Study, spared: int) -> tuple[int | None, bool]:
    """The lease of the judge who is spared, and whether any place was taken back."""
    now = timezone.now()
    since = study.per_item and now - timedelta(minutes=study.lease_minutes)
    [(held, freed, away)] = _execute(_LEASES, study=study.pk, judge=spared, since=since, now=now)
    if away:
        freed += _release(study, away)
    if freed:
        settle(study, freed)
    return held, bool(freed)


def _release(study: Study, judge_ids: list[int]) -> list[int]:
    """The tasks that were held for these judges, which the caller settles."""
    has_places = study.per_item is not None
    rows = _execute(_RELEASE, study=study.pk, judges=judge_ids, has_places=has_places)
    return [task for (task,) in rows]


def _judge(sql: str, value: object) -> Judge | None:
    """The judge that the query finds, with their study. Every answer reads both twice."""
    for judge in Judge.objects.raw(sql, [value]):
        for study in Study.objects.raw(_STUDY, [judge.study_id]):
            judge.study = study
            return judge
    return None


def _execute(sql: str, **values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []
