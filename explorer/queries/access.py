"""Names that a visitor gave, looked up among what that visitor may see."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied

from causalweb.accounts.models import User
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.networks.models import Network
from causalweb.networks.queries import get_network, visible_to


def network_for(user: User | AnonymousUser, name: str) -> Network:
    return get_network(name, visible_to(user))


def dataset_for(user: User | AnonymousUser, name: str) -> Dataset | None:
    if name and not user.is_staff:
        raise PermissionDenied(
            "Ranking a dataset's pairs shows its gold labels, so it is for staff."
        )
    return get_dataset(name) if name else None
