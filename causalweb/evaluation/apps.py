from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "causalweb.evaluation"
