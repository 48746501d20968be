from django.contrib.auth.views import LogoutView
from django.urls import path

from causalweb.accounts import views

app_name = "accounts"
urlpatterns = [
    path("", views.index, name="index"),
    path("signin/", views.signin, name="signin"),
    path("signin/<token>/", views.link, name="link"),
    path("signout/", LogoutView.as_view(next_page="/"), name="signout"),
    path("staff/", views.staff_list, name="staff"),
    path("staff/<name>/link/", views.staff_link, name="staff_link"),
    path("staff/<name>/remove/", views.remove_staff, name="remove_staff"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
]
