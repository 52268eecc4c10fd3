//! Bounds on input, set above what people bring.

/// One conversation, page, paste or line of a log.
pub const CONVERSATION_BYTES: usize = 256 << 20;

/// How many times its packed size a chat file or a compressed tar may inflate, once it is past [`CONVERSATION_BYTES`].
pub const INFLATION: u64 = 500;

/// Nesting of JSON. LibreChat nests two levels a message.
pub const JSON_DEPTH: usize = 20_000;

/// Nesting of HTML elements.
pub const HTML_DEPTH: usize = 1_000;

/// Messages over all branches of one conversation, since branches repeat what they share.
pub const BRANCH_MESSAGES: usize = 1_000_000;
