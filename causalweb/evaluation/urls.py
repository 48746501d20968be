from django.urls import path, re_path

from causalweb.accounts.access import staff_only
from causalweb.evaluation import downloads
from causalweb.evaluation.views import (
    chat_models,
    leaderboards,
    paper,
    published,
    results,
    samples,
    starting,
)

app_name = "evaluation"
urlpatterns = [
    path("", leaderboards.index, name="index"),
    path("start/", starting.start, name="start"),
    path("models/", chat_models.index, name="chat_models"),
    path("models/<name>/", chat_models.detail, name="chat_model"),
    path("models/<name>/remove/", chat_models.remove, name="remove_chat_model"),
    path("benchmarks/<slug:key>/", starting.benchmark, name="benchmark"),
    path("runs/<int:run_id>/", leaderboards.run, name="run"),
    path("runs/<int:run_id>/delete/", leaderboards.delete_run_results, name="delete_run_results"),
    path("datasets/<name>/", leaderboards.leaderboard, name="leaderboard"),
    path("datasets/<name>/publish/", published.publish, name="publish"),
    path(
        "datasets/<name>/answers/<key>/",
        staff_only(leaderboards.AnswersPreview.as_view()),
        name="answers",
    ),
    path(
        "datasets/<name>/systems/<int:system_id>/remove/", leaderboards.remove_system, name="remove"
    ),
    re_path(
        r"^datasets/(?P<name>[^/]+)/leaderboard\.(?P<ending>csv|tex)$",
        staff_only(downloads.leaderboard_file),
        name="download",
    ),
    path("results/<int:result_id>/", results.result, name="result"),
    path("results/<int:result_id>/delete/", results.delete_result, name="delete"),
    path("compare/", results.compare, name="compare"),
    path("items.csv", staff_only(downloads.items_file), name="download_items"),
    path("items/<int:position>/", results.item, name="item"),
    path("paper/", paper.paper, name="paper"),
    path("paper/<int:run_id>/", paper.paper_report, name="reproduction"),
    path("paper/<int:run_id>/delete/", paper.delete, name="delete_reproduction"),
    re_path(
        r"^paper/(?P<run>[0-9]+)/(?P<key>[\w-]+)\.(?P<ending>csv|tex)$",
        staff_only(downloads.section_file),
        name="download_section",
    ),
    path("disagreements/", samples.disagreements, name="disagreements"),
    path("edge-sample/", samples.sample_edges, name="sample_edges"),
    path("claim-sample/", samples.sample_claims, name="sample_claims"),
    path("direction-sample/", samples.sample_directions, name="sample_directions"),
]
