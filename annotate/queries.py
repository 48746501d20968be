from django.db.models import QuerySet

from annotate.models import Assignment, Judge, Judgment, Role, Study
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import NotFound, quoted


def studies() -> QuerySet[Study]:
    """Every study but the copies that previews use."""
    return Study.objects.filter(preview_of=None).select_related("dataset", "network")


def get_study(slug: str) -> Study:
    if study := studies().filter(slug=slug).first():
        return study
    names = ", ".join(studies().values_list("slug", flat=True)[:20]) or "none"
    raise NotFound(f"There is no study called {quoted(slug)}. The studies are: {names}.")


def get_judge(study: Study, number: int) -> Judge:
    if judge := study.judges.filter(number=number).first():
        return judge
    raise NotFound(f"The study has no judge number {number}.")


def judge_with_token(token: str) -> Judge | None:
    return next(iter(Judge.objects.select_related("study").filter(token_hash=hashed(token))), None)


def get_assignment(judge: Judge, **lookup: int) -> Assignment:
    """One of the judge's own assignments, by `pk` or by `number`."""
    try:
        return judge.assignments.select_related("task__item").get(**lookup)
    except Assignment.DoesNotExist:
        raise NotFound("You have no such assignment. Ask for your next item.") from None


def current_judgment(assignment: Assignment) -> Judgment | None:
    if assignment.status != Assignment.Status.ANSWERED:
        return None
    return Judgment.objects.get(task=assignment.task_id, judge=assignment.judge_id, is_current=True)


def current_judgments(study: Study) -> QuerySet[Judgment]:
    """Each judge's present answer to each item, without training and checks.

    Surplus answers and excluded judges are in it: filter on `surplus` and `judge__excluded`.
    """
    return Judgment.objects.filter(task__study=study, task__role=Role.ITEM, is_current=True)
