"""What of a study is published, wherever that is, and what deleting the study would take."""

from dataclasses import replace

from django.utils.text import get_text_list

from annotate.findings.publishing import published_findings
from annotate.link_studies import link_study
from annotate.models import (
    Assignment,
    PublishedFindings,
    Question,
    ShownSystem,
    Study,
    StudyState,
    Task,
)
from causalweb.evaluation.publishing import published_boards
from causalweb.runs.deletions import Deletion, deletion_of


def publications_of(study: Study) -> str:
    """All that reopening the study would withdraw, in words. It is empty if there is nothing."""
    found = _pages(study)
    if (of_links := link_study(study)) and of_links.published:
        found.append(f"its result with the network {of_links.network}")
    return str(get_text_list(list(found), "and"))


def state_mark(study: Study) -> str:
    """What a page's buttons of state rest on: see `actions.studies.set_state`."""
    published = publications_of(study) if study.state == StudyState.CLOSED else ""
    return f"{study.state} {published}".strip()


def study_deletion(study: Study) -> Deletion:
    """Its runs are cancelled, and so prevent nothing."""
    found = deletion_of(study, unnamed={Assignment, PublishedFindings, Question, ShownSystem, Task})
    return replace(found, name=study.slug, takes=[*found.takes, *_pages(study)], obstacles=[])


def _pages(study: Study) -> list[str]:
    found = ["its published findings"] if published_findings(study.slug) else []
    boards = published_boards().filter(rows__study_id=study.pk).distinct()
    return found + [f"its people on the published leaderboard of {board}" for board in boards]
