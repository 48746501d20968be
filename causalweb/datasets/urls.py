from django.urls import path, re_path

from causalweb.accounts.access import staff_only
from causalweb.datasets import views
from causalweb.datasets.views import ItemsPreview

app_name = "datasets"
# No name starts with a hyphen, so what lies under -/ can never hide a dataset.
urlpatterns = [
    path("", views.index, name="index"),
    path("-/catalog/<slug:key>/", views.import_benchmark, name="import_benchmark"),
    path("-/upload/", views.upload, name="upload"),
    path("-/upload/<slug:key>/", staff_only(ItemsPreview.as_view()), name="preview"),
    path("<name>/", views.detail, name="detail"),
    path("<name>/sample/", views.sample, name="sample"),
    path("<name>/delete/", views.delete, name="delete"),
    re_path(
        r"^(?P<name>[^/]+)/items\.(?P<ending>csv|tsv|xlsx|jsonl)$", views.download, name="download"
    ),
]
