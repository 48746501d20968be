from django.urls import URLPattern, URLResolver, include, path, re_path

from explorer import views
from explorer.maps import views as maps

in_network: list[URLPattern | URLResolver] = [
    path("", views.start, name="network"),
    path("search/", views.search, name="search"),
    path("concepts/<term:concept>/", views.concept, name="concept"),
    path("links/<term:cause>/<term:effect>/evidence/", views.evidence, name="evidence"),
    path("links/<term:cause>/<term:effect>/", views.link, name="link"),
    path("verdicts/", views.verdicts, name="verdicts"),
    path("terms/", views.start_of_words, name="terms"),
    path("terms/<term:term>/compare/", views.compare, name="compare"),
    path("terms/<term:term>/", views.term, name="term"),
    path("edges/<term:cause>/<term:effect>/", views.edge, name="edge"),
    path("map/", maps.page, name="map"),
    re_path(r"^map/map\.(?P<ending>svg|dot|txt|csv)$", maps.file, name="map_file"),
    path("pairs/", views.ranking, name="ranking"),
    path("chains/", views.chains, name="chains"),
    path("try/", views.try_text, name="try"),
    path("try/slow/", views.start_trial, name="start_trial"),
    path("extract/", views.extract, name="extract"),
]

app_name = "explorer"
urlpatterns: list[URLPattern | URLResolver] = [
    path("explore/", views.explore, name="explore"),
    path("explore/<str:network>/", include(in_network)),
]
