"""Datasets that are worth a judge's time: chosen items, disagreements, and samples of a network."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import MD5, Concat, Length
from django.db.models.lookups import LessThanOrEqual
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.claims import ClaimStance
from causalweb.core.errors import Conflict, InputError, about, quoted
from causalweb.core.evaluation import evaluate
from causalweb.core.evaluation.samples import Strata, picks, sample_directions, sample_edges
from causalweb.core.items import PairItem
from causalweb.core.items.kinds import MAX_TEXT_LENGTH
from causalweb.core.progress import Progress
from causalweb.core.systems.registry import DEFAULT_SYSTEM
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset, Item
from causalweb.datasets.queries import core_items, find_dataset, get_dataset, select_items
from causalweb.evaluation.plans import no_such_subset
from causalweb.networks.claims import StoredClaims, claims_of, numbered
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Claim, Document, Network
from causalweb.networks.origins import provenance
from causalweb.networks.queries import check_word_pairs, get_network
from causalweb.runs.kinds import LastStep, RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once
from causalweb.systems.predictions import load, predictions
from causalweb.systems.queries import any_slow, chosen_by_name, offered, refusal, system_for
from causalweb.web.names import check_name


def dataset_from(source: Dataset, items: QuerySet[Item], *, name: str, which: str) -> Dataset:
    """Some of a dataset's items as one of their own. They keep their predictions."""
    return create_dataset(
        name,
        core_items(items),
        description=f"The items of {source} {which}.",
        source=f"{source} ({source.digest[:12]})",
        licence=source.licence,
        credit=source.credit,
        split=source.split,
        model_labelled=source.model_labelled,
    )


def start_disagreements(
    *, dataset: Dataset, network: Network, systems: Sequence[str], name: str, user: User
) -> Run:
    """Gather the items that these systems answer differently. They need no gold label."""
    with about("systems"):
        _check_systems(dataset, systems)
    _check_word_pairs(network)
    arguments = {"dataset": dataset.name, "network": network.name, "systems": systems, "name": name}
    kind = DISAGREEMENTS_SLOW if any_slow(systems) else DISAGREEMENTS
    uses = [dataset, network, *chosen_by_name([dataset], systems)]
    return _start(kind, f"Find disagreements in {dataset}", arguments, uses=uses, user=user)


def start_edge_sample(*, network: Network, name: str, user: User, **options: Any) -> Run:
    """The options are those of `sample_edges`."""
    _check_word_pairs(network)
    arguments = {"network": network.name, "name": name, **options}
    return _start(EDGE_SAMPLE, f"Sample edges of {network}", arguments, uses=[network], user=user)


def start_claim_sample(*, network: Network, name: str, user: User, **options: Any) -> Run:
    """The options are those of `_draw_claims`."""
    if not network.claim_sentences:
        raise InputError(
            f"The network {network} keeps no claim with its sentence, so there is nothing to "
            "check. Harvest a corpus, and sample the network that it gives.",
            field="network",
        )
    arguments = {"network": network.name, "name": name, **options}
    title = f"Sample claims of {network}"
    return _start(CLAIM_SAMPLE, title, arguments, uses=[network], user=user)


def direction_sample(
    *, dataset: Dataset, network: Network, name: str, subset: str, **options: int
) -> Dataset:
    """The items of the paper's Table 6, as `sample_directions` draws them with the options."""
    if dataset.kind != "direction":
        raise InputError(
            f"{dataset} has {dataset.kind} items. Choose direction items.", field="dataset"
        )
    if not (items := list(core_items(select_items(dataset, tag=subset)))):
        raise no_such_subset(dataset, subset)
    _check_word_pairs(network)
    scored = evaluate(load(system_for(DEFAULT_SYSTEM, dataset, network)), items)
    with about("size"):
        sample_directions(scored, **options | {"controls": 0})
    with about("controls"):
        drawn = sample_directions(scored, **options)
    return create_dataset(
        name,
        drawn,
        description=(
            "{size:,} pairs of {dataset} whose direction the network {network} gets right, "
            "{size:,} that it gets wrong and {controls:,} reversed, drawn with seed {seed}."
        ).format(dataset=dataset, network=network, **options),
        source=f"{dataset} ({dataset.digest[:12]}) and {network} ({network.digest[:12]})",
        licence=dataset.licence,
        credit=dataset.credit,
    )


def _start(kind: RunKind, title: str, arguments: dict[str, Any], **details: Any) -> Run:
    """A run that has made this very dataset already is given in place of a new one."""
    return enqueue_once(kind, title, arguments, stands=_made_by, **details)


def _made_by(run: Run) -> Dataset | None:
    """None if it has been deleted, even if another has its name."""
    found = find_dataset(run.arguments["name"])
    return found if found and run.ended_at and found.created_at <= run.ended_at else None


def _check_free(run: Run) -> None:
    check_name(name := run.arguments["name"])
    if find_dataset(name):
        raise Conflict(
            f"There is already a dataset called {quoted(name)}. Choose another name.", field="name"
        )


def _check_word_pairs(network: Network) -> None:
    with about("network"):
        check_word_pairs(network)


def _check_systems(dataset: Dataset, names: Sequence[str]) -> None:
    if len(set(names)) < 2:
        raise InputError("It takes two systems to disagree. Choose two or more.")
    usable = {offer.name for offer in offered(dataset) if not offer.missing}
    for name in names:
        if name not in usable:
            raise refusal(name, dataset)


