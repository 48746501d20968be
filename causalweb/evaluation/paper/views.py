from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.datasets.models import Split
from causalweb.evaluation.paper import rendering, running
from causalweb.evaluation.paper.serializers import ReproductionSerializer
from causalweb.evaluation.views.forms import form_page
from causalweb.networks.models import Network
from causalweb.web.parameters import parse


@staff_only
def start(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        options = parse(ReproductionSerializer, request.POST)
        return redirect(running.start_reproduction(**options, user=request.user))

    context = {
        "networks": Network.objects.all(),
        "questions": running.question_sets().exclude(split=Split.TEST),
        "judgments": running.judged_samples(),
        "windows": sorted(running.window_networks().items()),
        "earlier": running.reproductions().defer("log", "result")[:20],
    }
    return form_page(request, "paper", context, submit)


@staff_only
def reproduction(request: StaffRequest, run_id: int) -> HttpResponse:
    run = running.get_reproduction(run_id)
    sections = [
        (section, section.plot and rendering.chart(section.chart_name, section.plot))
        for section in running.sections_of(run)
    ]
    return render(request, "evaluation/reproduction.html", {"run": run, "sections": sections})


@staff_only
def download(request: StaffRequest, run_id: str, key: str, ending: str) -> FileResponse:
    sections = running.sections_of(running.get_reproduction(int(run_id)))
    return rendering.download(sections, key, ending)
