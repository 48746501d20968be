from django.urls import path

from causalweb.web import views

app_name = "web"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("assets/plotly-<version>.min.js", views.plotly_js, name="plotly"),
]
