"""Pages and routes name their judgments by a study's `slug`, or by the `key` of an upload."""

from django.http import QueryDict

from annotate.findings import queries, serializers
from annotate.findings.judged import Judged, Options
from annotate.queries import get_study
from causalweb.core.errors import InputError
from causalweb.web.parsing import parse
from causalweb.web.uploads import without_folders


def judged_at(query: QueryDict, *, slug: str = "", key: str = "") -> Judged:
    if slug:
        return study_at(query, slug)
    try:
        return queries.judged_upload(key, **parse(serializers.UploadOptionsSerializer, query))
    except InputError as error:
        raise InputError(without_folders(str(error))) from error


def study_at(query: QueryDict, slug: str) -> queries.JudgedStudy:
    options = Options(**parse(serializers.StudyOptionsSerializer, query))
    return queries.judged_study(get_study(slug), options)
