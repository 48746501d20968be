"""Questions of every type, for the tests of the judge's page."""

from annotate.actions.judges import add_judges
from annotate.actions.studies import create_study, set_state
from annotate.presets import new_questions, new_study
from tests.annotate.judges import Script


def asking(name, type_name, *values, after=None, **settings):
    if values:
        settings["options"] = [{"value": str(value)} for value in values]
    if after:
        settings["depends_on"] = after
    return {"name": name, "type": type_name, "prompt": f"The {name}?", "settings": settings}


FIRSTS = {
    "single": (asking("kind", "single", "a", "b"), "a", "b"),
    "multiple": (asking("kinds", "multiple", "a", "b", "c"), ["a"], ["b", "c"]),
    "scale": (asking("rating", "scale", 1, 2, 3), "2", "1"),
    "slider": (asking("odds", "slider", min=0, max=1, step=0.5), "0.5", "1"),
    "text": (asking("reason", "text"), "2", "1"),
    "span": (
        asking("parts", "span"),
        '{"cause": [0, 5], "effect": [6, 7]}',
        '{"cause": [6, 7], "effect": [0, 5]}',
    ),
}


def judge_of(dataset, *questions, **settings):
    study = new_study("own", dataset, shuffle_items=False, **settings)
    study.questions = new_questions(questions)
    set_state(create_study(study), "open")
    return Script(*add_judges(study, ["Ann"]))
