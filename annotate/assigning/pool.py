"""The places of a study's items. An item has one for each answer that is wanted.

A judge holds a place with a lease or with an answer. Each task lists its holders, and the judges
who were offered it, so that finding a place reads one short run of one index however large the
study is. All of this happens under the study's lock.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from annotate import rows
from annotate.assigning.choice import WINDOW, Candidate, pick
from annotate.models import Judge, Study, Task
from annotate.statements import Statement, run
from causalweb.web.locks import Lock

_LOCK = "SELECT pg_advisory_xact_lock(%(kind)s, %(study)s)"
_CANDIDATES = """
    SELECT id, position, holders FROM annotate_task
    WHERE study_id = %(study)s AND free > 0 AND position >= %(cursor)s
        AND NOT %(judge)s = ANY(offered_to)
    ORDER BY position LIMIT %(limit)s
"""
_MEET = """
    UPDATE annotate_judge SET partners = partners || jsonb_build_object(
        %(judge)s::text, coalesce((partners ->> %(judge)s::text)::int, 0) + 1
    ) WHERE id = ANY(%(holders)s)
"""
_TAKE = """
    UPDATE annotate_task
    SET free = free - 1, holders = holders || %(judge)s::bigint,
        offered_to = offered_to || %(judge)s::bigint
    WHERE id = %(task)s
"""
_LEASES = """
    WITH lapsed AS (
        UPDATE annotate_assignment SET status = 'lapsed'
        WHERE study_id = %(study)s AND status = 'leased' AND judge_id <> %(judge)s
            AND served_at < %(since)s
            AND (SELECT role FROM annotate_task WHERE id = task_id) = 'item'
        RETURNING task_id
    )
    SELECT (
        SELECT id FROM annotate_assignment
        WHERE study_id = %(study)s AND status = 'leased' AND judge_id = %(judge)s
    ), ARRAY(SELECT task_id FROM lapsed)
"""
# Whoever holds a place keeps it. The rest go to the answers that were served first.
_RECOUNT = """
    UPDATE annotate_task task SET (holders, free) = (
        SELECT coalesce(array_agg(judge_id), '{}'), %(wanted)s - count(*) FROM (
            SELECT judge_id
            FROM annotate_assignment JOIN annotate_judge judge ON judge.id = judge_id
            WHERE task_id = task.id AND status IN ('leased', 'answered') AND NOT judge.excluded
            ORDER BY judge_id = ANY(task.holders) DESC, status = 'answered' DESC, served_at
            LIMIT %(wanted)s
        ) holder
    ), offered_to = ARRAY(
        SELECT judge_id FROM annotate_assignment WHERE task_id = task.id AND status <> 'lapsed'
    )
    WHERE id = ANY(%(tasks)s) AND role = 'item'
"""
_MARK_SURPLUS = """
    UPDATE annotate_judgment SET surplus = NOT surplus
    FROM annotate_task task, annotate_judge judge
    WHERE task.id = task_id AND task.id = ANY(%(tasks)s) AND role = 'item' AND is_current
        AND judge.id = judge_id AND NOT judge.excluded AND surplus = (judge_id = ANY(holders))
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


def locking(study_id: int) -> Statement:
    return Statement(_LOCK, {"kind": Lock.STUDY.value, "study": study_id})


def lock(study_id: int) -> None:
    """Wait until nobody else is changing the study, and keep it so until the transaction ends."""
    run(locking(study_id))


def take_place(judge: Judge) -> Task | None:
    """The task in which the judge now holds a place. The caller saves the judge."""
    study = judge.study
    ids = {"study": study.pk, "judge": judge.pk}
    limit = WINDOW if study.shuffle_items else 1
    found = run(Statement(_CANDIDATES, {**ids, "cursor": judge.cursor, "limit": limit}))
    if not (candidates := [Candidate(position, holders) for _, position, holders in found]):
        judge.cursor = study.size
        return None
    partners = Counter({int(other): times for other, times in judge.partners.items()})
    chosen = pick(candidates, partners, study.seed, judge.number, judge.served)
    judge.cursor, judge.partners = candidates[0].position, partners + Counter(chosen.holders)
    task_id = found[candidates.index(chosen)][0]
    values = {**ids, "task": task_id, "holders": chosen.holders}
    return rows.TASK.get(Statement(_MEET, values), Statement(_TAKE, values), id=task_id)


def review_leases(judge: Judge) -> int | None:
    """The id of the judge's own lease. Those that other judges have let run out are taken back."""
    study = judge.study
    since = study.per_item and timezone.now() - timedelta(minutes=study.lease_minutes)
    values = {"study": study.pk, "judge": judge.pk, "since": since}
    [(held, lapsed)] = run(Statement(_LEASES, values))
    if lapsed:
        settle(study, lapsed)
        judge.refresh_from_db(fields=["cursor"])
    return held


def settle(study: Study, task_ids: Iterable[int]) -> None:
    """Work out afresh who holds the tasks' places, and which of their answers are surplus.

    This follows anything but the usual lease and answer: a skip, a lapse, a late answer, an
    exclusion. It may move judges' cursors back.
    """
    if study.per_item is not None:
        values: dict[str, Any] = {
            "study": study.pk,
            "wanted": study.per_item,
            "tasks": list(task_ids),
        }
        with connection.cursor() as cursor:
            cursor.execute(";".join([_RECOUNT, _MARK_SURPLUS, _REWIND]), values)
