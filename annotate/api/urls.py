from rest_framework.routers import SimpleRouter

from annotate.api.judging import JudgingViewSet
from annotate.api.studies import JudgeViewSet, StudyViewSet

router = SimpleRouter()
router.register("studies", JudgingViewSet, basename="judging")
router.register("studies", StudyViewSet)
router.register(r"studies/(?P<slug>[^/-][^/]*)/judges", JudgeViewSet)
urlpatterns = router.urls
