from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "causalweb.evaluation"

    def ready(self) -> None:
        from causalweb.evaluation import runs, samples
        from causalweb.evaluation.paper.reproduction import REPRODUCE
        from causalweb.runs import kinds

        evaluations = runs.EVALUATE, runs.EVALUATE_SLOW, runs.EVALUATE_BENCHMARK
        disagreements = samples.DISAGREEMENTS, samples.DISAGREEMENTS_SLOW
        draws = samples.EDGE_SAMPLE, samples.CLAIM_SAMPLE
        for kind in (*evaluations, *disagreements, *draws, REPRODUCE):
            kinds.register(kind)
