from django.db.models import Q, QuerySet

from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.experiments import verb_pairs
from causalweb.experiments.models import Training, VerbCount, VerbPair


def get_count(count_id: int) -> VerbCount:
    if count := VerbCount.objects.filter(pk=count_id).first():
        return count
    raise NotFound(f"There is no count of verb pairs with the number {count_id}.")


def get_pair(count: VerbCount, position: int) -> VerbPair:
    if pair := count.pairs.filter(position=position).first():
        return pair
    raise NotFound(f"{count} has no pair with the number {position}.")


def pairs_of(
    count: VerbCount, *, min_count: int | None = None, verb: str = ""
) -> QuerySet[VerbPair]:
    """Ranked, from `min_count` causal sentences or else from the count's own floor."""
    if min_count is not None and min_count < count.least_count:
        raise InputError(
            f"{count} keeps pairs with {count.least_count} or more causal sentences. For rarer "
            "ones, count again with a lower minimum."
        )
    pairs = count.pairs.filter(causal__gte=count.min_count if min_count is None else min_count)
    return pairs.filter(Q(first=verb.lower()) | Q(second=verb.lower())) if verb else pairs


def trend_of(count: VerbCount, min_count: int | None = None) -> verb_pairs.Trend:
    return verb_pairs.trend(_core_pairs(count, min_count))


def overlap_of(
    count: VerbCount,
    against: int,
    *,
    min_count: int | None = None,
    top: int = verb_pairs.DEFAULT_TOP,
) -> verb_pairs.Overlap:
    """Both corpora are ranked from the same floor, or the lowest that the other has."""
    other, floor = get_count(against), count.min_count if min_count is None else min_count
    theirs = _core_pairs(other, max(floor, other.least_count))
    return verb_pairs.overlap(_core_pairs(count, floor), theirs, top)


def trainings() -> QuerySet[Training]:
    return Training.objects.select_related("dataset")


def get_training(name: str) -> Training:
    if trained := trainings().filter(dataset__name=name).first():
        return trained
    raise NotFound(f"No classifier has been trained under the name {quoted(name)}.")


def _core_pairs(count: VerbCount, min_count: int | None) -> list[verb_pairs.VerbPair]:
    return [pair.to_core() for pair in pairs_of(count, min_count=min_count).defer("examples")]
