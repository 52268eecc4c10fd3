//! Which names tell that their value is a secret.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use super::spelling::{is_among, words};
use crate::pattern::pattern;

/// How much a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `DB_PASSWORD`: even a plain word is a secret.
    Password,
    /// `API_KEY`, `client_secret`, or `pass`, which has other meanings: anything but plain words.
    Credential,
    /// `token`, `MAPS_KEY`: many harmless things are called so, and only a long random value is a secret.
    Token,
    /// `key` alone, which mostly names an entry. Not even a hash or an id is a secret there.
    Key,
}

/// Every telling name has one of these in it, in lower case, or else one of [`WORD_ENDS`].
static STEM: LazyLock<Regex> = pattern!(
    r"(?x) pass | pwd | psk | secret | token | key | auth | cred | salt | sess | senha | contrase | kennwort | wachtwoord
        | [Пп]ароль | 密码 | 密碼 | 密钥 | パスワード | 비밀번호"
);
/// These count only at the end of a word. In the pattern above, they would halve its speed.
static WORD_ENDS: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| ["pw", "_pat"].map(Finder::new));
const LONGEST_NAME: usize = 80;

/// These also count at the end of a longer word, as in `PGPASSWORD`.
const PASSWORDS: &str = "password passwd passphrase passcode requirepass sshpass storepass keypass passwort kennwort
    wachtwoord senha contraseña contrasena пароль 密码 密碼 パスワード 비밀번호";
const CREDENTIALS: &str = "pass passe pwd pw psk secret 密钥";
const TOKENS: &str = "token tokens keys secrets passwords auth authorization credential credentials creds sessionid
    jsessionid phpsessid pat salt";
/// Before `key` or `token`, these say that it opens something.
const PURPOSES: &str = "api access secret private account auth app license encryption signing subscription master
    admin refresh bot bearer jwt";
/// Before `key` or `token`, these say that it does not.
const OTHER_PURPOSES: &str =
    "public pub publishable primary foreign partition sort row cache idempotency storage object
    s3 site host gpg routing dedupe dedup unique page next continuation sync cancellation csrf xsrf verification";
/// After a telling word, these say that the value is only about the secret.
const ABOUT: &str = "id ids name names file path dir url uri endpoint hash hashed digest fingerprint sha checksum type
    length size count address addr contract mint arn ref version prefix header field label pattern regex chars
    alphabet";
/// After a telling word, these change nothing.
const VARIANTS: &str = "value val str string text plain prod production dev test staging live local old new confirm
    confirmation input box";

/// The names in `text` that may be telling.
pub(super) fn find(text: &str, lower: &str) -> impl Iterator<Item = Range<usize>> {
    let mut searched = 0;
    stems(text, lower).into_iter().filter_map(move |stem| {
        let before = text.get(searched..stem.start)?.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
        let mut start = stem.start - before;
        while start > searched && continues_name(&text.as_bytes()[start - 1..]) {
            start -= 1;
        }
        searched = stem.end + if text[stem.end..].starts_with(['ñ', 'Ñ']) { 'ñ'.len_utf8() } else { 0 };
        while text[stem.clone()].is_ascii() && continues_name(&text.as_bytes()[searched..]) {
            searched += 1;
        }
        // `_password_` is in italics.
        (searched - start <= LONGEST_NAME).then(|| start..start + text[start..searched].trim_end_matches('_').len())
    })
}

/// In order.
fn stems(text: &str, lower: &str) -> Vec<Range<usize>> {
    let mut stems: Vec<_> = STEM.find_iter(lower).map(|stem| stem.range()).collect();
    for end in &*WORD_ENDS {
        let found = end.find_iter(lower.as_bytes()).map(|at| at..at + end.needle().len());
        stems.extend(found.filter(|stem| !text.as_bytes().get(stem.end).is_some_and(u8::is_ascii_lowercase)));
    }
    stems.sort_by_key(|stem| stem.start);
    stems
}

/// Markdown writes `DB_PASSWORD` as `DB\_PASSWORD`.
fn continues_name(rest: &[u8]) -> bool {
    matches!(rest, [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-', ..] | [b'\\', b'_', ..])
}

pub(super) fn kind(name: &str) -> Option<Kind> {
    if stems(name, &name.to_ascii_lowercase()).is_empty() {
        return None;
    }
    let words = words(name);
    let (at, kind) = (0..words.len()).rev().find_map(|at| Some((at, kind_of_last(&words[..=at])?)))?;
    let after = &words[at + 1..];
    if after.iter().any(|word| is_among(word, ABOUT)) || words.iter().any(|word| word == "hashed") {
        None
    } else if after.iter().all(|word| is_among(word, VARIANTS) || word.parse::<u32>().is_ok()) {
        Some(kind)
    } else if kind == Kind::Key || is_among(&words[at], TOKENS) {
        Some(Kind::Key)
    } else {
        Some(Kind::Token)
    }
}

fn kind_of_last(words: &[String]) -> Option<Kind> {
    let (last, before) = words.split_last()?;
    static ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| PASSWORDS.split_ascii_whitespace().collect());
    if ENDINGS.iter().any(|password| last.ends_with(password)) {
        return Some(Kind::Password);
    }
    if is_among(last, CREDENTIALS) || last.ends_with("secret") || is_among(last, "dbpass dbpwd") {
        return Some(Kind::Credential);
    }
    let Some(joined) = last.strip_suffix("key").or_else(|| last.strip_suffix("token")) else {
        return is_among(last, TOKENS).then_some(Kind::Token);
    };
    // The purpose is part of the word in `apikey`, and the word before in `api_key`.
    match if joined.is_empty() { before.last().map(String::as_str) } else { Some(joined) } {
        Some(purpose) if is_among(purpose, PURPOSES) => Some(Kind::Credential),
        Some(purpose) if is_among(purpose, OTHER_PURPOSES) => None,
        None if last == "key" => Some(Kind::Key),
        _ => Some(Kind::Token),
    }
}
