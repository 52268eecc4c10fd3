//! E-mail addresses, and what only looks like one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::spelling::is_among;
use crate::pattern::pattern;

/// Only Latin letters, since other scripts put no space around an address.
static EMAIL: LazyLock<Regex> =
    pattern!(r"[A-Za-z0-9À-ɏḀ-ỿ](?:[A-Za-z0-9À-ɏḀ-ỿ._%+'-]|\\_)*@(?:[A-Za-z0-9À-ɏḀ-ỿ-]+\.)+[A-Za-z]{2,}");
/// `react@18.2.0-rc.beta` is a package, and `x@self.weight` a product of matrices.
static NO_HOST: LazyLock<Regex> = pattern!(r"^(?:v?[0-9]+\.[0-9x]+[.-]|(?:self|np|torch)\.)|\.T\.");
/// `logo@2x.png` is a file, and `getty@tty1.service` a unit of systemd.
const OTHER_ENDINGS: &str = "png jpg jpeg gif svg webp avif js mjs ts css json service socket timer target mount slice";
const COMMON_ENDINGS: &str = "com org net edu gov";

/// The byte ranges of the addresses, in order and apart.
pub(crate) fn emails(text: &str) -> Vec<Range<usize>> {
    if !text.contains('@') {
        return Vec::new();
    }
    let is_address = |found: &regex::Match<'_>| {
        let (account, host) = found.as_str().split_once('@').unwrap_or_default();
        let (_, ending) = host.rsplit_once('.').unwrap_or_default();
        let is_call = text[found.end()..].starts_with('(') && ending.len() > 2 && !is_among(ending, COMMON_ENDINGS);
        // `git@github.com:ann/shop` names a server's account.
        account != "git" && !is_call && !is_among(ending, OTHER_ENDINGS) && !NO_HOST.is_match(host)
    };
    EMAIL.find_iter(text).filter(is_address).map(|found| found.range()).collect()
}
