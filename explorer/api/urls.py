from django.urls import URLPattern, URLResolver, include, path

from explorer.api import routes
from explorer.queries.concepts import Aspect

in_network: list[URLPattern | URLResolver] = [
    *(
        path(
            f"concepts/<term:concept>/{aspect.name}/",
            routes.list_route(aspect),
            name=f"concept_{aspect.name}",
        )
        for aspect in Aspect
    ),
    path("concepts/", routes.concepts, name="concepts"),
    path("verdicts/", routes.verdicts, name="verdicts"),
    path("links/<term:cause>/<term:effect>/", routes.link, name="link"),
    path("map/", routes.concept_map, name="map"),
    path("terms/", routes.search, name="search"),
    path("terms/<term:term>/causes/", routes.causes, name="causes"),
    path("terms/<term:term>/effects/", routes.effects, name="effects"),
    path("terms/<term:term>/compare/", routes.compare, name="compare"),
    path("edges/<term:cause>/<term:effect>/statements/", routes.statements, name="statements"),
    path("edges/<term:cause>/<term:effect>/nearest/", routes.nearest, name="nearest"),
    path("edges/<term:cause>/<term:effect>/", routes.edge, name="edge"),
    path("pairs/", routes.pairs, name="pairs"),
    path("chains/", routes.chains, name="chains"),
    path("scores/", routes.scores, name="scores"),
    path("slow-scores/", routes.slow_scores, name="slow_scores"),
    path("explanation/", routes.explanation, name="explanation"),
    path("extract/", routes.extract, name="extract"),
]

app_name = "explorer"
urlpatterns = [path("networks/<str:network>/", include(in_network))]
