from dataclasses import asdict

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import progress, queries, serializers
from annotate.actions import judges, restoring, scoring, studies
from annotate.api import replies
from annotate.exports import files
from annotate.models import Study
from annotate.presets import PRESETS, new_study
from causalweb.accounts.access import MayExplore
from causalweb.web.bodies import BoundedJSONParser
from causalweb.web.parameters import parse

_INVITED = {201: replies.InvitationSerializer}


class StudyViewSet(viewsets.ReadOnlyModelViewSet):
    """Studies, for staff. The routes under `judging` are for their judges."""

    queryset = queries.studies().select_related("gold_dataset")
    serializer_class = replies.StudySerializer
    parser_classes = [BoundedJSONParser]
    lookup_field = "slug"
    lookup_value_regex = "[^/-][^/]*"

    def get_object(self) -> Study:
        return queries.get_study(self.kwargs["slug"])

    @extend_schema(request=serializers.NewStudySerializer, responses={201: serializer_class})
    def create(self, request: Request) -> Response:
        """Make a draft from a preset."""
        study = new_study(**parse(serializers.NewStudySerializer, request.data))
        return self._reply(studies.create_study(study), status.HTTP_201_CREATED)

    @extend_schema(request=serializers.StudySettingsSerializer)
    def partial_update(self, request: Request, slug: str) -> Response:
        """Change settings. What judges see is fixed once there are answers (409)."""
        settings = parse(serializers.StudySettingsSerializer, request.data)
        return self._reply(studies.update_study(self.get_object(), **settings))

    def destroy(self, request: Request, slug: str) -> Response:
        """Delete a draft or a closed study, with its judgments."""
        studies.delete_study(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=serializers.StateChangeSerializer)
    @action(detail=True, methods=["post"])
    def state(self, request: Request, slug: str) -> Response:
        """Open, pause or close the study."""
        study = self.get_object()
        studies.set_state(study, **parse(serializers.StateChangeSerializer, request.data))
        return self._reply(study)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def score(self, request: Request, slug: str) -> Response:
        """Queue `scoring_run` again, if slow systems still have items to score."""
        study = self.get_object()
        scoring.score_ahead(study)
        return self._reply(study)

    @extend_schema(request=None, responses=_INVITED)
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, slug: str) -> Response:
        """A judge's link to a short copy of the study, whose answers count for nothing."""
        return invited(judges.admit(studies.make_preview(self.get_object())))

    @extend_schema(responses=replies.StudyProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, slug: str) -> Response:
        """The answers so far, and anything that could spoil the study."""
        study = self.get_object()
        return Response({**asdict(progress.totals(study)), "warnings": progress.warnings(study)})

    @extend_schema(
        parameters=[serializers.NotedSerializer],
        responses=replies.ItemProgressSerializer(many=True),
    )
    @action(detail=True)
    def items(self, request: Request, slug: str) -> Response:
        """Each item's answers, skips, flags and comments."""
        filters = parse(serializers.NotedSerializer, request.query_params)
        page = self.paginate_queryset(progress.tasks(self.get_object(), **filters)) or []
        reply = replies.ItemProgressSerializer(progress.by_item(page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(request=None, responses={201: replies.StudyLinkSerializer})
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

    @extend_schema(request=serializers.ParticipantSerializer, responses=_INVITED)
    @action(
        detail=True,
        methods=["post"],
        url_path="join/(?P<token>[^/]+)",
        permission_classes=[AllowAny],
    )
    def join(self, request: Request, slug: str, token: str) -> Response:
        """Become a judge, with the last part of the shared link."""
        study = queries.get_shared_study(slug, token)
        return invited(judges.join(study, **parse(serializers.ParticipantSerializer, request.data)))

    @extend_schema(request=None, responses=_INVITED)
    @action(detail=True, methods=["post"], permission_classes=[MayExplore])
    def practise(self, request: Request, slug: str) -> Response:
        """Become a judge of a practice study."""
        return invited(judges.admit(queries.get_practice_study(slug)))

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    @action(detail=True, url_path=f"export/{files.FILE_PATTERN}")
    def export(self, request: Request, slug: str, name: str) -> FileResponse:
        """A table, such as `long.csv` or `wide.xlsx`, or the whole study as `archive.zip`."""
        return files.download(self.get_object(), name)

    @extend_schema(request=serializers.ArchiveSerializer, responses={201: serializer_class})
    @action(detail=False, methods=["post"], url_path="-/import", parser_classes=[MultiPartParser])
    def import_archive(self, request: Request) -> Response:
        """Import a study's archive, as a closed study."""
        sent = parse(serializers.ArchiveSerializer, request.data)
        study = restoring.import_study(sent["file"], slug=sent["slug"])
        return self._reply(study, status.HTTP_201_CREATED)

    @extend_schema(responses=replies.PresetSerializer(many=True))
    @action(detail=False, url_path="-/presets")
    def presets(self, request: Request) -> Response:
        """The presets, each for one kind of item."""
        page = self.paginate_queryset(list(PRESETS.values()))
        return self.get_paginated_response(replies.PresetSerializer(page, many=True).data)

    def _reply(self, study: Study, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(study).data, status=code)


def invited(invitation: judges.Invitation) -> Response:
    return Response(replies.InvitationSerializer(invitation).data, status=status.HTTP_201_CREATED)
