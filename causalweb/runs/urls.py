from django.urls import path

from causalweb.runs import views

app_name = "runs"
urlpatterns = [
    path("", views.index, name="index"),
    path("<int:run_id>/", views.detail, name="detail"),
    path("<int:run_id>/cancel/", views.cancel, name="cancel"),
    path("<int:run_id>/again/", views.again, name="again"),
    path("<int:run_id>/discard/", views.discard, name="discard"),
]
