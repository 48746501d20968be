"""The routes by which staff run a study, and by which people join one."""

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

from annotate import exports, queries, serializers
from annotate.actions import imports, judges, studies
from annotate.models import Judge, Study
from annotate.presets import PRESETS, new_study
from causalweb.accounts.access import MayExplore
from causalweb.web.parameters import BoundedJSONParser, parse

_INVITED = {201: serializers.InvitationSerializer}


class StudyViewSet(viewsets.ReadOnlyModelViewSet):
    """Studies, for staff. The routes under `judging` are for their judges."""

    queryset = queries.studies().select_related("gold_dataset").prefetch_related("question_set")
    serializer_class = serializers.StudySerializer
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
        studies.score_ahead(study)
        return self._reply(study)

    @extend_schema(request=None, responses=_INVITED)
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, slug: str) -> Response:
        """A judge's link to a short copy of the study, whose answers count for nothing."""
        return _invited(judges.admit(studies.make_preview(self.get_object())))

    @extend_schema(responses=serializers.StudyProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, slug: str) -> Response:
        """The answers so far, and anything that could spoil the study."""
        study = self.get_object()
        return Response({**asdict(queries.totals(study)), "warnings": queries.warnings(study)})

    @extend_schema(
        parameters=[serializers.NotedSerializer],
        responses=serializers.ItemProgressSerializer(many=True),
    )
    @action(detail=True)
    def items(self, request: Request, slug: str) -> Response:
        """Each item's answers, skips, flags and comments."""
        filters = parse(serializers.NotedSerializer, request.query_params)
        page = self.paginate_queryset(queries.item_tasks(self.get_object(), **filters)) or []
        reply = serializers.ItemProgressSerializer(queries.by_item(page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(request=None, responses={201: serializers.StudyLinkSerializer})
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
        return _invited(
            judges.join(study, **parse(serializers.ParticipantSerializer, request.data))
        )

    @extend_schema(request=None, responses=_INVITED)
    @action(detail=True, methods=["post"], permission_classes=[MayExplore])
    def practise(self, request: Request, slug: str) -> Response:
        """Become a judge of a practice study, for some days. 409 while it is full."""
        return _invited(judges.admit_visitor(queries.get_practice_study(slug)))

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    @action(detail=True, url_path=f"export/{exports.FILE_PATTERN}")
    def export(self, request: Request, slug: str, name: str) -> FileResponse:
        """A table, such as `long.csv` or `wide.xlsx`, or the whole study as `archive.zip`."""
        return exports.download(self.get_object(), name)

    @extend_schema(request=serializers.ArchiveSerializer, responses={201: serializer_class})
    @action(detail=False, methods=["post"], url_path="-/import", parser_classes=[MultiPartParser])
    def import_archive(self, request: Request) -> Response:
        """Import a study's archive, as a closed study."""
        sent = parse(serializers.ArchiveSerializer, request.data)
        study = imports.import_study(sent["file"], slug=sent["slug"])
        return self._reply(study, status.HTTP_201_CREATED)

    @extend_schema(responses=serializers.PresetSerializer(many=True))
    @action(detail=False, url_path="-/presets")
    def presets(self, request: Request) -> Response:
        """The presets, each for one kind of item."""
        page = self.paginate_queryset(list(PRESETS.values()))
        return self.get_paginated_response(serializers.PresetSerializer(page, many=True).data)

    def _reply(self, study: Study, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(study).data, status=code)


def _invited(invitation: judges.JudgeInvitation) -> Response:
    return Response(
        serializers.InvitationSerializer(invitation).data, status=status.HTTP_201_CREATED
    )


class JudgeViewSet(viewsets.GenericViewSet):
    """A study's judges, by their number. For staff."""

    queryset = Judge.objects.none()  # tells OpenAPI the type of the number
    serializer_class = serializers.JudgeProgressSerializer
    lookup_field = "number"
    lookup_value_regex = "[0-9]{1,9}"

    def get_object(self) -> Judge:
        return queries.get_judge(queries.get_study(self.kwargs["slug"]), self.kwargs["number"])

    def list(self, request: Request, slug: str) -> Response:
        """Each judge's progress."""
        page = self.paginate_queryset(queries.get_study(slug).judges.all()) or []
        reply = self.get_serializer(queries.by_judge(page), many=True)
        return self.get_paginated_response(reply.data)

    @extend_schema(
        request=serializers.JudgeNamesSerializer, responses={201: serializers.InvitationsSerializer}
    )
    def create(self, request: Request, slug: str) -> Response:
        """Add a judge for each name. Their links and tokens are given only now."""
        names = parse(serializers.JudgeNamesSerializer, request.data)["names"]
        added = {"judges": judges.add_judges(queries.get_study(slug), names)}
        return Response(
            serializers.InvitationsSerializer(added).data, status=status.HTTP_201_CREATED
        )

    def destroy(self, request: Request, slug: str, number: str) -> Response:
        """Forget the judge's name and link. Their judgments stay, under the pseudonym."""
        judges.remove_judge(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={201: serializers.InvitationSerializer})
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
        return Response(self.get_serializer(queries.by_judge([self.get_object()])[0]).data)
