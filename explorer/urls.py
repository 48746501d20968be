from django.urls import include, path

from explorer import views

in_network = [
    path("", views.start, name="network"),
    path("search/", views.search, name="search"),
    path("terms/<term:term>/compare/", views.compare, name="compare"),
    path("terms/<term:term>/", views.term, name="term"),
    path("edges/<term:cause>/<term:effect>/", views.edge, name="edge"),
    path("pairs/", views.ranking, name="ranking"),
    path("chains/", views.chains, name="chains"),
    path("try/", views.try_text, name="try"),
    path("try/slow/", views.start_trial, name="start_trial"),
    path("extract/", views.extract, name="extract"),
]

app_name = "explorer"
urlpatterns = [
    path("", views.index, name="index"),
    path("explore/<str:network>/", include(in_network)),
]
