from django.urls import path

from annotate.views import studies

app_name = "annotate"
urlpatterns = [
    path("", studies.index, name="index"),
    path("-/new/", studies.index, name="create"),
    path("<slug>/", studies.study, name="study"),
]
