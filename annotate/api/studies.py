"""The routes by which staff run a study."""

from dataclasses import asdict

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import exports, queries
from annotate.actions import imports, links, studies
from annotate.models import Study
from annotate.presets import PRESETS, new_study
from annotate.serializers.links import LinksSerializer
from annotate.serializers.studies import (
    ArchiveSerializer,
    ExportParameters,
    ItemProgressSerializer,
    NewStudySerializer,
    NotedSerializer,
    PresetSerializer,
    StateChangeSerializer,
    StudyProgressSerializer,
    StudySerializer,
    StudySettingsSerializer,
)
from causalweb.networks.assessments.api import AssessmentSerializer
from causalweb.web.parameters import BoundedJSONParser, parse


class StudyViewSet(viewsets.ReadOnlyModelViewSet):
    """Studies, for staff. The routes under `judging` are for their judges."""

    queryset = queries.studies().select_related("gold_dataset").prefetch_related("question_set")
    serializer_class = StudySerializer
    parser_classes = [BoundedJSONParser]
    lookup_field = "slug"
    lookup_value_regex = "[^/-][^/]*"

    def get_object(self) -> Study:
        return queries.get_study(self.kwargs["slug"])

    @extend_schema(request=NewStudySerializer, responses={201: serializer_class})
    def create(self, request: Request) -> Response:
        """Make a draft from a preset, from another study, or with questions of its own."""
        study = new_study(**parse(NewStudySerializer, request.data))
        return self._reply(studies.create_study(study), status.HTTP_201_CREATED)

    @extend_schema(request=StudySettingsSerializer)
    def partial_update(self, request: Request, slug: str) -> Response:
        """Change settings or questions. What judges see is fixed once there are answers (409)."""
        settings = parse(StudySettingsSerializer, request.data)
        return self._reply(studies.update_study(self.get_object(), **settings))

    def destroy(self, request: Request, slug: str) -> Response:
        """Delete a draft or a closed study, with its judgments."""
        studies.delete_study(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=StateChangeSerializer)
    @action(detail=True, methods=["post"])
    def state(self, request: Request, slug: str) -> Response:
        """Open, pause or close the study."""
        study = self.get_object()
        studies.set_state(study, **parse(StateChangeSerializer, request.data))
        return self._reply(study)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def score(self, request: Request, slug: str) -> Response:
        """Queue `scoring_run` again, if slow systems still have items to score."""
        study = self.get_object()
        study.scoring_run = studies.resume_scoring(study) or study.scoring_run
        return self._reply(study)

    @extend_schema(responses=StudyProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, slug: str) -> Response:
        """The answers so far, and anything that could spoil the study."""
        study = self.get_object()
        return Response({**asdict(queries.totals(study)), "warnings": queries.warnings(study)})

    @extend_schema(
        parameters=[NotedSerializer],
        responses=ItemProgressSerializer(many=True),
    )
    @action(detail=True)
    def items(self, request: Request, slug: str) -> Response:
        """Each item's answers, skips, flags and comments."""
        filters = parse(NotedSerializer, request.query_params)
        page = self.paginate_queryset(queries.item_tasks(self.get_object(), **filters)) or []
        reply = ItemProgressSerializer(queries.by_item(page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(parameters=[ExportParameters], responses={(200, "*/*"): OpenApiTypes.BINARY})
    @action(detail=True, url_path=f"export/{exports.FILE_PATTERN}")
    def export(self, request: Request, slug: str, name: str) -> FileResponse:
        """A table, such as `long.csv` or `wide.xlsx`, or the whole study as `archive.zip`."""
        return exports.download(
            self.get_object(), name, **parse(ExportParameters, request.query_params)
        )

    @extend_schema(request=ArchiveSerializer, responses={201: serializer_class})
    @action(detail=False, methods=["post"], url_path="-/import", parser_classes=[MultiPartParser])
    def import_archive(self, request: Request) -> Response:
        """Import a study's archive, as a closed study."""
        sent = parse(ArchiveSerializer, request.data)
        study = imports.import_study(sent["file"], slug=sent["slug"])
        return self._reply(study, status.HTTP_201_CREATED)

    @extend_schema(request=LinksSerializer, responses=dict.fromkeys((200, 201), serializer_class))
    @action(detail=False, methods=["post"], url_path="-/links")
    def send_links(self, request: Request) -> Response:
        """Make a draft about a network's links, or give the one that they have already (200)."""
        study, is_new = links.send_links(**parse(LinksSerializer, request.data))
        return self._reply(study, status.HTTP_201_CREATED if is_new else status.HTTP_200_OK)

    @extend_schema(request=None, responses=AssessmentSerializer)
    @action(detail=True, methods=["post"])
    def assessment(self, request: Request, slug: str) -> Response:
        """Publish a closed study's consensus to the network whose links or claims it judged."""
        return Response(AssessmentSerializer(links.publish(self.get_object())).data)

    @extend_schema(responses={204: None})
    @assessment.mapping.delete
    def withdraw_assessment(self, request: Request, slug: str) -> Response:
        """Withdraw the study's consensus from the network."""
        links.withdraw(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=PresetSerializer(many=True))
    @action(detail=False, url_path="-/presets")
    def presets(self, request: Request) -> Response:
        """The presets, each for one kind of item."""
        page = self.paginate_queryset(list(PRESETS.values()))
        return self.get_paginated_response(PresetSerializer(page, many=True).data)

    def _reply(self, study: Study, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(study).data, status=code)
