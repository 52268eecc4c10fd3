"""The keyword arguments. Each is the command's option of that name, with `_` for `-`."""

import os
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = Path | bytes
"""The path of a file, an archive or a folder, or a file's content."""
Several: TypeAlias = str | Iterable[str] | None


class Filter(TypedDict, total=False):
    """Which chats, and how they are read."""

    match: str | None
    id: Several
    site: str | None
    project: str | None
    model: str | None
    file: Path | None
    since: date | str | None
    until: date | str | None
    updated_since: date | str | None
    starred: bool
    tag: Several
    reader: str | None
    """`--from`"""
    user_label: Several
    assistant_label: Several
    strict: bool


class Choice(Filter, total=False):
    """What of those chats."""

    role: Literal["user", "assistant"] | None
    messages: str | int | Iterable[int] | None
    last: int | None
    only: Several
    drop: Several
    language: Several
    redact: Several
    redact_text: Several
    tools: bool
    """`--with tools`, and likewise the next three."""
    sub_agents: bool
    private: bool
    uploads: bool


class Reading(Choice, total=False):
    """How they are given."""

    branches: Literal["current", "all"] | None
    details: bool
    images: Literal["files", "embed", "keep"] | None
    no_source: bool
    exported_at: datetime | str | None


class Saving(Reading, total=False):
    """How they are saved."""

    format: str | None
    combine: bool
    name: str | None
    update: bool
    force: bool


_EXTRAS = ("tools", "sub-agents", "private", "uploads")


def check(options: Mapping[str, object], kind: type) -> None:
    for name in options.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}; there are {', '.join(sorted(kind.__annotations__))}")


def arguments(options: Mapping[str, object]) -> list[str]:
    """The options as a command line. Each value is joined to its name, so none can be taken for an option."""
    words = []
    for keyword, value in options.items():
        name = "from" if keyword == "reader" else keyword.replace("_", "-")
        if value is None or value is False:
            continue
        if isinstance(value, datetime) and name != "exported-at":
            value = (value.astimezone(UTC) if value.tzinfo else value).date()
        if name in _EXTRAS:
            words += [f"--with={name}"] if value else []
        elif name == "prices":
            words.append(f"--prices={os.path.expanduser(_text(value))}")
        elif value is True:
            words.append(f"--{name}")
        elif isinstance(value, Iterable) and not isinstance(value, str):
            items = [f"--{name}={_text(item)}" for item in value]
            # An empty list of ids would otherwise choose every chat.
            if not items and name in ("id", "messages", "only"):
                raise ValueError(f"{keyword} is empty, which chooses nothing")
            words += items
        else:
            words.append(f"--{name}={_text(value)}")
    return words


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
