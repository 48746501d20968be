from django.urls import URLPattern, URLResolver, include, path

from explorer.api import concepts, views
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
    path("map/", include("explorer.maps.api")),
    path("terms/", views.search, name="search"),
    path("terms/<term:term>/causes/", views.causes, name="causes"),
    path("terms/<term:term>/effects/", views.effects, name="effects"),
    path("terms/<term:term>/compare/", views.compare, name="compare"),
    path("edges/<term:cause>/<term:effect>/statements/", views.statements, name="statements"),
    path("edges/<term:cause>/<term:effect>/nearest/", views.nearest, name="nearest"),
    path("edges/<term:cause>/<term:effect>/", views.edge, name="edge"),
    path("pairs/", views.pairs, name="pairs"),
    path("chains/", views.chains, name="chains"),
    path("scores/", views.scores, name="scores"),
    path("slow-scores/", views.slow_scores, name="slow_scores"),
    path("explanation/", views.explanation, name="explanation"),
    path("extract/", views.extract, name="extract"),
]

app_name = "explorer"
urlpatterns = [path("networks/<str:network>/", include(in_network))]
