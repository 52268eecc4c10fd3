// Generated from src-tauri/src/wire.rs by `./dev generate`.
export type Role = "user" | "assistant";
export type SegmentType = "text" | "thinking" | "code" | "image" | "table";
export type Format = "json" | "md" | "html" | "txt" | "docx" | "odt" | "jsonl" | "sqlite" | "code" | "csv";
export type Images = "files" | "embed" | "keep";
export type Family = "service" | "app" | "agent" | "data" | "paste";
export type Reader = { 
/**
 * Its name on the command line.
 */
id: string, 
/**
 * Its name for people.
 */
name: string, 
/**
 * Where it comes from.
 */
family: Family, };
export type ErrorKind = "unreadable" | "empty" | "binary" | "notUtf8" | "noChat" | "onlyLink" | "downloadList" | "brokenJson" | "damaged" | "cutOff" | "brokenZip" | "unsupportedZip" | "missingShard" | "tooLarge" | "tooInflated" | "zipTooDeep" | "jsonTooDeep" | "htmlTooDeep" | "internal" | "unwritable" | "outputIsInput" | "foreignDatabase" | "severalConversations" | "wrongDestination" | "nothingToWrite";
export type Fault = { 
/**
 * The cause.
 */
kind: ErrorKind, 
/**
 * The file, with its path inside an archive. Empty if no file is at fault.
 */
file: string, 
/**
 * The conversation's place in a file of several, from 1.
 */
conversation: number | null, 
/**
 * That conversation's title, if it could be read.
 */
title: string | null, 
/**
 * What the parser or the system said, in English.
 */
detail: string | null, };
export type NoticeKind = "emptyConversations" | "olderCopies" | "otherBranches" | "systemMessages" | "toolMessages" | "hiddenContext" | "deletedMessages" | "subAgents" | "citations" | "widgets" | "recordings" | "serviceMessages" | "notExported" | "otherActivity" | "otherFiles" | "preamble" | "unknownContent" | "unknownRole" | "noLabels" | "unclearSpeaker" | "missingTurns" | "copiedCode" | "mathsWithoutTex" | "unclosedFence" | "unappliedEdits" | "newestBranch" | "ungroupedExchanges" | "groupedByTitle" | "shortenedAnswers" | "promptsOnly" | "slimExport" | "unknownPrefix" | "unclearDates" | "wrappedJson" | "brokenCharacters" | "missingImages" | "replacedCopies";
export type Notice = { 
/**
 * What it is about.
 */
kind: NoticeKind, 
/**
 * The input's name for an unknown type or role.
 */
name: string | null, 
/**
 * How often.
 */
count: number, 
/**
 * Whether it tells of something left out, not of something to check.
 */
leftOut: boolean, };
export type Notices = Array<Notice>;
export type Correction = { "kind": "describe", title: string, site: string, url: string, } | { "kind": "switchRole", index: number, } | { "kind": "merge", index: number, } | { "kind": "split", index: number, line: number, } | { "kind": "restorePreamble" };
export type Settings = { 
/**
 * `None` follows the system.
 */
language: string | null, details: boolean, images: Images, allBranches: boolean, };
export type Failure = { "kind": "fault", fault: Fault, } | { "kind": "gone" } | { "kind": "system", detail: string, };
export type Start = { settings: Settings, readers: Array<Reader>, formats: Array<Format>, };
export type Opening = { "from": "files", name: string, } | { "from": "folder", name: string, } | { "from": "waiting" } | { "from": "clipboard", name: string, } | { "from": "dragged", name: string, text: string, html: string, } | { "from": "sample", name: string, } | { "from": "again", reader: string | null, };
export type Opened = { 
/**
 * Its conversations, new or open already.
 */
keys: Array<number>, errors: Array<Fault>, cancelled: boolean, };
export type Summary = { conversations: number, sites: Array<string>, 
/**
 * The last input, and what it was taken for.
 */
name: string, readers: Array<Reader>, notices: Notices, errors: Array<Fault>, hasUnsavedCorrections: boolean, };
export type Sort = "newest" | "oldest" | "title" | "longest";
export type Query = { search: string, sort: Sort, site: string | null, since: string | null, until: string | null, has: Array<SegmentType>, };
export type Row = { key: number, title: string, 
/**
 * The start of the first message, for a conversation without a title.
 */
opening: string, createdAt: string | null, messages: number, counts: { [key in SegmentType]?: number }, };
export type Overview = { key: number, 
/**
 * Changes whenever the messages do.
 */
revision: number, title: string, site: string, url: string, branch: number, branches: Array<BranchRow>, counts: { [key in SegmentType]?: number }, 
/**
 * For each message.
 */
ticked: Array<boolean>, 
/**
 * The messages in which the search has a hit.
 */
hits: Array<number>, notices: Notices, hasPreamble: boolean, canUndo: boolean, };
export type BranchRow = { messages: number, onScreen: boolean, 
/**
 * The start of its last message.
 */
ending: string, };
export type MessageView = { role: Role, createdAt: string | null, model: string | null, segments: Array<SegmentView>, };
export type SegmentView = { type: SegmentType, 
/**
 * Made by the core's renderer, and safe to insert.
 */
html: string, 
/**
 * The language of code, or the start of thinking.
 */
label: string, labelIsHit: boolean, };
export type Edit = { "action": "correct", correction: Correction, } | { "action": "undo" } | { "action": "tick", index: number | null, ticked: boolean, } | { "action": "showBranch", branch: number, };
export type Choices = { dropped: Array<SegmentType>, answersOnly: boolean, details: boolean, images: Images, allBranches: boolean, };
export type Scope = { "of": "conversation", key: number, } | { "of": "message", key: number, index: number, } | { "of": "ticked", keys: Array<number>, };
export type JsonSize = { lines: number, bytes: number, };
export type JsonLine = { text: string, 
/**
 * How many more bytes the line has.
 */
clipped: number, };
export type SavedFiles = { path: string, files: number, notices: Notices, };
