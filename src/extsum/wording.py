"""Lists, names and options in words."""

from collections.abc import Mapping, Sequence


def listed(names: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def as_code(value: object) -> str:
    """Put a name or a value between backticks, on one line."""
    return "`" + str(value).replace("`", "'").replace("\r", "").replace("\n", "\\n") + "`"


def with_options(name: str, options: Mapping[str, object] | None) -> str:
    """Name a user's class or function. Of options only numbers show, as a text may be a key."""
    shown = [
        as_code(f"{key}: {value}" if isinstance(value, int | float) else key)
        for key, value in (options or {}).items()
    ]
    given = f", with the option{'s' * (len(shown) > 1)} {listed(shown)}" if shown else ""
    return as_code(name) + given
