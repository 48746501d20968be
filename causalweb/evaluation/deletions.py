"""What deleting results does to their leaderboards, in words for before and for after."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.template.defaultfilters import date, pluralize
from django.utils.timezone import localtime

from causalweb.core.errors import quoted
from causalweb.datasets.models import Split
from causalweb.evaluation import queries
from causalweb.evaluation.models import Result
from causalweb.evaluation.paper.reproduction import reproductions
from causalweb.runs.deletions import Deletion, deletion_of
from causalweb.runs.models import Run
from causalweb.systems.models import ChatModel, Prediction, System


@dataclass(frozen=True)
class Removal:
    """What `runs/_deletion.html` takes. The `note` is as true afterwards as before."""

    deletion: Deletion
    note: str


def of_result(result: Result) -> Removal:
    going = Result.objects.filter(pk=result.pk)
    return Removal(deletion_of(result), _note(going, _on_reproductions(going)))


def of_results(run: Run) -> Removal:
    going = run.results.all()
    return Removal(_with_results(run, "results of the run"), _note(going, _on_reproductions(going)))


def of_reproduction(run: Run) -> Removal:
    deletion = replace(_with_results(run, "reproduction"), name=f"of {_day(run)}")
    return Removal(deletion, _note(run.results.all()))


def of_answers(system: System) -> Removal:
    going = system.results.all()
    found = deletion_of(system, also=[going], unnamed=[Prediction])
    runs = [obstacle for obstacle in found.obstacles if obstacle.kind == Run._meta.verbose_name]
    is_shown = len(runs) < len(found.obstacles)  # which hides the answers, and deletes none
    note = _note(going, "A study that shows these answers goes on showing them." * is_shown)
    return Removal(replace(found, obstacles=runs), note)


def of_chat_model(added: ChatModel) -> Removal:
    going = Result.objects.filter(system__chat_model=added)
    note = _note(going, "A study that shows its answers goes on showing them.")
    return Removal(deletion_of(added, also=[going]), note)


def _with_results(run: Run, kind: str) -> Deletion:
    """The run itself stays, as the record that its items were scored."""
    takes = []
    if first := run.results.first():
        count, others = run.results.count(), deletion_of(first, also=[run.results.all()]).takes
        takes = [f"{count:,} result{pluralize(count)}", *others]
    return Deletion(kind, quoted(run), takes, obstacles=[])


def _note(going: QuerySet[Result], more: str = "") -> str:
    is_counted = going.filter(dataset__split=Split.TEST).exists()
    counted = "The count of runs on the test set stays as it is." * is_counted
    return " ".join(filter(None, [_on_successors(going), counted, more]))


def _on_successors(going: QuerySet[Result]) -> str:
    match queries.successors(going):
        case []:
            return ""
        case [one]:
            return (
                f"An earlier result comes back to the leaderboard: {one.label}, with "
                f"{one.headline}, from {_day(one.run)}."
            )
        case several:
            names = ", ".join(sorted({result.title for result in several}))
            return f"Earlier results come back to the leaderboard: {names}."


def _on_reproductions(going: QuerySet[Result]) -> str:
    is_cited = reproductions().filter(results__in=going).exists()
    return "The reproduction of the paper keeps its figures, but not their items." * is_cited


def _day(run: Run) -> str:
    return date(localtime(run.ended_at), "j M Y, H:i")
