"""The routes for judges, who send the token of their link."""

from typing import cast

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.authentication import TokenAuthentication
from rest_framework.decorators import action
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate import queries
from annotate.actions import judges, judging, notes
from annotate.models import Judge, Judgment
from annotate.serializers.judges import JudgeStandingSerializer
from annotate.serializers.judging import (
    AnswerSerializer,
    AssignmentSerializer,
    JudgeSheetSerializer,
    NoteSerializer,
    ReceiptSerializer,
    ReceiptWithNextSerializer,
)
from annotate.sheets import sheet_of, sheets_of
from causalweb.web.parameters import parse

# Made once, since setting up their fields takes longer than using them.
_SHEET, _RECEIPT = JudgeSheetSerializer(), ReceiptSerializer()


class JudgeTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Judge]:
        if not (judge := queries.judge_with_token(key)):
            raise AuthenticationFailed("This is not a judge's token, or it has been revoked.")
        return AnonymousUser(), judge


class JudgeTokenScheme(TokenScheme):  # type: ignore[no-untyped-call]
    """Tells a judge's token from a staff token in the OpenAPI description."""

    target_class = f"{__name__}.JudgeTokenAuthentication"
    name = "judgeToken"
    priority = 0


class IsJudge(BasePermission):
    message = "This token is for another study."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Judge) and request.auth.study.slug == view.kwargs["slug"]


@extend_schema(tags=["judging"])
class JudgingViewSet(viewsets.GenericViewSet):
    authentication_classes = [JudgeTokenAuthentication]
    permission_classes = [IsJudge]
    queryset = queries.studies().none()  # tells OpenAPI the type of the slug
    lookup_field = "slug"
    lookup_value_regex = "[^/-][^/]*"

    @property
    def judge(self) -> Judge:
        return cast(Judge, self.request.auth)

    @extend_schema(responses=JudgeStandingSerializer)
    @action(detail=True)
    def me(self, request: Request, slug: str) -> Response:
        """Where the judge stands, with the study's consent text and instructions."""
        return Response(JudgeStandingSerializer(judging.conclude(self.judge)).data)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def consent(self, request: Request, slug: str) -> Response:
        """Accept the study's consent text."""
        judges.give_consent(self.judge)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={200: JudgeSheetSerializer, 204: None})
    @action(detail=True)
    def next(self, request: Request, slug: str) -> Response:
        """The item to answer now, until it is answered or skipped. 204 when none is left."""
        if not (assignment := judging.next_assignment(self.judge)):
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(_SHEET.to_representation(sheet_of(assignment, None)))

    @extend_schema(
        request=AnswerSerializer,
        responses=dict.fromkeys((200, 201), ReceiptWithNextSerializer),
    )
    @action(detail=True, methods=["post"])
    def judgments(self, request: Request, slug: str) -> Response:
        """Answer: 201, or 200 for a repeat. Another answer needs the current revision, or 409."""
        sent = parse(AnswerSerializer, request.data)
        receipt = judging.submit(self.judge, via=Judgment.Via.API, **sent)
        reply = _RECEIPT.to_representation(sheet_of(receipt.assignment, receipt.judgment))
        following = receipt.following and sheet_of(receipt.following, None)
        reply["next"] = following and _SHEET.to_representation(following)
        return Response(reply, status=201 if receipt.is_new else 200)

    @extend_schema(request=AssignmentSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def skips(self, request: Request, slug: str) -> Response:
        """Pass an item on to another judge."""
        judging.skip(self.judge, **parse(AssignmentSerializer, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=NoteSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def notes(self, request: Request, slug: str) -> Response:
        """Set an item's flag and comment."""
        notes.leave_note(self.judge, **parse(NoteSerializer, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=JudgeSheetSerializer(many=True))
    @action(detail=True)
    def assignments(self, request: Request, slug: str) -> Response:
        """All that the judge has been given, with their answers and any revealed scores."""
        page = self.paginate_queryset(queries.assignments_of(self.judge)) or []
        reply = JudgeSheetSerializer(sheets_of(self.judge, page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(request=None, responses={204: None})
    @action(detail=True, methods=["post"])
    def reveal(self, request: Request, slug: str) -> Response:
        """Reveal scores that wait for the end. The judge's answers become final."""
        judging.reveal_scores(self.judge)
        return Response(status=status.HTTP_204_NO_CONTENT)
