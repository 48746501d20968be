from django.db import IntegrityError, transaction
from django.db.models import Model, ProtectedError

from causalweb.core.errors import Conflict, quoted


def delete_unless_used(thing: Model) -> None:
    """Delete it, or say what points at it with PROTECT."""
    try:
        with transaction.atomic():
            thing.delete()
    except ProtectedError as error:
        users = sorted({f"the {u._meta.verbose_name} {quoted(u)}" for u in error.protected_objects})
        more = f" and {len(users) - 3:,} more" if len(users) > 3 else ""
        raise Conflict(
            f"{quoted(thing)} cannot be deleted while it is used by {', '.join(users[:3])}{more}."
        ) from error
    except IntegrityError as error:
        raise Conflict(f"{quoted(thing)} has just come into use, and is not deleted.") from error
