"""Texts and marks, listed item by item to be read."""

from collections import defaultdict

from django.db.models import QuerySet

from annotate.findings.document import (
    AnswerList,
    Column,
    ListedAnswer,
    ListedItem,
    Value,
)
from annotate.findings.parts import spans
from annotate.findings.queries import JudgedStudy, Measure
from annotate.models import Judgment, pseudonym
from annotate.questions.span import ROLES, Spans

_LEAD = (Column("item", "Item"), Column("text", "Text"), Column("judge", "Judge"))
_OF_A_SPAN = {"text": "", "start": "d", "end": "d"}


def of_people(judged: JudgedStudy) -> AnswerList:
    judgments = judged.judgments | judged.expert_judgments
    return _listed(judged, "answers", "Each judge's answer, item by item.", judgments)


def of_models(judged: JudgedStudy) -> AnswerList:
    caption = "Each model's answer, item by item."
    return _listed(judged, "model-answers", caption, judged.model_judgments)


def _listed(
    judged: JudgedStudy, name: str, caption: str, judgments: QuerySet[Judgment]
) -> AnswerList:
    """A text comes with its judge's earlier choices and ratings, which it may explain."""
    study, own, is_text = judged.study, judged.question.name, judged.measure is Measure.TEXT
    beside = [
        each
        for each in (study.question, *study.follow_ups)
        if is_text
        and each.position < judged.question.position
        and Measure.of(each.scheme) not in (Measure.TEXT, Measure.SPANS)
    ]
    given = _by_item(judged, judgments)
    texts, items = judged.texts(given), []
    rows: list[list[Value]] = []
    for key, content in judged.contents(given).items():
        listed = []
        for who, answers in given[key]:
            earlier = {
                each.name: each.scheme.in_words(answers[each.name], content)
                for each in beside
                if each.name in answers
            }
            cells: list[Value] = [earlier.get(each.name) for each in beside]
            if is_text:
                pieces, cells = [(answers[own], "")], [*cells, answers[own]]
            else:
                pieces = spans.pieces(Spans.text_of(content), answers[own])
                marks = Spans().cell(answers[own])
                cells += [marks[role][part] for role in ROLES for part in _OF_A_SPAN]
            title = " · ".join([who, *(f"{name}: {words}" for name, words in earlier.items())])
            listed.append(ListedAnswer(title, pieces))
            rows.append([key, texts[key], who, *cells])
        items.append(ListedItem(key, texts[key], listed))
    columns = [*_LEAD, *(Column(f"answer_{each.name}", each.name) for each in beside)]
    columns += [Column("answer", "Answer")] if is_text else _span_columns()
    return AnswerList(name, caption, columns, rows, items=items)


def _by_item(
    judged: JudgedStudy, judgments: QuerySet[Judgment]
) -> dict[str, list[tuple[str, dict[str, str]]]]:
    """Who answered each item, with all their answers by the questions' names."""
    fields = ("task__item__key", "judge__number", "judge__is_model", "judge__is_expert")
    rows = judged.answering(judgments).order_by("judge__number")
    found = defaultdict(list)
    for key, number, is_model, is_expert, answer, details in rows.values_list(
        *fields, "answer", "details"
    ):
        who = pseudonym(number) + (" (model)" if is_model else " (expert)" if is_expert else "")
        found[key].append((who, {**details, judged.study.question.name: answer}))
    return found


def _span_columns() -> list[Column]:
    return [
        Column(f"{role}_{part}", f"{role.title()}: {part}", spec)
        for role in ROLES
        for part, spec in _OF_A_SPAN.items()
    ]