def _find_disagreements(run: Run, progress: Progress) -> LastStep:
    dataset, network = get_dataset(run.arguments["dataset"]), get_network(run.arguments["network"])
    items, names = list(core_items(dataset.items.all())), run.arguments["systems"]
    systems = (system_for(n, dataset, network, scope=f"run {run.pk}", items=items) for n in names)
    answers = [picks(predictions(system, items, progress=progress)) for system in systems]
    by_item = enumerate(zip(*answers, strict=True))
    positions = [position for position, own in by_item if len(set(own) - {None}) > 1]
    if not positions:
        raise InputError(
            "These systems pick different answers for no item. A tie is no pick, and nor is an "
            "item on which a system has no evidence."
        )
    chosen = dataset.items.filter(position__in=positions)
    which = f"on which {' and '.join(names)} pick different answers, with the network {network}"
    return lambda: _made(dataset_from(dataset, chosen, name=run.arguments["name"], which=which))


def _made(dataset: Dataset) -> dict[str, Any]:
    return {"name": dataset.name, "items": dataset.size}


def _sample_edges(run: Run, progress: Progress) -> dict[str, Any]:
    asked, network = run.arguments, get_network(run.arguments["network"])
    options = {option: asked[option] for option in ("size", "min_count", "seed")}
    made = create_dataset(
        asked["name"],
        sample_edges(counts_of(network), by=Strata(asked["by"]), progress=progress, **options),
        description=(
            "Edges of {network} with a count of {min_count:,} or more, stratified by {by} and "
            "drawn with seed {seed}.".format(**asked)
        ),
        **provenance(network, is_random=True),
    )
    return _made(made)


def _sample_claims(run: Run, progress: Progress) -> dict[str, Any]:
    asked, network = run.arguments, get_network(run.arguments["network"])
    claims, relation = claims_of(network), asked["relation"]
    progress("Drawing claims")
    drawn = _draw_claims(claims, relation=relation, size=asked["size"], seed=asked["seed"])
    which = f"Asserted claims of {network}" + (f" with the relation {relation}" if relation else "")
    made = create_dataset(
        asked["name"],
        _claim_items(claims, drawn),
        description=f"{which}, each with its sentence, drawn with seed {asked['seed']}.",
        **provenance(network, is_random=True),
    )
    return _made(made)


def _draw_claims(claims: StoredClaims, *, relation: str, size: int, seed: int) -> list[Claim]:
    """By a hash of the seed and each claim's number, so a larger sample starts with a smaller."""
    fits = LessThanOrEqual(Length("sentence"), MAX_TEXT_LENGTH)
    pool = claims.all().filter(fits, stance=ClaimStance.ASSERTED).exclude(sentence="")
    pool = pool.filter(relation=relation) if relation else pool
    lot = MD5(Concat(Value(f"{seed}:"), "number", output_field=CharField()))
    if len(drawn := list(pool.order_by(lot)[:size])) < size:
        raise InputError(
            f"{claims.network} has {len(drawn):,} such claims with their sentence, but {size:,} "
            "are needed. Draw fewer."
        )
    return drawn


def _claim_items(claims: StoredClaims, drawn: Sequence[Claim]) -> Iterator[PairItem]:
    """Concepts are named as they were harvested, since a join is no part of the sentence."""
    names = claims.names(end for claim in drawn for end in (claim.cause, claim.effect))
    sources = claims.network.document_set.filter(numbered(claim.document for claim in drawn))
    notes = {document.number: _source_of(document) for document in sources}
    for claim in drawn:
        yield PairItem(
            key=str(claim.number),
            cause=names[claim.cause],
            effect=names[claim.effect],
            relation=claim.relation,
            sentence=claim.sentence,
            tags=(claim.relation, "hedged") if claim.hedged else (claim.relation,),
            note=notes[claim.document],
        )


def _source_of(document: Document) -> str:
    place = " ".join(filter(None, (document.source, document.identifier)))
    return ", ".join(filter(None, (document.title, document.url or place)))


def _new_study_url(run: Run) -> str:
    """These datasets are made for judges, who should see the scores that chose the items."""
    asked = run.arguments
    if not _made_by(run):
        return ""
    preset = "claim" if run.kind == CLAIM_SAMPLE.name else "necessity"
    query = {"system": asked["systems"]} if "systems" in asked else {"preset": preset}
    if Network.objects.filter(name=asked["network"]).exists():
        query["network"] = asked["network"]
    return reverse("annotate:create", query={"dataset": asked["name"], **query})


def _kind(name: str, work: Callable[[Run, Progress], Any], form: str) -> RunKind:
    """Its arguments are its form's fields."""
    return RunKind(
        name=name,
        work=work,
        result_url=_new_study_url,
        form_url=lambda run: reverse(f"evaluation:{form}", query=run.arguments),
        check=_check_free,
    )


DISAGREEMENTS = replace(
    _kind("find_disagreements", _find_disagreements, "disagreements"), is_resumable=True
)
DISAGREEMENTS_SLOW = replace(DISAGREEMENTS, name="find_disagreements_slow", is_long=True)
EDGE_SAMPLE = _kind("sample_edges", _sample_edges, "sample_edges")
CLAIM_SAMPLE = _kind("sample_claims", _sample_claims, "sample_claims")
