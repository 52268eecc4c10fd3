//! The sites that a chat can come from, and their pages.

mod address;
mod ai_mode;
mod ai_studio;
mod arena;
mod chatgpt;
mod claude;
mod copilot;
mod copilot_m365;
mod deepseek;
mod duck_ai;
pub(crate) mod exporters;
mod gemini;
mod github_copilot;
mod grok;
mod kimi;
mod meta_ai;
mod mistral;
mod notebooklm;
mod page;
mod perplexity;
mod poe;
mod qwen;
mod site;
mod specstory;
mod table;
pub(crate) mod text;
mod yuanbao;

pub(crate) use page::{PageText, holds_page, page_as_text};
pub(crate) use site::Site;

pub(crate) use table::{SITES, drop_default_title, named, names, of_url};

use super::Reader;

pub(super) const READERS: &[Reader] = &[page::READER];
