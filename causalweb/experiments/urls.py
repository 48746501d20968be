from django.urls import path

from causalweb.accounts.access import staff_only
from causalweb.experiments import views
from causalweb.experiments.runs import EXPERIMENTS

_preview = staff_only(views.ExperimentPreview.as_view())

app_name = "experiments"
urlpatterns = [
    path("", views.index, name="index"),
    *(path(f"{key}/", views.start, {"key": key}, name=e.name) for key, e in EXPERIMENTS.items()),
    *(
        path(f"{key}/-/<key>/", _preview, {"experiment": key}, name=f"{e.name}_preview")
        for key, e in EXPERIMENTS.items()
    ),
    path("verb-pairs/<int:count_id>/", views.verb_count, name="verb_count"),
    path("verb-pairs/<int:count_id>/pairs.csv", views.verb_pairs_csv, name="verb_pairs_csv"),
    path("verb-pairs/<int:count_id>/<int:position>/", views.verb_pair, name="verb_pair"),
    path("verb-pairs/<int:count_id>/delete/", views.delete_verb_count, name="delete_verb_count"),
    path("classifiers/<name>/", views.training, name="training"),
    path("classifiers/<name>/feature-sets.csv", views.training_csv, name="training_csv"),
    path("classifiers/<name>/use/", views.use_training, name="use_training"),
]
