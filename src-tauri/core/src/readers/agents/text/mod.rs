//! Agents' chats as text: their Markdown exports and their copied terminals.
