"""Runs a command, and gives its lines of JSON as they come."""

import json
import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar

from . import _native, options
from .options import Input
from .records import Fault, Notice, Report

T = TypeVar("T")

_WRONG_USAGE = 2


class Error(Exception):
    """Something could not be read or written. All that could be has been given by then."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    @property
    def errors(self) -> list[Fault]:
        return self.report["errors"]

    def __str__(self) -> str:
        return "\n".join(error["text"] for error in self.errors)


class UsageError(Error, ValueError):
    """An argument has a wrong value."""


class Stream(Iterator[T]):
    """Results that are made ahead on other threads, in little memory. Dropping or closing it ends that work."""

    def __init__(self, command: Sequence[str], keywords: Mapping[str, object], inputs: Sequence[Input] = ()) -> None:
        contents = [it for it in inputs if isinstance(it, bytes)]
        if len(contents) > 1:
            raise ValueError("only one input can be bytes")
        paths = ["-" if isinstance(it, bytes) else _path(it) for it in inputs]
        name, *positional = command
        arguments = ["chatsift", name, "--quiet", *options.arguments(keywords), "--", *positional, *paths]
        self._reports: list[Report] = []
        self._results = _results(_native.Run(arguments, b"".join(contents)), self._reports)

    def __next__(self) -> T:
        result: T = next(self._results)
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._results.close()

    @property
    def report(self) -> Report:
        """What was read and what was left out. It is known once the last result has been taken."""
        if not self._reports:
            raise RuntimeError("the report is known only after the last result")
        return self._reports[0]

    @property
    def notices(self) -> list[Notice]:
        return self.report["notices"]


def finished(stream: Stream[Any]) -> Report:
    for _ in stream:
        pass
    return stream.report


def _path(path: options.Path) -> str:
    name = os.path.expanduser(path)
    return os.path.join(".", name) if name == "-" else name


def _results(run: _native.Run, reports: list[Report]) -> Generator[Any, None, None]:
    unfinished: list[bytes] = []
    try:
        while (piece := run.read()) is not None:
            *lines, rest = piece.split(b"\n")
            for line in lines:
                yield json.loads(b"".join([*unfinished, line]))
                unfinished = []
            unfinished += [rest] if rest else []
    finally:
        report = run.finish()
    reports.append(json.loads(report or ""))
    if reports[0]["errors"]:
        raise (UsageError if reports[0]["status"] == _WRONG_USAGE else Error)(reports[0])
