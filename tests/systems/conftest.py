from tests.evaluation.conftest import evaluate, network, quiz

__all__ = ["evaluate", "network", "quiz"]
