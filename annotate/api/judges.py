from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import progress, queries, serializers
from annotate.actions import judges
from annotate.api import replies
from annotate.api.studies import invited
from annotate.models import Judge
from causalweb.web.parameters import parse


class JudgeViewSet(viewsets.GenericViewSet):
    """A study's judges, by their number. For staff."""

    queryset = Judge.objects.none()  # tells OpenAPI the type of the number
    serializer_class = replies.JudgeProgressSerializer
    lookup_field = "number"
    lookup_value_regex = "[0-9]{1,9}"

    def get_object(self) -> Judge:
        return queries.get_judge(queries.get_study(self.kwargs["slug"]), self.kwargs["number"])

    def list(self, request: Request, slug: str) -> Response:
        """Each judge's progress."""
        page = self.paginate_queryset(queries.get_study(slug).judges.all()) or []
        reply = self.get_serializer(progress.by_judge(page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(
        request=serializers.JudgeNamesSerializer, responses={201: replies.InvitationsSerializer}
    )
    def create(self, request: Request, slug: str) -> Response:
        """Add a judge for each name. Their links and tokens are given only now."""
        names = parse(serializers.JudgeNamesSerializer, request.data)["names"]
        added = {"judges": judges.add_judges(queries.get_study(slug), names)}
        return Response(replies.InvitationsSerializer(added).data, status=status.HTTP_201_CREATED)

    def destroy(self, request: Request, slug: str, number: str) -> Response:
        """Forget the judge's name and link. Their judgments stay, under the pseudonym."""
        judges.remove_judge(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={201: replies.InvitationSerializer})
    @action(detail=True, methods=["post"])
    def link(self, request: Request, slug: str, number: str) -> Response:
        """A new link, in place of the last."""
        return invited(judges.issue_link(self.get_object()))

    @extend_schema(responses={204: None})
    @link.mapping.delete
    def revoke_link(self, request: Request, slug: str, number: str) -> Response:
        """Keep the judge out. Their answers still count."""
        judges.revoke_link(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=serializers.ExclusionSerializer)
    @action(detail=True, methods=["post"])
    def exclude(self, request: Request, slug: str, number: str) -> Response:
        """Stop the judge, leave their answers out, and give their places to others."""
        judges.exclude(self.get_object(), **parse(serializers.ExclusionSerializer, request.data))
        return self._reply()

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, slug: str, number: str) -> Response:
        """Undo an exclusion."""
        judges.restore(self.get_object())
        return self._reply()

    @extend_schema(request=serializers.ExpertSerializer)
    @action(detail=True, methods=["post"])
    def expert(self, request: Request, slug: str, number: str) -> Response:
        """Make the judge the study's one expert, or an ordinary judge again."""
        judges.mark_expert(self.get_object(), **parse(serializers.ExpertSerializer, request.data))
        return self._reply()

    def _reply(self) -> Response:
        return Response(self.get_serializer(progress.by_judge([self.get_object()])[0]).data)
