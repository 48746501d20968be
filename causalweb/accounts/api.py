from typing import cast

from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from causalweb.accounts import actions, queries
from causalweb.accounts.models import User
from causalweb.accounts.serializers import (
    NewStaffSerializer,
    StaffInvitationSerializer,
    StaffRoleSerializer,
    StaffSerializer,
)
from causalweb.web.parameters import parse

_NAME = OpenApiParameter("name", str, "path")


class StaffViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """The people who may harvest, run studies and see gold labels."""

    serializer_class = StaffSerializer
    lookup_url_kwarg = "name"
    lookup_value_regex = "[^/]+"

    def get_queryset(self) -> QuerySet[User]:
        return queries.all_staff()

    @extend_schema(request=NewStaffSerializer, responses={201: StaffInvitationSerializer})
    def create(self, request: Request) -> Response:
        """Invite someone, as an admin. Send them the link yourself: causalweb sends no email."""
        new = parse(NewStaffSerializer, request.data)
        invitation = actions.invite(**new, by=cast(User, request.user))
        return Response(StaffInvitationSerializer(invitation).data, status=201)

    @extend_schema(parameters=[_NAME], request=None, responses=StaffInvitationSerializer)
    @action(detail=True, methods=["post"])
    def link(self, request: Request, name: str) -> Response:
        """Make a new sign-in link: for yourself, or as an admin for anyone."""
        invitation = actions.invite_again(queries.staff_user(name), by=cast(User, request.user))
        return Response(StaffInvitationSerializer(invitation).data)

    @extend_schema(parameters=[_NAME], request=StaffRoleSerializer)
    @action(detail=True, methods=["post"])
    def role(self, request: Request, name: str) -> Response:
        """Make someone an admin, or a researcher again. Only an admin may."""
        user, role = queries.staff_user(name), parse(StaffRoleSerializer, request.data)
        actions.set_role(user, **role, by=cast(User, request.user))
        return Response(StaffSerializer(user).data)

    @extend_schema(parameters=[_NAME])
    def destroy(self, request: Request, name: str) -> Response:
        """Remove someone, and end their password, tokens, sessions and the links that they made.

        A colleague as whom they may have signed in needs a new link, and has no `last_signed_in`.
        """
        by, token = cast(User, request.user), cast(str, request.auth or "")
        colleagues = actions.remove(queries.staff_user(name), by=by, token=token)
        if by in colleagues and not token:
            update_session_auth_hash(request, by)
        return Response(status=204)


router = SimpleRouter()
router.register("staff", StaffViewSet, "staff")
urlpatterns = router.urls
