"""A page that is shown without what its address asked for says so."""

import pytest
from django.http import HttpResponse
from django.urls import path

from causalweb.core.errors import InputError
from causalweb.web.refusals import form_context


def page(request):
    if "bad" in request.GET:
        raise InputError("That is wrong.", field=request.GET["bad"])
    said = " ".join(refusal.message for refusal in form_context(request)["refusals"])
    return HttpResponse(f"{request.GET.urlencode()}: {said}")


urlpatterns = [path("page/", page)]


@pytest.mark.urls(__name__)
@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("bad=bad&good=1", "good=1: That is wrong."),
        ("bad=", ": That is wrong."),
        ("bad=&good=1", ": That is wrong. The page is shown without your other choices too."),
    ],
)
def test_sound_choices_are_kept_or_said_to_be_left_out(db, client, query, shown):
    reply = client.get(f"/page/?{query}")
    assert (reply.status_code, reply.text) == (400, shown)
