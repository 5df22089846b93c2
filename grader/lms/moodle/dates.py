"""Dates as Moodle writes them for a user: `Tuesday, 9 March 2027, 10:00 AM`, in any language."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, time
from functools import cache
from typing import Any

from grader.course.times import read_time

_CLOCK = re.compile(r"(\d{1,2})[:.h](\d\d)(?::\d\d)?\s*(?:([ap])\.?\s?m\b\.?)?\s*$", re.I)
_MORNING, _AFTERNOON = re.compile("上午|午前|오전"), re.compile("下午|午後|오후")
_LONGEST = 200

#: A language's names for the months, from 1, and for the days of the week, from 0.
_Calendar = tuple[dict[str, int], dict[str, int]]


def read_date(text: str) -> datetime | None:
    """Read a date and time, which has no zone. Return None unless it has exactly one reading."""
    text = text.rpartition(": ")[2]  # Drops a label such as "Extension granted until: ".
    if len(text) > _LONGEST or not (clock := _CLOCK.search(text)):
        return None
    hour, minute, day = int(clock[1]), int(clock[2]), text[: clock.start()].casefold()
    if clock[3] or _AFTERNOON.search(day) or _MORNING.search(day):
        hour = hour % 12 + 12 * bool(clock[3] in ("p", "P") or _AFTERNOON.search(day))
    with suppress(ValueError):  # English, or numbers as a spreadsheet rewrites them.
        return datetime.combine(read_time(day.strip(", "), UTC), time(hour, minute))
    numbers = re.findall(r"\d+", day)
    years = [int(number) for number in numbers if len(number) == 4]
    others = [int(number) for number in numbers if len(number) != 4]
    with suppress(ValueError):
        [year] = years
        if len(others) == 2 and len(numbers[0]) == 4:  # As in Chinese and Japanese.
            return datetime(year, others[0], others[1], hour, minute)
        [number] = others
        [month] = _months(day, year, number)
        return datetime(year, month, number, hour, minute)
    return None


def _months(text: str, year: int, day: int) -> set[int]:
    """The months that the text may name, in any language.

    Where languages disagree, the day of the week decides: `listopad` is October in Croatian and
    November in Czech.
    """
    words = set(re.findall(r"[^\s\d.,'\u2019()]+", text))
    named, confirmed = set(), set()
    for months, weekdays in _calendars():
        for month in (months[word] for word in words & months.keys()):
            with suppress(ValueError):
                weekday = datetime(year, month, day).weekday()
                named.add(month)
                if any(weekdays.get(word) == weekday for word in words):
                    confirmed.add(month)
    return confirmed or named


@cache
def _calendars() -> list[_Calendar]:
    from babel import Locale, localedata

    languages = (Locale(name) for name in localedata.locale_identifiers() if len(name) == 2)
    return [(_names(language.months), _names(language.days)) for language in languages]


def _names(forms: Mapping[str, Any]) -> dict[str, int]:
    """The number of each name, both as it is written in a date and as it stands alone."""
    contexts = ("format", "stand-alone")
    return {name.casefold(): at for form in contexts for at, name in forms[form]["wide"].items()}
