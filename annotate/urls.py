from django.urls import include, path, re_path

from annotate.exports import FILE_PATTERN
from annotate.views import judging, studies

in_study = [
    path("", studies.study, name="study"),
    path("items/", studies.items, name="items"),
    path("settings/", studies.settings, name="settings"),
    path("state/", studies.state, name="state"),
    path("score/", studies.score, name="score"),
    path("preview/", studies.preview, name="preview"),
    path("delete/", studies.delete, name="delete"),
    path("export/", studies.export, name="export"),
    re_path(f"^export/{FILE_PATTERN}$", studies.download, name="download"),
    path("judges/", studies.judge_list, name="judges"),
    path("judges/shared-link/", studies.shared_link, name="shared_link"),
    path("judges/<int:number>/", studies.change_judge, name="change_judge"),
    path("practise/", judging.practise, name="practise"),
    path("join/<token>/", judging.join, name="join"),
    path("judge/<token>/", judging.home, name="judge"),
    path("judge/<token>/<int:number>/", judging.assignment, name="assignment"),
    path("judge/<token>/review/", judging.review, name="review"),
]

app_name = "annotate"
# No name starts with a hyphen, so what lies under -/ can never hide a study.
urlpatterns = [
    path("", studies.index, name="index"),
    path("-/new/", studies.create, name="create"),
    path("-/import/", studies.import_archive, name="import"),
    path("<slug>/", include(in_study)),
]
