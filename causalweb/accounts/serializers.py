from rest_framework import serializers


class NewStaffSerializer(serializers.Serializer):
    name = serializers.RegexField(
        r"^\w[\w.@+-]*\Z",
        max_length=150,
        error_messages={"invalid": "Use letters, digits and . @ + - _, with no spaces."},
    )
    is_admin = serializers.BooleanField(default=False)


class StaffSerializer(serializers.Serializer):
    name = serializers.CharField(source="username")
    is_admin = serializers.BooleanField(source="is_superuser")
    last_signed_in = serializers.DateTimeField(source="last_login", allow_null=True)


class StaffInvitationSerializer(serializers.Serializer):
    name = serializers.CharField(source="user.username")
    link = serializers.CharField(help_text="It signs them in once, within a day.")
