from django.urls import path

from explorer.maps import views

urlpatterns = [path("", views.page, name="map")]
