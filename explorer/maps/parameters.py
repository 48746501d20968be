"""What a map's page and route take from their address."""

from rest_framework import serializers


class Asked(serializers.Serializer):
    concept = serializers.ListField(child=serializers.CharField(), default=list, max_length=40)
