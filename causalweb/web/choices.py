"""What a user says about a table, from a page's controls, a route's fields or a command's flags."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.management import CommandParser
from django.http import QueryDict
from rest_framework import serializers

from causalweb.core.errors import InputError, quoted
from causalweb.core.tables import Choices, Shape
from causalweb.web.parameters import parse

# The value of a menu in which nothing has been chosen yet.
UNCHOSEN = "?"


class SheetSerializer(serializers.Serializer):
    sheet = serializers.CharField(
        default="", allow_blank=True, help_text="Of a workbook that has several tables."
    )


class ColumnsSerializer(SheetSerializer):
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        default=dict,
        help_text="A table's column for each role, sent as fields like `columns.cause`.",
    )


class CountingSerializer(serializers.Serializer):
    count_from = serializers.ChoiceField(
        [0, 1], default=None, allow_null=True, help_text="The number of the first answer."
    )


class AccountSerializer(serializers.Serializer):
    """How a file was read: its format, the columns that were used and what was left out."""

    format = serializers.CharField()
    sheet = serializers.CharField(allow_null=True)
    columns = serializers.DictField(help_text="The column, or columns, read for each role.")
    unread_columns = serializers.ListField(child=serializers.CharField())
    count_from = serializers.IntegerField(allow_null=True)
    left_out = serializers.DictField(child=serializers.IntegerField())


class _ControlsSerializer(SheetSerializer, CountingSerializer):
    shape = serializers.CharField(default="", allow_blank=True)
    na = serializers.ChoiceField(["missing", "label"], default="", allow_blank=True)


def choices_in(form: QueryDict, shapes: Sequence[Shape]) -> Choices:
    """The controls of a preview. Those that are left over from another shape do not count."""
    form = form.copy()
    for name in [name for name, value in form.items() if value == UNCHOSEN]:
        del form[name]
    settings = parse(_ControlsSerializer, form)
    roles = [role for s in shapes if settings["shape"] in ("", s.name) for role in s.roles]
    columns = {
        role.name: form.getlist(role.name) if role.many else str(form[role.name])
        for role in roles
        if role.name in form and (settings["shape"] or form[role.name])
    }
    return Choices(columns=columns, **settings)


def add_sheet(parser: CommandParser) -> None:
    parser.add_argument("--sheet", default="", metavar="NAME", help="Of a workbook with several.")


def add_columns(parser: CommandParser, example: str) -> None:
    add_sheet(parser)
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="ROLE=COLUMN",
        help=f"A table's column for a role, such as {example}. Repeatable.",
    )


def add_counting(parser: CommandParser) -> None:
    parser.add_argument(
        "--count-from", type=int, choices=[0, 1], help="The number of the first answer."
    )


def choices_of(options: Mapping[str, Any]) -> Choices:
    """The flags that `add_columns` and `add_counting` declare."""
    columns = dict(map(_role_and_column, options["column"]))
    return Choices(columns=columns, sheet=options["sheet"], count_from=options.get("count_from"))


def _role_and_column(option: str) -> tuple[str, str]:
    role, equals, column = option.partition("=")
    if not equals:
        raise InputError(f"--column takes ROLE=COLUMN, with an equals sign, not {quoted(option)}.")
    return role.strip().lower().replace("-", "_"), column.strip()
