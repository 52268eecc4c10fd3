//! Tencent's Yuanbao.

use super::Site;
use super::page::Layout;
use crate::html::{Markup, selector};

pub(super) const SITE: Site =
    Site { titles: &["腾讯元宝*", "元宝"], layouts: &[PAGE], ..Site::new("yuanbao", &["yuanbao.tencent.com"]) };

const PAGE: Layout = Layout {
    marker: selector!(".agent-chat__list__item--human"),
    inside_answer: selector!(".hyc-common-markdown"),
    user: selector!(".agent-chat__list__item--human"),
    assistant: selector!(".agent-chat__list__item--ai"),
    body: selector!(".hyc-content-text, .hyc-content-md, .hyc-common-markdown"),
    markup: Markup {
        furniture: selector!("[class*=toolbar], .hyc-component-reasoner__think-header"),
        reasoning: selector!(".hyc-component-reasoner__think"),
        ..Markup::PLAIN
    },
    ..Layout::PLAIN
};
