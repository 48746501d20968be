from rest_framework.routers import SimpleRouter

from annotate.api.judges import JoiningViewSet, JudgeViewSet
from annotate.api.judging import JudgingViewSet
from annotate.api.studies import StudyViewSet

router = SimpleRouter()
router.register("studies", JudgingViewSet, basename="judging")
router.register("studies", StudyViewSet)
router.register("studies", JoiningViewSet, basename="joining")
router.register(r"studies/(?P<slug>[^/-][^/]*)/judges", JudgeViewSet)
urlpatterns = router.urls
