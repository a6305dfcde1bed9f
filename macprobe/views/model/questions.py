"""The operator's questions on a row."""

from itertools import groupby
from typing import NamedTuple

from macprobe.records.dive import DiveState
from macprobe.records.exchange import Exchange
from macprobe.records.map.row import Row


class QuestionView(NamedTuple):
    label: str
    question: str
    answers: tuple[Exchange, ...]


def questions_on(state: DiveState, row: Row) -> tuple[QuestionView, ...]:
    asked = groupby(state.exchanges_on(row.id), lambda each: (each.asker, each.question, each.statement))
    return tuple(
        QuestionView(
            f"a question from {asker}" + f', when the row read "{statement}"' * (statement != row.text),
            question,
            tuple(sorted(answers, key=lambda each: each.seat)),
        )
        for (asker, question, statement), answers in asked
    )
