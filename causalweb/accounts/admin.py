from django.contrib import admin
from django.contrib.auth.models import Group

from causalweb.accounts.models import User

admin.site.site_header = admin.site.site_title = "causalweb"
admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(admin.ModelAdmin):
    fields = ["username", "is_active", "is_staff", "is_superuser"]
    list_display = ["username", "is_active", "is_staff", "is_superuser", "last_login"]
