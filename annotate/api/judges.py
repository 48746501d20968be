"""The routes by which people become judges, and by which staff manage them."""

from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import queries
from annotate.actions import judges, studies
from annotate.models import Judge, Study
from annotate.serializers.judges import (
    ExclusionSerializer,
    ExpertSerializer,
    InvitationSerializer,
    InvitationsSerializer,
    JudgeNamesSerializer,
    JudgeProgressSerializer,
    ParticipantSerializer,
    StudyLinkSerializer,
)
from causalweb.accounts.access import MayExplore
from causalweb.web.parameters import BoundedJSONParser, parse

_INVITED = {201: InvitationSerializer}


class JoiningViewSet(viewsets.GenericViewSet):
    """The ways into a study without a personal link."""

    queryset = queries.studies().none()  # tells OpenAPI the type of the slug
    parser_classes = [BoundedJSONParser]
    lookup_field = "slug"
    lookup_value_regex = "[^/-][^/]*"

    def get_object(self) -> Study:
        return queries.get_study(self.kwargs["slug"])

    @extend_schema(request=None, responses=_INVITED)
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, slug: str) -> Response:
        """A judge's link to a short copy of the study, whose answers count for nothing."""
        return _invited(judges.admit(studies.make_preview(self.get_object())))

    @extend_schema(request=None, responses={201: StudyLinkSerializer})
    @action(detail=True, methods=["post"], url_path="shared-link")
    def shared_link(self, request: Request, slug: str) -> Response:
        """One link by which anybody can join, in place of the last."""
        link = judges.issue_shared_link(self.get_object())
        return Response({"link": link}, status=status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    @shared_link.mapping.delete
    def revoke_shared_link(self, request: Request, slug: str) -> Response:
        """Those who have joined keep their own links."""
        judges.revoke_shared_link(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=ParticipantSerializer, responses=_INVITED)
    @action(
        detail=True,
        methods=["post"],
        url_path="join/(?P<token>[^/]+)",
        permission_classes=[AllowAny],
    )
    def join(self, request: Request, slug: str, token: str) -> Response:
        """Become a judge, with the last part of the shared link."""
        study = queries.get_shared_study(slug, token)
        return _invited(judges.join(study, **parse(ParticipantSerializer, request.data)))

    @extend_schema(request=None, responses=_INVITED)
    @action(detail=True, methods=["post"], permission_classes=[MayExplore])
    def practise(self, request: Request, slug: str) -> Response:
        """Become a judge of a practice study, for some days. 409 while it is full."""
        return _invited(judges.admit_visitor(queries.get_practice_study(slug)))


def _invited(invitation: judges.JudgeInvitation) -> Response:
    return Response(InvitationSerializer(invitation).data, status=status.HTTP_201_CREATED)


class JudgeViewSet(viewsets.GenericViewSet):
    """A study's judges, by their number. For staff."""

    queryset = Judge.objects.none()  # tells OpenAPI the type of the number
    serializer_class = JudgeProgressSerializer
    lookup_field = "number"
    lookup_value_regex = "[0-9]{1,9}"

    def get_object(self) -> Judge:
        return queries.get_judge(queries.get_study(self.kwargs["slug"]), self.kwargs["number"])

    def list(self, request: Request, slug: str) -> Response:
        """Each judge's progress."""
        page = self.paginate_queryset(queries.get_study(slug).judges.all()) or []
        reply = self.get_serializer(queries.by_judge(page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(request=JudgeNamesSerializer, responses={201: InvitationsSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Add a judge for each name. Their links and tokens are given only now."""
        names = parse(JudgeNamesSerializer, request.data)["names"]
        added = {"judges": judges.add_judges(queries.get_study(slug), names)}
        return Response(InvitationsSerializer(added).data, status=status.HTTP_201_CREATED)

    def destroy(self, request: Request, slug: str, number: str) -> Response:
        """Forget the judge's name and link. Their judgments stay, under the pseudonym."""
        judges.remove_judge(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={201: InvitationSerializer})
    @action(detail=True, methods=["post"])
    def link(self, request: Request, slug: str, number: str) -> Response:
        """A new link, in place of the last."""
        return _invited(judges.issue_link(self.get_object()))

    @extend_schema(responses={204: None})
    @link.mapping.delete
    def revoke_link(self, request: Request, slug: str, number: str) -> Response:
        """Keep the judge out. Their answers still count."""
        judges.revoke_link(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=ExclusionSerializer)
    @action(detail=True, methods=["post"])
    def exclude(self, request: Request, slug: str, number: str) -> Response:
        """Stop the judge, leave their answers out, and give their places to others."""
        judges.exclude(self.get_object(), **parse(ExclusionSerializer, request.data))
        return self._reply()

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, slug: str, number: str) -> Response:
        """Undo an exclusion."""
        judges.restore(self.get_object())
        return self._reply()

    @extend_schema(request=ExpertSerializer)
    @action(detail=True, methods=["post"])
    def expert(self, request: Request, slug: str, number: str) -> Response:
        """Make the judge the study's one expert, or an ordinary judge again."""
        judges.mark_expert(self.get_object(), **parse(ExpertSerializer, request.data))
        return self._reply()

    def _reply(self) -> Response:
        return Response(self.get_serializer(queries.by_judge([self.get_object()])[0]).data)
