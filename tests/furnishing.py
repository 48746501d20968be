"""A site with a little of everything, on top of what a first start loads."""

from annotate.actions import judges, judging, links, notes, studies
from annotate.findings.actions import settle
from annotate.link_items import ListedLink
from annotate.models import StudyState
from annotate.presets import new_study
from causalweb.core.claims import Relation
from causalweb.core.network.corrections import CorrectionKind
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation.actions import add_answers, start_evaluation
from causalweb.evaluation.plans import Plan
from causalweb.networks import actions as networks
from causalweb.networks.corrections.actions import correct
from causalweb.networks.queries import get_network
from causalweb.systems.actions import add_chat_model
from tests.annotate.asking import asking
from tests.claims import claim, network_with

ANSWERS = "id,score1,score2\n" + "".join(f"{n},{n % 3},1\n" for n in range(1, 31))
CLAIMS = [
    *(claim("oxygen", "fire", f"Air {n}", relation=Relation.NEEDED) for n in range(3)),
    *(claim("lightning", "fire", f"Storms {n}") for n in range(4)),
    *(claim("fire", "smoke", f"Smoke {n}") for n in range(2)),
    claim("candle", "fire", "Candles"),
]


def furnish(folder, admin):
    """Gives the token of a judge who has items left in the study `study`."""
    dataset, network = get_dataset("practice-choice"), get_network("practice")
    (folder / "answers.csv").write_text(ANSWERS)
    add_answers(dataset, folder / "answers.csv", name="theirs")
    plan = Plan(datasets=[dataset], networks=[network], systems=["cs", "theirs"])
    start_evaluation(plan, watch=lambda *_: None)
    add_chat_model("chat", by=admin, model="small", endpoint="http://127.0.0.1:9/v1")
    _checked_network(admin)
    questions = [asking("kind", "single", "a", "b"), asking("why", "text")]
    studies.create_study(new_study("own", get_dataset("practice-pair"), "", questions=questions))
    return _judged_study(dataset, network, admin)


def _judged_study(dataset, network, admin):
    study = studies.create_study(new_study("study", dataset, "", network=network, per_item=3))
    invited = _open(study, "first", "second", "third")
    for number, invitation in enumerate(invited):
        for turn in range(20):
            served = judging.next_assignment(invitation.judge)
            judging.submit(invitation.judge, served.pk, "12"[turn % (number + 2) == 0])
        notes.leave_note(invitation.judge, served.pk, flagged=True, comment='λ, "so"\n=1')
    settle(study, served.task.item.key, answer="1", note="Settled.", user=admin)
    return invited[0].token


def _checked_network(admin):
    """`fires` has links, a correction, and the consensus of a closed study."""
    network = networks.store_network(network_with(CLAIMS), "fires", said=CLAIMS)
    hidden = {"cause": "candle", "effect": "fire", "reason": "One source."}
    correct(network, CorrectionKind.LINK, user=admin, **hidden)
    study, _ = links.send_links(network, [ListedLink("lightning", "causes", "fire")])
    for invitation in _open(study, "one", "two", "three"):
        served = judging.next_assignment(invitation.judge)
        details = {question.name: "no" for question in study.follow_ups}
        judging.submit(invitation.judge, served.pk, "yes", details=details)
    studies.set_state(study, StudyState.CLOSED)
    links.publish(study)


def _open(study, *names):
    studies.set_state(study, StudyState.OPEN)
    return judges.add_judges(study, names)
