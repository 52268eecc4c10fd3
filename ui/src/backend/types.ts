// Generated from src-tauri/src/wire.rs by `./dev generate`.
export type Role = "user" | "assistant";
export type SegmentType = "text" | "thinking" | "code" | "image" | "table";
export type Format = "json" | "md" | "html" | "txt" | "docx" | "odt" | "jsonl" | "sqlite" | "code" | "csv" | "tree" | "messages" | "obsidian" | "pdf" | "rows" | "parquet" | "files" | "open-webui";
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
export type ErrorKind = "unreadable" | "empty" | "binary" | "notUtf8" | "noChat" | "onlyLink" | "downloadList" | "brokenJson" | "damaged" | "cutOff" | "brokenZip" | "unsupportedZip" | "missingShard" | "tooLarge" | "tooInflated" | "zipTooDeep" | "jsonTooDeep" | "htmlTooDeep" | "internal" | "unwritable" | "outputIsInput" | "foreignDatabase" | "severalConversations" | "wrongDestination" | "nothingToWrite" | "nothingChosen" | "cancelled" | "noFonts" | "otherFormat" | "brokenArchive" | "databaseInUse" | "damagedDatabase" | "laterDatabase" | "noLibrary" | "unknownId" | "ambiguousId" | "missingSource" | "outputIsDatabase" | "notWiped" | "unknownSource" | "readOnly" | "pdf" | "wordDocument" | "noPrices" | "unknownBranch";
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
export type NoticeKind = "emptyConversations" | "olderCopies" | "otherBranches" | "systemMessages" | "toolMessages" | "hiddenContext" | "deletedMessages" | "subAgents" | "citations" | "widgets" | "recordings" | "serviceMessages" | "notExported" | "otherActivity" | "otherFiles" | "preamble" | "unknownContent" | "unknownRole" | "noLabels" | "unclearSpeaker" | "missingTurns" | "copiedCode" | "mathsWithoutTex" | "unclosedFence" | "unappliedEdits" | "newestBranch" | "ungroupedExchanges" | "groupedByTitle" | "shortenedAnswers" | "promptsOnly" | "slimExport" | "unknownPrefix" | "unclearDates" | "wrappedJson" | "brokenCharacters" | "missingImages" | "replacedCopies" | "mergedCopies" | "keptInDatabase" | "furniture" | "passedOver" | "readByShape" | "redacted" | "removedChats" | "unchangedFiles" | "editedFiles" | "formulasAsTex" | "missingGlyphs" | "undrawnImages" | "missingEarlierLog" | "labelsOutOfTurn" | "labelsOfFields" | "labelsOfQuestions" | "labelsOfExample" | "guessedLabels" | "unusedLabel" | "privateMessages" | "uploads" | "nothingRedacted" | "slimmerCopies" | "unanswered" | "unknownFiles" | "shortenedResults" | "unusedId" | "lessRedactedFiles" | "redactedOverFuller" | "moreRedactedFiles";
export type Notice = { 
/**
 * What it is about.
 */
kind: NoticeKind, 
/**
 * The input's name for an unknown type or role, or its label.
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
export type Correction = { "kind": "describe", title: string, site: string, url: string, } | { "kind": "tick", first: number, last: number, ticked: boolean, } | { "kind": "private", first: number, last: number, private: boolean, } | { "kind": "bookmark", index: number, block: number | null, bookmarked: boolean, } | { "kind": "switchRoles", first: number, last: number, } | { "kind": "join", index: number, } | { "kind": "cut", at: Spot, } | { "kind": "putBack", at: Spot, text: string, } | { "kind": "restorePreamble" } | { "kind": "redactSecrets" } | { "kind": "redactText", text: string, };
export type Sort = "best" | "newest" | "oldest" | "title" | "longest";
export type Settings = { 
/**
 * `None` follows the system.
 */
language: string | null, details: boolean, images: Images, allBranches: boolean, noSource: boolean, combine: boolean, 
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
 * The number and the name of each input that is open.
 */
inputs: Array<[number, string]>, 
/**
 * What the last input was taken for. Empty if that was closed.
 */
readers: Array<Reader>, notices: Notices, errors: Array<Fault>, hasUnsavedCorrections: boolean, hasUnsavedPastes: boolean, };
export type Tally = { new: number, updated: number, notices: Notices, errors: Array<Fault>, };
export type Source = { 
/**
 * `None` stands for the folders of the coding agents.
 */
path: string | null, isPresent: boolean, };
export type Shelf = "open" | "kept";
export type ListQuery = { shelf: Shelf, search: string, sort: Sort, site: string | null, project: string | null, model: string | null, language: string | null, tag: string | null, 
/**
 * The first and the last day on which a chat may have begun, in the local time zone.
 */
since: string | null, until: string | null, 
/**
 * Only chats with segments of all these types.
 */
has: Array<SegmentType>, starred: boolean, };
export type Facets = { site: { [key in string]: number }, project: { [key in string]: number }, model: { [key in string]: number }, language: { [key in string]: number }, tag: { [key in string]: number }, has: { [key in SegmentType]?: number }, starred: number, };
export type List = { keys: Array<Key>, 
/**
 * Those of them that lack a word of the search.
 */
near: Array<Key>, 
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
titleWords: Array<string>, opening: string, site: string, siteName: string, activity: string | null, 
/**
 * Only for a chat without a date.
 */
keptAt: string | null, messages: number, privateMessages: number, starred: boolean, tags: Array<string>, 
/**
 * Where the snippet is from.
 */
place: Place | null, 
/**
 * In pieces, of which each says whether it is one of the search's words.
 */
snippet: Array<[string, boolean]>, 
/**
 * Each word of the search that it lacks, with the word that was taken for that, if any.
 */
lacking: Array<[string, string | null]>, };
export type Overview = { key: Key, 
/**
 * What tells a kept chat in the next run.
 */
id: string | null, 
/**
 * Changes whenever the messages do.
 */
revision: number, title: string, 
/**
 * Its title, or its first words if it has none.
 */
name: string, site: string, 
/**
 * What the site calls its assistant.
 */
siteName: string, url: string, project: string, createdAt: string | null, tokens: number, starred: boolean, tags: Array<string>, isKept: boolean, 
/**
 * Whether the text that it was read from is at hand.
 */
isPaste: boolean, counts: { [key in SegmentType]?: number }, toolCalls: number, turns: Array<TurnMark>, notices: Notices, hasPreamble: boolean, 
/**
 * Set for a sub-agent's chat.
 */
session: Key | null, 
/**
 * What goes on with the session in a terminal.
 */
resumeCommand: string | null, };
export type TurnMark = { role: Role, ticked: boolean, private: boolean, 
/**
 * The blocks that have one. `None` is the whole message.
 */
bookmarks: Array<number | null>, 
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
export type Block = { "block": "segment" } & SegmentView | { "block": "attachment", name: string, html: string, } | { "block": "steps", steps: Array<Call>, };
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
export type Call = { 
/**
 * Of its turn.
 */
index: number, at: Spot, name: string, subject: string, 
/**
 * All lines of the command that it ran.
 */
command: string | null, 
/**
 * The files that it writes or edits.
 */
changed: Array<string>, 
/**
 * Whether it is a change to an artifact, and no tool call.
 */
isEdit: boolean, callsAgent: boolean, hasFailed: boolean, 
/**
 * The lines of its diff.
 */
added: number, removed: number, };
export type SubAgent = { key: Key, name: string, };
export type Work = { calls: Array<Call>, 
/**
 * The changed files that can be saved.
 */
knownFiles: Array<string>, subAgents: Array<SubAgent>, };
export type Action = { "action": "correct", key: Key, revision: number, correction: Correction, } | { "action": "star", keys: Array<Key>, starred: boolean, } | { "action": "tag", keys: Array<Key>, name: string, tagged: boolean, } | { "action": "remove", keys: Array<Key>, } | { "action": "closeInput", number: number, } | { "action": "undo" } | { "action": "redo" };
export type Deed = { kind: "tick" | "private" | "redaction" | "correction" | "star" | "tag" | "bookmark" | "removal", keys: Array<Key>, };
export type Exposure = { chats: number, messages: number, 
/**
 * Those whose text the chats have.
 */
uploads: number, secrets: number, chatsWithSecrets: number, privateMessages: number, untickedMessages: number, 
/**
 * The chats that have an address on the web.
 */
addresses: number, };
export type Bookmark = { key: Key, 
/**
 * That of its chat.
 */
name: string, 
/**
 * The end of a branch that has it, if the one that is shown does not.
 */
otherBranch: number | null, 
/**
 * Of its turn on that branch.
 */
index: number, block: number | null, role: Role, 
/**
 * `None` for a whole message.
 */
segment: SegmentType | null, isPrivate: boolean, 
/**
 * Its first words.
 */
text: string, };
export type Period = { since: string, until: string, 
/**
 * Those that began in it.
 */
chats: number, };
export type Share = { 
/**
 * Empty if the source does not say.
 */
name: string, input: number, output: number, 
/**
 * Read from a cache or written to one.
 */
cache: number, 
/**
 * Of those of its models that the price list has.
 */
cost: number | null, };
export type Charts = { unit: "day" | "month" | "year", 
/**
 * From the first chat to the last, without gaps.
 */
periods: Array<Period>, undated: number, 
/**
 * The largest first.
 */
model: Array<Share>, project: Array<Share>, 
/**
 * The models that the price list lacks, if there is one.
 */
unpriced: Array<string>, };
export type Choices = { dropped: Array<SegmentType>, 
/**
 * Only the messages of this role.
 */
role: Role | null, tools: boolean, codeLanguages: Array<string>, redactedTexts: Array<string>, withPrivate: boolean, 
/**
 * These two count only for what is made to be passed on.
 */
withUploads: boolean, withSecrets: boolean, 
/**
 * Replaces even the files in a folder that were edited by hand.
 */
replace: boolean, settings: Settings, };
export type CopyAs = "formatted" | "markdown" | "json" | { "handover": number };
export type Scope = { "of": "conversation", key: Key, } | { "of": "message", key: Key, index: number, } | { "of": "ticked", keys: Array<Key>, } | { "of": "bookmarks", keys: Array<Key>, };
export type JsonSize = { lines: number, bytes: number, };
export type JsonLine = { text: string, 
/**
 * How many more bytes the line has.
 */
clipped: number, };
export type SavedFiles = { path: string, files: number, 
/**
 * The chats of which the switches and options left nothing.
 */
passedOver: number, 
/**
 * The unticked messages in ticked chats, of which most are not on screen.
 */
unticked: number, notices: Array<Notice>, };
