"""Turns AI chat exports, pages and agents' logs into data. It never uses the network.

for chat in chatsift.read("export.zip", since="2026-01-01", drop="thinking"):
    print(chat["title"], chat["message_count"])
"""

import builtins
import os
from collections.abc import Iterable
from typing import Any, Literal, Unpack

from ._native import VERSION as __version__
from ._running import Error, Stream, UsageError, finished
from .options import Choice, Filter, Input, Path, Reading, Saving, check
from .records import Added, Conversation, Hit, Report, Summary

__all__ = ["Chats", "Error", "Library", "Stream", "UsageError", "__version__", "convert", "read", "trees"]

Grouping = Literal["day", "month", "site", "model", "project"]


class Chats:
    """The chats of some inputs. Copies of a chat are merged."""

    def __init__(self, input: Input, *more: Input) -> None:
        self._inputs = [input, *more]
        self._place: dict[str, object] = {}

    def _run(self, *command: str, **keywords: object) -> Stream[Any]:
        return Stream(command, keywords | self._place, self._inputs)

    def read(self, **options: Unpack[Reading]) -> Stream[Conversation]:
        """Each chat as conversation@2."""
        check(options, Reading)
        return self._run("convert", format="jsonl", **options)

    def trees(self, **options: Unpack[Reading]) -> Stream[dict[str, Any]]:
        """Each chat as chatsift/tree@1, with every branch, tool call and token count."""
        check(options, Reading)
        return self._run("convert", format="tree", **options)

    def convert(self, output: Path, **options: Unpack[Saving]) -> Report:
        """Saves to a file, whose extension tells the format, or to a folder if it is one or ends in `/`."""
        check(options, Saving)
        return finished(self._run("convert", output=os.path.join(".", os.path.expanduser(output)), **options))

    def list(self, **options: Unpack[Choice]) -> builtins.list[Summary]:
        check(options, Choice)
        return list(self._run("list", json=True, **options))

    def search(
        self, words: str, *, limit: int = 20, exact: bool = False, **options: Unpack[Choice]
    ) -> builtins.list[Hit]:
        """The chats that fit some half-remembered words, best first. A limit of 0 gives all."""
        check(options, Choice)
        return list(self._run("search", words, json=True, limit=limit, exact=exact, **options))

    def stats(
        self, *, by: Grouping | Iterable[Grouping] = (), prices: Path | None = None, **options: Unpack[Choice]
    ) -> builtins.list[dict[str, Any]]:
        """Counts of conversations, messages and tokens, and with a price list their cost."""
        check(options, Choice)
        return list(self._run("stats", json=True, by=by, prices=prices, **options))

    def get(self, id: str, /, **options: Unpack[Reading]) -> Conversation:
        """The chat with this id, or with a start of six characters or more. Raises KeyError if there is none."""
        options["id"] = id
        for chat in list(self.read(**options)):
            return chat
        raise KeyError(id)


class Library(Chats):
    """The chats that are kept. Without a path, it is the library of the command and the window."""

    def __init__(self, path: Path | None = None) -> None:
        self._inputs = []
        self._place = {"library": None if path is None else os.path.abspath(os.path.expanduser(path))}

    def add(self, *inputs: Input, agents: bool = False, force: bool = False, **options: Unpack[Filter]) -> Added:
        """Keeps the chats of some inputs, or of the coding agents' folders. With neither, it refreshes its sources."""
        check(options, Filter)
        stream: Stream[Added] = Stream(
            ["add"], {"json": True, "agents": agents, "force": force, **options, **self._place}, inputs
        )
        (added,) = stream
        added["notices"] = stream.notices
        return added

    def tag(self, name: str, id: str, *more: str, remove: bool = False) -> None:
        finished(self._run("tag", name, id, *more, remove=remove))

    def remove(self, id: str, *more: str) -> None:
        """Removes chats for good. A refresh does not bring them back."""
        finished(self._run("remove", id, *more))


def read(input: Input, *more: Input, **options: Unpack[Reading]) -> Stream[Conversation]:
    """The chats of files, archives or folders as conversation@2, one at a time."""
    return Chats(input, *more).read(**options)


def trees(input: Input, *more: Input, **options: Unpack[Reading]) -> Stream[dict[str, Any]]:
    """The same as chatsift/tree@1, with every branch, tool call and token count."""
    return Chats(input, *more).trees(**options)


def convert(input: Input, output: Path, **options: Unpack[Saving]) -> Report:
    """Saves the chats of an input in any format that the command writes."""
    return Chats(input).convert(output, **options)
