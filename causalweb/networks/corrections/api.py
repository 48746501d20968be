from typing import cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, permissions, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from causalweb.accounts.access import MayExplore
from causalweb.accounts.models import User
from causalweb.core.network.corrections import CorrectionKind
from causalweb.networks.corrections import actions, queries, serializers
from causalweb.networks.models import Correction, Network
from causalweb.networks.queries import network_for
from causalweb.web.parameters import parse

_SIGNED = serializers.SignedCorrectionSerializer
_MADE = {200: _SIGNED(many=True), 201: _SIGNED(many=True)}


class StaffWriteViewSet(viewsets.GenericViewSet):
    # Explorers may read, and only staff may write. A docstring would reach the API's description.
    def get_permissions(self) -> list[permissions.BasePermission]:
        reads = self.request.method in permissions.SAFE_METHODS
        return [MayExplore() if reads else permissions.IsAdminUser()]


class CorrectionViewSet(mixins.ListModelMixin, StaffWriteViewSet):
    queryset = Correction.objects.none()
    lookup_value_regex = "[0-9]{1,18}"

    def get_serializer_class(self) -> type[Serializer]:
        return _SIGNED if self.request.user.is_staff else serializers.CorrectionSerializer

    def get_queryset(self) -> QuerySet[Correction]:
        undone = parse(serializers.ListingSerializer, self.request.query_params)["undone"]
        return queries.corrections_of(self._network(), undone=undone and self.request.user.is_staff)

    @extend_schema(parameters=[serializers.ListingSerializer], responses=_SIGNED(many=True))
    def list(self, request: Request, name: str) -> Response:
        """A network's corrections in force, the newest first."""
        return super().list(request)

    @extend_schema(request=serializers.StrikeClaimSerializer, responses=_MADE)
    @action(["POST"], detail=False, url_path="strike-claim", pagination_class=None)
    def strike_claim(self, request: Request, name: str) -> Response:
        """Strike out a claim, with its document's repeats of it."""
        return self._correct(CorrectionKind.CLAIM, serializers.StrikeClaimSerializer)

    @extend_schema(request=serializers.HideSerializer, responses=_MADE)
    @action(["POST"], detail=False, url_path="hide-link", pagination_class=None)
    def hide_link(self, request: Request, name: str) -> Response:
        """Withdraw every claim about two concepts and their narrower forms."""
        return self._correct(CorrectionKind.LINK, serializers.HideSerializer)

    @extend_schema(request=serializers.HideSerializer, responses=_MADE)
    @action(["POST"], detail=False, url_path="hide-edge", pagination_class=None)
    def hide_edge(self, request: Request, name: str) -> Response:
        """Take an edge out of the explorer's lists. Scores stay as they are."""
        return self._correct(CorrectionKind.EDGE, serializers.HideSerializer)

    @extend_schema(request=serializers.JoinSerializer, responses=_MADE)
    @action(["POST"], detail=False, url_path="join-concepts", pagination_class=None)
    def join_concepts(self, request: Request, name: str) -> Response:
        """Read one concept, with its narrower forms, as another."""
        return self._correct(CorrectionKind.JOIN, serializers.JoinSerializer)

    @extend_schema(request=None, responses=_SIGNED)
    @action(["POST"], detail=True)
    def undo(self, request: Request, name: str, pk: str) -> Response:
        """Undo a correction. It is kept as history."""
        correction = queries.get_correction(self._network(), int(pk))
        actions.undo(correction, user=cast(User, request.user))
        return Response(_SIGNED(correction).data)

    def _network(self) -> Network:
        return network_for(self.request.user, self.kwargs["name"])

    def _correct(self, kind: CorrectionKind, asks: type[Serializer]) -> Response:
        asked, user = parse(asks, self.request.data), cast(User, self.request.user)
        made, is_new = actions.correct(self._network(), kind, user=user, **asked)
        return Response(_SIGNED(made, many=True).data, status=201 if is_new else 200)
