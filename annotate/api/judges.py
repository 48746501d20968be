"""The routes by which people become judges, and by which staff manage them."""

from typing import cast

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import outcomes, queries
from annotate.actions import joining, judges, judging, studies
from annotate.api.judging import IsJudge, JudgeTokenAuthentication
from annotate.models import Judge, Study
from annotate.serializers.judges import (
    EndingSerializer,
    ExclusionSerializer,
    ExpertSerializer,
    InvitationSerializer,
    InvitationsSerializer,
    JudgeNamesSerializer,
    JudgeProgressSerializer,
    JudgeStandingSerializer,
    ModelMarkSerializer,
    ParticipantSerializer,
    StudyLinkSerializer,
)
from causalweb.accounts.access import MayExplore
from causalweb.web.parameters import BoundedJSONParser, parse

_INVITED = {201: InvitationSerializer}
_LINK_PARAMETERS = [
    OpenApiParameter(name, description=meaning)
    for meaning, names in {
        "The participant's id on a platform.": joining.PARTICIPANT_PARAMETERS,
        "The platform's id of the study.": joining.STUDY_PARAMETERS,
        "The platform's id of this submission.": joining.SESSION_PARAMETERS,
    }.items()
    for name in names
]


class JoiningViewSet(viewsets.GenericViewSet):
    """The ways into a study without a personal link, and the way out."""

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

    @extend_schema(
        request=ParticipantSerializer,
        parameters=_LINK_PARAMETERS,
        responses=dict.fromkeys((200, 201), InvitationSerializer),
    )
    @action(
        detail=True,
        methods=["post"],
        url_path="join/(?P<token>[^/]+)",
        permission_classes=[AllowAny],
    )
    def join(self, request: Request, slug: str, token: str) -> Response:
        """Become a judge, with the last part of the shared link: 201, or 200 on coming back.

        A full study's 409 also has `outcome`, `code` and `return_url`.
        """
        study = queries.get_shared_study(slug, token)
        sent = parse(ParticipantSerializer, request.data)
        arrival = joining.Arrival.of(token, request.query_params, sent["participant"])
        try:
            invitation, is_new = joining.join(study, arrival, consent=sent["consent"])
        except joining.TurnedAway as refusal:
            reply = {"detail": str(refusal), **EndingSerializer(refusal).data}
            return Response(reply, status=status.HTTP_409_CONFLICT)
        return Response(InvitationSerializer(invitation).data, status=201 if is_new else 200)

    @extend_schema(request=None, responses=JudgeStandingSerializer, tags=["judging"])
    @action(
        detail=True,
        methods=["post"],
        authentication_classes=[JudgeTokenAuthentication],
        permission_classes=[IsJudge],
    )
    def finish(self, request: Request, slug: str) -> Response:
        """Finish without waiting for items that others hold. 409 until the work is done."""
        standing = judging.finish(cast(Judge, request.auth))
        return Response(JudgeStandingSerializer(standing).data)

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
        sent = parse(JudgeNamesSerializer, request.data)
        added = {"judges": judges.add_judges(queries.get_study(slug), **sent)}
        return Response(InvitationsSerializer(added).data, status=status.HTTP_201_CREATED)

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    @action(detail=False, url_path=outcomes.FILE_PATTERN)
    def outcomes(self, request: Request, slug: str, ending: str) -> FileResponse:
        """Who earned which outcome and code, with their names and the platform's ids."""
        return outcomes.download(queries.get_study(slug), ending)

    def destroy(self, request: Request, slug: str, number: str) -> Response:
        """Forget the judge's name, ids and link. Their judgments stay, under the pseudonym."""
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
        """Undo an exclusion, or let a judge who was turned away or ended early go on."""
        judges.restore(self.get_object())
        return self._reply()

    @extend_schema(request=ExpertSerializer)
    @action(detail=True, methods=["post"])
    def expert(self, request: Request, slug: str, number: str) -> Response:
        """Make the judge the study's one expert, or an ordinary judge again."""
        judges.mark_expert(self.get_object(), **parse(ExpertSerializer, request.data))
        return self._reply()

    @extend_schema(request=ModelMarkSerializer)
    @action(detail=True, methods=["post"])
    def model(self, request: Request, slug: str, number: str) -> Response:
        """Mark the judge as a model, which is never counted among people, or as a person."""
        judges.mark_model(self.get_object(), **parse(ModelMarkSerializer, request.data))
        return self._reply()

    def _reply(self) -> Response:
        return Response(self.get_serializer(queries.by_judge([self.get_object()])[0]).data)
