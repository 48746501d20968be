"""Recording that a judge could have seen the systems' scores outside their own pages."""

from django.utils import timezone

from annotate.models import Judge


def unblind(judge: Judge) -> None:
    """Their later judgments are not blind. The earlier ones stay so, and none becomes final."""
    if judge.is_blind:
        judge.unblinded_at = now = timezone.now()
        Judge.objects.filter(pk=judge.pk, unblinded_at=None).update(unblinded_at=now)
