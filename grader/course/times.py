"""Dates as people write them. One that could be read in two ways is refused."""

import re
import warnings
from datetime import datetime, tzinfo

from dateutil import parser

#: What the parser fills in for the parts that a text leaves out, so a date alone means the end of
#: that day. The two dates differ, so a text without a year, month or day gives two readings.
_DEFAULTS = (datetime(2000, 1, 1, 23, 59, 59), datetime(2004, 3, 3, 23, 59, 59))
_EXAMPLE = "Write it as in 2027-03-05 23:59"


def read_time(text: str, zone: tzinfo | None) -> datetime:
    """Read a time, in `zone` unless it names its own. A ValueError says what is wrong with it."""
    text = re.sub(r"(?<=\d)\. +(?=\d{1,2}\.|\d{4})", ".", text.strip())
    # The parser gives "UTC+1" the opposite sign, as POSIX does and people do not.
    text = re.sub(r"(?:UTC|GMT)(?=[+-]\d)", "", text, flags=re.IGNORECASE)
    if re.match(r"\d{4}", text):
        day_first = [False]
    else:
        day_first = [True] if re.match(r"\d+\.\d+\.", text) else [False, True]
    has_time = bool(re.search(r":\d|\d\s*[ap]\.?m", text, re.IGNORECASE))
    defaults = [d.replace(minute=0, second=0) if has_time else d for d in _DEFAULTS]
    try:
        with warnings.catch_warnings(action="error"):  # It only warns of a zone that it ignores.
            readings = {
                parser.parse(text, default=d, dayfirst=day) for d in defaults for day in day_first
            }
    except (ValueError, OverflowError, Warning):
        raise ValueError(f"{text!r} is not a date and time. {_EXAMPLE}") from None
    if len(readings) > 1 or not re.search(r"\d{4}", text):
        raise ValueError(f"{text!r} is incomplete, or could be read in two ways. {_EXAMPLE}")
    time = readings.pop()
    if not 1970 <= time.year < 9999:  # At the calendar's ends, a change of zone overflows.
        raise ValueError(f"{text!r} is too far from today. {_EXAMPLE}")
    if not (time.tzinfo or zone):
        raise ValueError(f"{text!r} has no zone. Set `timezone` in the policy")
    return time if time.tzinfo else time.replace(tzinfo=zone)
