from rest_framework import serializers

from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation.serializers import OnNetworkSerializer, seed_field


class ReproductionSerializer(OnNetworkSerializer):
    questions = serializers.CharField(
        required=False, help_text="A dataset of choice items, in place of COPA's test set."
    )
    judgments = serializers.CharField(
        required=False, help_text="A consensus for Table 6. By default the latest, if there is one."
    )
    seed = seed_field()

    def validate_questions(self, name: str) -> Dataset:
        return get_dataset(name)

    validate_judgments = validate_questions
