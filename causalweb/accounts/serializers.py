from rest_framework import serializers

NAME_PATTERN = r"^\w[\w.@+-]*\Z"
NAME_RULE = "Use letters, digits and . @ + - _, with no spaces."


class NewStaffSerializer(serializers.Serializer):
    name = serializers.RegexField(
        NAME_PATTERN, max_length=150, error_messages={"invalid": NAME_RULE}
    )
    is_admin = serializers.BooleanField(default=False)


class StaffRoleSerializer(serializers.Serializer):
    is_admin = serializers.BooleanField()


class NewTokenSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=80)


class StaffSerializer(serializers.Serializer):
    name = serializers.CharField(source="username")
    is_admin = serializers.BooleanField(source="is_superuser")
    last_signed_in = serializers.DateTimeField(source="last_login", allow_null=True)


class StaffInvitationSerializer(serializers.Serializer):
    name = serializers.CharField(source="user.username")
    link = serializers.CharField(help_text="It signs them in once, within a day.")
