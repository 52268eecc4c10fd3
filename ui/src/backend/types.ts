// Generated from src-tauri/src/wire.rs by `./dev generate`.
export type Role = "user" | "assistant";
export type SegmentType = "text" | "thinking" | "code" | "image" | "table";
export type Format = "json" | "md" | "html" | "txt" | "docx" | "odt" | "jsonl" | "sqlite" | "code" | "csv" | "tree" | "messages" | "obsidian" | "pdf";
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
export type ErrorKind = "unreadable" | "empty" | "binary" | "notUtf8" | "noChat" | "onlyLink" | "downloadList" | "brokenJson" | "damaged" | "cutOff" | "brokenZip" | "unsupportedZip" | "missingShard" | "tooLarge" | "tooInflated" | "zipTooDeep" | "jsonTooDeep" | "htmlTooDeep" | "internal" | "unwritable" | "outputIsInput" | "foreignDatabase" | "severalConversations" | "wrongDestination" | "nothingToWrite" | "noFonts" | "otherFormat" | "brokenArchive" | "databaseInUse" | "damagedDatabase" | "laterDatabase" | "noLibrary" | "unknownId" | "unknownSource" | "readOnly" | "pdf" | "wordDocument";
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
export type NoticeKind = "emptyConversations" | "olderCopies" | "otherBranches" | "systemMessages" | "toolMessages" | "hiddenContext" | "deletedMessages" | "subAgents" | "citations" | "widgets" | "recordings" | "serviceMessages" | "notExported" | "otherActivity" | "otherFiles" | "preamble" | "unknownContent" | "unknownRole" | "noLabels" | "unclearSpeaker" | "missingTurns" | "copiedCode" | "mathsWithoutTex" | "unclosedFence" | "unappliedEdits" | "newestBranch" | "ungroupedExchanges" | "groupedByTitle" | "shortenedAnswers" | "promptsOnly" | "slimExport" | "unknownPrefix" | "unclearDates" | "wrappedJson" | "brokenCharacters" | "missingImages" | "replacedCopies" | "mergedCopies" | "keptInDatabase" | "furniture" | "passedOver" | "readByShape" | "redacted" | "removedChats" | "unchangedFiles" | "editedFiles" | "formulasAsTex" | "missingGlyphs" | "undrawnImages" | "missingEarlierLog" | "labelsOutOfTurn" | "labelsOfFields" | "labelsOfQuestions" | "labelsOfExample" | "guessedLabels" | "unusedLabel";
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
export type Place = "message" | "branch" | "tool" | "system" | "title";
export type Spot = { node: number, part: number, line: number, };
export type Fork = { 
/**
 * For each of them, oldest first, the end of a branch that leads through it.
 */
ends: Array<number>, 
/**
 * Which of them is shown.
 */
place: number, };
export type Passage = { 
/**
 * The turn that it is in, or would be put back in.
 */
index: number, 
/**
 * Where it starts, or would be put back.
 */
at: Spot, 
/**
 * Its start, or the whole of one that was left out.
 */
text: string, 
/**
 * Whether it is in no message.
 */
isLeftOut: boolean, };
export type Correction = { "kind": "describe", title: string, site: string, url: string, } | { "kind": "tick", first: number, last: number, ticked: boolean, } | { "kind": "switchRoles", first: number, last: number, } | { "kind": "join", index: number, } | { "kind": "cut", at: Spot, } | { "kind": "putBack", at: Spot, text: string, } | { "kind": "restorePreamble" } | { "kind": "redactSecrets" } | { "kind": "redactText", text: string, };
export type Sort = "best" | "newest" | "oldest" | "title" | "longest";
export type Settings = { 
/**
 * `None` follows the system.
 */
language: string | null, details: boolean, images: Images, allBranches: boolean, noSource: boolean, combine: boolean, update: boolean, 
/**
 * The pattern for the names of a folder's files. Empty for the usual one.
 */
name: string, redactSecrets: boolean, redactEmails: boolean, subAgents: boolean, 
/**
 * Whether all that is opened goes into the library.
 */
keepsAll: boolean, 
/**
 * In steps of a tenth, up or down.
 */
zoom: number, 
/**
 * `None` follows the window's width.
 */
panelWidth: number | null, hidesPanel: boolean, };
export type Key = number;
export type Failure = { "kind": "fault", fault: Fault, } | { "kind": "gone" } | { "kind": "refused" } | { "kind": "system", detail: string, };
export type Start = { settings: Settings, readers: Array<Reader>, formats: Array<Format>, 
/**
 * What a page before this one asked to have remembered.
 */
pageState: string | null, };
export type Labels = { 
/**
 * Such as `Ann:`.
 */
user: Array<string>, 
/**
 * Such as `Marvin:`.
 */
assistant: Array<string>, };
export type Opening = { "from": "files", name: string, } | { "from": "folder", name: string, } | { "from": "waiting" } | { "from": "clipboard", name: string, } | { "from": "dragged", name: string, text: string, html: string, } | { "from": "sample", name: string, } | { "from": "agents" } | { "from": "again", reader: string | null, labels: Labels, };
export type Opened = { 
/**
 * Its conversations, new or open already.
 */
keys: Array<Key>, errors: Array<Fault>, cancelled: boolean, };
export type Summary = { open: number, kept: number, 
/**
 * Whether every input that is open went into the library.
 */
isAllKept: boolean, 
/**
 * The last input, and what it was taken for.
 */
name: string, readers: Array<Reader>, notices: Notices, errors: Array<Fault>, hasUnsavedCorrections: boolean, hasUnsavedPastes: boolean, };
export type Tally = { new: number, updated: number, notices: Notices, errors: Array<Fault>, };
export type Source = { path: string, isPresent: boolean, };
export type Shelf = "open" | "kept";
export type Query = { shelf: Shelf, search: string, sort: Sort, site: string | null, project: string | null, model: string | null, language: string | null, since: string | null, until: string | null, has: Array<SegmentType>, starred: boolean, 
/**
 * Of the user's time zone, in which months begin.
 */
utcOffsetMinutes: number, };
export type Facets = { site: Array<string>, project: Array<string>, model: Array<string>, language: Array<string>, };
export type List = { keys: Array<Key>, 
/**
 * Empty unless the list is sorted by time.
 */
months: Array<Month>, };
export type Month = { 
/**
 * The place of its first chat in the list.
 */
start: number, 
/**
 * The year, and the month from 1. `None` for chats without a date.
 */
month: [number, number] | null, };
export type Row = { key: Key, title: string, 
/**
 * The search's words in the title.
 */
titleWords: Array<string>, opening: string, site: string, siteName: string, activity: string | null, messages: number, starred: boolean, 
/**
 * Where the snippet is from.
 */
place: Place | null, 
/**
 * In pieces, of which each says whether it is one of the search's words.
 */
snippet: Array<[string, boolean]>, };
export type Overview = { key: Key, 
/**
 * Changes whenever the messages do.
 */
revision: number, title: string, site: string, 
/**
 * What the site calls its assistant.
 */
siteName: string, url: string, project: string, createdAt: string | null, tokens: number, starred: boolean, isKept: boolean, 
/**
 * Whether the text that it was read from is at hand.
 */
isPaste: boolean, counts: { [key in SegmentType]?: number }, toolCalls: number, turns: Array<TurnMark>, notices: Notices, hasPreamble: boolean, canUndo: boolean, canRedo: boolean, };
export type TurnMark = { role: Role, ticked: boolean, 
/**
 * The start of a prompt.
 */
prompt: string | null, };
export type Hits = { 
/**
 * For each hit, the index of its turn.
 */
turns: Array<number>, 
/**
 * The hits as they are written, for the page to mark.
 */
words: Array<string>, 
/**
 * The end of a branch with a hit that this one lacks.
 */
otherBranch: number | null, };
export type Secret = { index: number, isInCall: boolean, text: string, };
export type MessageView = { role: Role, createdAt: string | null, model: string | null, fork: Fork | null, blocks: Array<Block>, };
export type Block = { "block": "segment" } & SegmentView | { "block": "attachment", name: string, html: string, } | { "block": "steps", steps: Array<StepView>, };
export type SegmentView = { type: SegmentType, 
/**
 * Made by the core's renderer, and safe to insert.
 */
html: string, 
/**
 * The language of code, or the start of thinking.
 */
label: string, 
/**
 * Of code and text.
 */
lines: number, };
export type StepView = { at: Spot, name: string, subject: string, 
/**
 * Whether it is a change to an artifact, and no tool call.
 */
isEdit: boolean, hasFailed: boolean, 
/**
 * The lines of its diff.
 */
added: number, removed: number, };
export type Edit = { "action": "correct", correction: Correction, } | { "action": "undo" } | { "action": "redo" } | { "action": "star", starred: boolean, } | { "action": "showBranch", end: number, };
export type Choices = { dropped: Array<SegmentType>, 
/**
 * Only the messages of this role.
 */
role: Role | null, tools: boolean, codeLanguages: Array<string>, redactedTexts: Array<string>, 
/**
 * Replaces files in a folder, and chats in a database.
 */
replace: boolean, settings: Settings, };
export type CopyAs = "formatted" | "markdown" | "json";
export type Scope = { "of": "conversation", key: Key, } | { "of": "message", key: Key, index: number, } | { "of": "ticked", keys: Array<Key>, };
export type JsonSize = { lines: number, bytes: number, };
export type JsonLine = { text: string, 
/**
 * How many more bytes the line has.
 */
clipped: number, };
export type SavedFiles = { path: string, files: number, notices: Notices, };
