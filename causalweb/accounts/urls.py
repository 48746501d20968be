from django.urls import path

from causalweb.accounts import signin, views

app_name = "accounts"
urlpatterns = [
    path("", views.index, name="index"),
    path("password/", signin.PasswordView.as_view(), name="password"),
    path("signin/", signin.SignInView.as_view(), name="signin"),
    path("signin/<token>/", signin.LinkView.as_view(), name="link"),
    path("signout/", signin.sign_out, name="signout"),
    path("staff/", views.staff_list, name="staff"),
    path("staff/<name>/link/", views.staff_link, name="staff_link"),
    path("staff/<name>/role/", views.staff_role, name="staff_role"),
    path("staff/<name>/remove/", views.remove_staff, name="remove_staff"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
]
