from django.urls import URLPattern, URLResolver, include, path

from explorer.api import concepts, words
from explorer.maps.api import concept_map
from explorer.queries.concepts import Aspect

in_network: list[URLPattern | URLResolver] = [
    *(
        path(
            f"concepts/<term:concept>/{aspect.name}/",
            concepts.list_route(aspect),
            name=f"concept_{aspect.name}",
        )
        for aspect in Aspect
    ),
    path("concepts/", concepts.concepts, name="concepts"),
    path("verdicts/", concepts.verdicts, name="verdicts"),
    path("links/<term:cause>/<term:effect>/", concepts.link, name="link"),
    path("map/", concept_map, name="map"),
    path("terms/", words.search, name="search"),
    path("terms/<term:term>/causes/", words.causes, name="causes"),
    path("terms/<term:term>/effects/", words.effects, name="effects"),
    path("terms/<term:term>/compare/", words.compare, name="compare"),
    path("edges/<term:cause>/<term:effect>/statements/", words.statements, name="statements"),
    path("edges/<term:cause>/<term:effect>/nearest/", words.nearest, name="nearest"),
    path("edges/<term:cause>/<term:effect>/", words.edge, name="edge"),
    path("pairs/", words.pairs, name="pairs"),
    path("chains/", words.chains, name="chains"),
    path("scores/", words.scores, name="scores"),
    path("slow-scores/", words.slow_scores, name="slow_scores"),
    path("explanation/", words.explanation, name="explanation"),
    path("extract/", words.extract, name="extract"),
]

app_name = "explorer"
urlpatterns = [path("networks/<str:network>/", include(in_network))]
