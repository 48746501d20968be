from django.urls import path, re_path

from causalweb.accounts.access import staff_only
from causalweb.evaluation import downloads, views

app_name = "evaluation"
urlpatterns = [
    path("", views.index, name="index"),
    path("start/", views.start, name="start"),
    path("benchmarks/<slug:key>/", views.benchmark, name="benchmark"),
    path("runs/<int:run_id>/", views.run, name="run"),
    path("runs/<int:run_id>/delete/", views.delete_run_results, name="delete_run_results"),
    path("datasets/<name>/", views.leaderboard, name="leaderboard"),
    path(
        "datasets/<name>/answers/<key>/", staff_only(views.AnswersPreview.as_view()), name="answers"
    ),
    path("datasets/<name>/systems/<int:system_id>/remove/", views.remove_system, name="remove"),
    re_path(
        r"^datasets/(?P<name>[^/]+)/leaderboard\.(?P<ending>csv|tex)$",
        staff_only(downloads.leaderboard_file),
        name="download",
    ),
    path("results/<int:result_id>/", views.result, name="result"),
    path("results/<int:result_id>/delete/", views.delete_result, name="delete"),
    path("compare/", views.compare, name="compare"),
    path("items.csv", staff_only(downloads.items_file), name="download_items"),
    path("items/<int:position>/", views.item, name="item"),
    path("paper/", views.paper, name="paper"),
    path("paper/<int:run_id>/", views.paper_report, name="reproduction"),
    re_path(
        r"^paper/(?P<run>[0-9]+)/(?P<key>[\w-]+)\.(?P<ending>csv|tex)$",
        staff_only(downloads.section_file),
        name="download_section",
    ),
    path("disagreements/", views.disagreements, name="disagreements"),
    path("edge-sample/", views.sample_edges, name="sample_edges"),
    path("claim-sample/", views.sample_claims, name="sample_claims"),
    path("direction-sample/", views.sample_directions, name="sample_directions"),
]
