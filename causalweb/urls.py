from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularSwaggerSplitView

from annotate.findings import published as published_findings
from causalweb.accounts.signin import sign_out_of_admin
from causalweb.evaluation.views import published as published_boards
from causalweb.home import views as home
from causalweb.web.views import SchemaView, healthz, plotly_js
from explorer import urls as explorer

api_docs = SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="web/api.html")

web = [
    path("healthz", healthz, name="healthz"),
    path("assets/plotly-<version>.min.js", plotly_js, name="plotly"),
]

# For a visitor the first page is the explorer, so it has a name among the explorer's pages.
first_and_explorer: list[URLPattern | URLResolver] = [
    path("", home.index, name="index"),
    *explorer.urlpatterns,
]

published = [
    path("", published_findings.index, name="index"),
    path("leaderboards/<name>/", published_boards.leaderboard, name="leaderboard"),
    path("findings/<slug>/", published_findings.findings, name="findings"),
]

api: list[URLPattern | URLResolver] = [
    path("schema/", SchemaView.as_view(), name="schema"),
    path("docs/", api_docs, name="docs"),
    path("", include("causalweb.accounts.api")),
    path("", include("causalweb.runs.api")),
    path("", include("explorer.api.urls")),
    path("", include("causalweb.datasets.api")),
    path("", include("causalweb.networks.api")),
    path("", include("annotate.findings.api")),
    path("evaluations/", include("causalweb.evaluation.api")),
    path("experiments/", include("causalweb.experiments.api")),
    path("", include("annotate.api.urls")),
]

urlpatterns = [
    path("", include((web, "web"))),
    path("", include((first_and_explorer, explorer.app_name))),
    path("under-way/", home.under_way, name="under_way"),
    path("account/", include("causalweb.accounts.urls")),
    path("runs/", include("causalweb.runs.urls")),
    path("datasets/", include("causalweb.datasets.urls")),
    path("networks/", include("causalweb.networks.urls")),
    path("", include("annotate.findings.urls")),
    path("studies/", include("annotate.urls")),
    path("evaluations/", include("causalweb.evaluation.urls")),
    path("experiments/", include("causalweb.experiments.urls")),
    path("published/", include((published, "published"))),
    path("api/v1/", include((api, "api"))),
    # The Django admin's own would go round the limit on tries and the warning at signing out.
    path("admin/login/", RedirectView.as_view(pattern_name="accounts:signin", query_string=True)),
    path("admin/password_change/", RedirectView.as_view(pattern_name="accounts:password")),
    path("admin/logout/", sign_out_of_admin),
    path("admin/", admin.site.urls),
]

handler400 = "causalweb.web.errors.bad_request"
handler403 = "causalweb.web.errors.forbidden"
handler404 = "causalweb.web.errors.not_found"
handler500 = "causalweb.web.errors.server_error"
