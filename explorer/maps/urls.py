from django.urls import path, re_path

from explorer.maps import views

urlpatterns = [
    path("", views.page, name="map"),
    re_path(r"^map\.(?P<ending>svg|dot|txt|csv)$", views.file, name="map_file"),
]
