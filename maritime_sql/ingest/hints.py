"""Options with their values, as a hint tells the user to type them."""

import shlex

from maritime_sql.errors import option_name


def with_value(name: str, value: str) -> str:
    """A flag with its value quoted for a shell, or in Python a keyword."""
    is_flag = option_name(name) != name
    return option_name(name, shlex.quote(value) if is_flag else value)


def column_option(**names: str) -> str:
    """
    >>> print(column_option(lon="NAME"), "or", column_option(lon="y", lat="x"))
    column='lon=NAME' or column=['lon=y', 'lat=x']
    """
    pairs = [f"{field}={name}" for field, name in names.items()]
    if pairs[1:] and option_name("column") == "column":
        return option_name("column", pairs)
    return " ".join(with_value("column", pair) for pair in pairs)
