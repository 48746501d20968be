from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from causalweb.accounts.models import User
from causalweb.accounts.serializers import NAME_PATTERN, NAME_RULE

admin.site.site_header = admin.site.site_title = "causalweb"
admin.site.unregister(Group)


class RenameForm(forms.ModelForm):
    username = forms.RegexField(NAME_PATTERN, max_length=150, error_messages={"invalid": NAME_RULE})


@admin.register(User)
class UserAdmin(admin.ModelAdmin):
    """It only renames. Every other change has rules, which `actions` keeps."""

    form = RenameForm
    fields = ["username", "other_changes"]
    readonly_fields = ["other_changes"]
    list_display = ["username", "is_active", "is_superuser", "last_login"]

    def other_changes(self, user: User) -> str:
        return format_html('On the <a href="{}">staff page</a>', reverse("accounts:staff"))

    def save_model(self, request: HttpRequest, user: User, form: Any, change: bool) -> None:
        user.save(update_fields=["username", "name_key"])  # so as to undo no removal meanwhile

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    has_delete_permission = has_add_permission
