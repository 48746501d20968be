from django.urls import URLPattern, URLResolver, include, path, re_path

from explorer.maps import views as maps
from explorer.views import concepts, start, texts, words

in_network: list[URLPattern | URLResolver] = [
    path("", start.start, name="network"),
    path("search/", start.search, name="search"),
    path("concepts/<term:concept>/", concepts.concept, name="concept"),
    path("links/<term:cause>/<term:effect>/evidence/", concepts.evidence, name="evidence"),
    path("links/<term:cause>/<term:effect>/", concepts.link, name="link"),
    path("verdicts/", concepts.verdicts, name="verdicts"),
    path("terms/", start.start_of_words, name="terms"),
    path("terms/<term:term>/compare/", words.compare, name="compare"),
    path("terms/<term:term>/", words.term, name="term"),
    path("edges/<term:cause>/<term:effect>/", words.edge, name="edge"),
    path("map/", maps.page, name="map"),
    re_path(r"^map/map\.(?P<ending>svg|dot|txt|csv)$", maps.file, name="map_file"),
    path("pairs/", words.ranking, name="ranking"),
    path("chains/", words.chains, name="chains"),
    path("try/", texts.try_text, name="try"),
    path("try/slow/", texts.start_trial, name="start_trial"),
    path("extract/", texts.extract, name="extract"),
]

app_name = "explorer"
urlpatterns = [
    path("", start.index, name="index"),
    path("explore/<str:network>/", include(in_network)),
]
