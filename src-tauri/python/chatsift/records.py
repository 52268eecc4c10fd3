"""The shapes of the dicts that come back. They are those of the command's JSON."""

from typing import Literal, NotRequired, TypedDict


class Segment(TypedDict):
    type: Literal["text", "thinking", "code", "image", "table"]
    text: NotRequired[str]
    language: NotRequired[str]
    url: NotRequired[str]
    alt: NotRequired[str]
    caption: NotRequired[str]
    headers: NotRequired[list[str]]
    rows: NotRequired[list[list[str]]]


class Message(TypedDict):
    index: int
    role: Literal["user", "assistant"]
    content: str
    contents: list[Segment]
    created_at: NotRequired[str]
    model: NotRequired[str]


class Conversation(TypedDict):
    """`ai-chat-extractor/conversation@2`. The keys that are not required come with `details=True`."""

    schema: str
    site: str
    title: str
    url: str
    exported_at: str
    content_format: str
    message_count: int
    messages: list[Message]
    id: NotRequired[str]
    created_at: NotRequired[str]


class Summary(TypedDict):
    id: str
    site: str
    title: str
    name: str
    project: str
    created_at: str | None
    updated_at: str | None
    message_count: int
    starred: bool
    tags: list[str]


class Lack(TypedDict):
    word: str
    taken: str | None


class Hit(TypedDict):
    id: str
    site: str
    title: str
    name: str
    created_at: str | None
    hits: int
    near: bool
    lacks: list[Lack]
    sub_agent: NotRequired[str]
    found_in: Literal["message", "branch", "tool", "system", "title"]
    message: int | None
    snippet: str


class Notice(TypedDict):
    """Something that was left out, or that should be checked."""

    kind: str
    name: str | None
    count: int
    left_out: bool
    text: str


class Fault(TypedDict):
    kind: str
    text: str
    file: NotRequired[str]
    conversation: NotRequired[int | None]
    title: NotRequired[str | None]
    detail: NotRequired[str | None]


class Report(TypedDict):
    status: int
    read: int
    conversations: int
    formats: list[str]
    path: str | None
    notices: list[Notice]
    errors: list[Fault]


class Added(TypedDict):
    new: int
    updated: int
    unchanged: int
    notices: list[Notice]
