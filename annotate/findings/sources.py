"""Pages and routes name their judgments by a study's `slug`, or by the `key` of an upload."""

from dataclasses import dataclass

from django.http import QueryDict

from annotate.findings import queries, serializers
from annotate.findings.judged import Judged, Options
from annotate.queries import get_study
from causalweb.core.errors import InputError
from causalweb.core.ratings import RatingsRead, match_ratings, ratings_in
from causalweb.core.ratings.columns import SHAPES
from causalweb.core.stats import Level
from causalweb.web import uploads
from causalweb.web.choices import choices_in
from causalweb.web.parameters import parse


@dataclass(frozen=True, kw_only=True)
class JudgedUpload(Judged):
    read: RatingsRead


def judged_at(query: QueryDict, *, slug: str = "", key: str = "") -> Judged:
    return study_at(query, slug) if slug else upload_at(query, key)


def study_at(query: QueryDict, slug: str) -> queries.JudgedStudy:
    options = Options(**parse(serializers.StudyOptionsSerializer, query))
    return queries.judged_study(get_study(slug), options)


def upload_at(query: QueryDict, key: str) -> JudgedUpload:
    [path, *_] = uploads.paths(key)
    options = Options(**parse(serializers.OptionsSerializer, query))
    try:
        read = ratings_in(match_ratings(path, choices_in(query, SHAPES)))
    except InputError as error:
        raise InputError(uploads.without_folders(str(error))) from error
    level = Level(options.level or read.level)
    return JudgedUpload(
        name=path.name, ratings=read.ratings, level=level, options=options, read=read
    )
