//! What each site's chats look like as text.
