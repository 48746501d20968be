"""The buttons that send a list's links to a study, and publish its result to their network."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from annotate import queries
from annotate.actions import links
from annotate.questions import decoded
from annotate.serializers.links import LinksSerializer
from annotate.views import studies
from annotate.views.posting import posted_from
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.web.parameters import parse


@require_POST
@staff_only
def send(request: StaffRequest) -> HttpResponse:
    """The links come as JSON in one field, since a list can have more rows than a form fields."""
    sent = request.POST.dict()
    asked = parse(LinksSerializer, sent | {"links": decoded(sent.get("links"))})
    study, is_new = links.send_links(**asked)
    if not is_new:
        messages.info(request, "These links have this study already.")
    elif (lost := len(set(asked["links"])) - study.size) > 0:
        left_out = f"{lost:,} link{pluralize(lost, ' is,s are')} left out"
        messages.warning(request, f"{left_out}, for want of a source whose words are kept.")
    return redirect(study)


@posted_from(studies.study)
def assessment(request: StaffRequest, slug: str) -> HttpResponse:
    study = queries.get_study(slug)
    if "withdraw" in request.POST:
        links.withdraw(study)
        messages.success(request, "Withdrew the result from the network.")
    else:
        messages.success(request, f"Published the result to {links.publish(study).network}.")
    return redirect(study)
