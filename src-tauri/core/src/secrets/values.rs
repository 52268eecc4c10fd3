//! Whether a value is a secret, or a placeholder, code or ordinary words.

use std::sync::LazyLock;

use regex::Regex;

use super::names::Kind;
use super::spelling::{is_among, is_counting, is_random, words};
use crate::pattern::pattern;

/// How a value was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// In quotes, so it is no code.
    Quoted,
    /// As in `NAME=value` or in YAML, where code is rare.
    Config,
    /// Without quotes, so it may be code.
    Bare,
    /// It only stands near the name, so it may be anything.
    Loose,
}

const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_TOKEN: usize = 16;

/// What stands for a secret or points to one.
static STAND_IN: LazyLock<Regex> = pattern!(
    r"(?x-u) \$\{ | \$\( | \{\{ | \#\{ | \{[\w.]*(?:![rs])?\}                       # a template
        | ^<[\w\x20/-]+(?:>|$) | ^\[[\w\x20-]+\]$                                   # a blank to fill in
        | ^\$(?:[A-Z_\d]+|[a-z_]+\d?|env:\w+)$ | ^%\(?\w+(?:%|\)s)$                 # a variable
        | \.\.\. | … | \*{3} | •{3} | (?i:x{5}) | EXAMPLE                           # cut short or masked
        | :// | ^(?:\.{1,2}|~)/ | ^(?:/[\w.-][a-z\d_.-]+){2} | ^[A-Z]:[\\/]         # an address or a path
        | \.(?:txt|json|pem|key|env|ya?ml|md|[jt]sx?|py|go|rs|html|png)(?::\d+)*$   # a file
        | ^\$(?:2[aby]|argon2\w*|[156])\$ | ^0x[[:xdigit:]]{40}$                    # a hash, a wallet's address
        | ^pk_(?:live|test)_ | ^--[a-z]                                             # a public key, a flag
        | ^\)[.,;)] | ^[+.][\w$.]+[+.]$                                             # code between two strings"
);
/// Names with what joins them in programs: `config.db2`, `hash(pw1)`, `$this->key`, `Option<Sha256>`.
static CODE: LazyLock<Regex> = pattern!(
    r"(?x-u) ^[&*!$@:(\[{+]* [A-Za-z_]\w* (?: (?: [?!]?\. | :: | -> ) \$? [A-Za-z_]\w* )*
        (?: !? [(\[<{] [\w.,:=<>()\[\]{}&*$?!+/-]* | [!?+=] )? $"
);
/// Dates, times, versions, ranges, sizes, colours, and the names of standards, such as `SHA-256`.
static FIGURE: LazyLock<Regex> = pattern!(
    r"(?x-u) ^ (?: [~^<>=v(\#]* \d+ (?: [.:/,T-] \d+ )+ [\w%+.)-]* | \d{1,3} (?: -[a-z]+ | [a-z]{1,5} )
        | (?: \# | 0x ) [[:xdigit:]]{6,8}
        | \(? (?i: sha | md | aes | rsa | [hre]s | base | argon | pbkdf | pkcs | utf | oauth | ed | u?int | bytes | wpa )
          -? \d+ (?: id | -[\w-]+ )? \)? ) $"
);
static ID: LazyLock<Regex> = pattern!(r"[[:xdigit:]-]{16}");

/// One of these words makes a placeholder.
const ASKING: &str = "your yours example placeholder changeme changethis change replace insert enter dummy
    sample fake mock here redacted invalid wrong xxx todo tu sua seu votre dein";
/// A value of these words alone is a placeholder, a type or a well-known default.
const FILLERS: &str = "password passwd pass pwd pw secret token key api apikey access auth client app jwt refresh my
    the a some new old test testing demo dev default user username admin root guest db postgres mysql redis super very
    strong secure foo bar baz hashed hash plain valid correct current same value string str text none null nil
    undefined true false required optional hidden empty unknown missing masked boolean number object varchar bearer";
/// A sentence has one of these, and a passphrase is unlikely to.
const SENTENCE: &str = "the a an is are be not must to of for or and in with at de la le password passphrase required";

pub(super) fn is_secret(value: &str, kind: Kind, setting: Setting) -> bool {
    if value.len() < SHORTEST_PASSWORD || STAND_IN.is_match(value) {
        return false;
    }
    if value.contains(char::is_whitespace) {
        return kind == Kind::Password && setting == Setting::Quoted && is_passphrase(value);
    }
    if setting != Setting::Quoted && is_code(value, setting) {
        return false;
    }
    match kind {
        Kind::Key => is_token(value) && !ID.is_match(value) && setting != Setting::Loose,
        Kind::Token => is_token(value),
        Kind::Credential | Kind::Password => is_token(value) || is_password(value, kind, setting),
    }
}

fn is_token(value: &str) -> bool {
    let is_in_alphabet = value.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'\\,<>[]{}".contains(&byte));
    value.len() >= SHORTEST_TOKEN && is_in_alphabet && is_random(value)
}

fn is_password(value: &str, kind: Kind, setting: Setting) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let (has_digit, has_letter) = (has(u8::is_ascii_digit), has(u8::is_ascii_alphabetic));
    let has_sign = value.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    let words = words(value);
    let is_mixed = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    // Scripts without spaces would pass for one word.
    let is_other_script = value.chars().any(|c| c.is_alphabetic() && c > 'ɏ');
    if is_other_script || FIGURE.is_match(value) {
        return false;
    }
    // Short random text has too few pairs to judge, but falls into many tiny words.
    let is_jumbled =
        is_mixed && words.len() * 3 > value.len() && value.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if (has_digit && has_letter && has_sign) || is_jumbled {
        return true;
    }
    // People really choose `Admin1234`, while `admin1234` is mostly an example.
    let is_chosen = has_digit && is_mixed && value.starts_with(char::is_uppercase);
    let has_own_number = words.iter().any(|word| word.parse::<u64>().is_ok() && !"1234567890".starts_with(word));
    let is_asking =
        words.iter().any(|word| is_among(word, ASKING)) && !is_random(value) && !(is_chosen && has_own_number);
    if is_asking || (!is_chosen && words.iter().all(|word| is_filler(word))) {
        return false;
    }
    let is_literal = matches!(setting, Setting::Quoted | Setting::Config);
    // `DB_PASSWORD_2` and `user1-api-key` name a secret.
    let is_name = value.contains(['_', '-', '.', '/', ':'])
        && words.iter().any(|word| is_among(word, "password pass token key"))
        && !is_mixed;
    if is_name {
        false
    } else if is_random(value) || (has_digit && has_letter) {
        true
    } else if has_sign && has_letter {
        is_literal
            || (setting == Setting::Bare
                && value.trim_matches(|c: char| !c.is_alphanumeric()).contains(['@', '#', '$', '!']))
    } else if has_digit {
        kind == Kind::Password && setting != Setting::Loose
    } else {
        // In quotes, a capitalised word is mostly a label or its translation.
        let is_label = setting == Setting::Quoted && words.len() == 1 && value.starts_with(char::is_uppercase);
        let mentions_password = value.to_lowercase().contains("pass");
        kind == Kind::Password && is_literal && has_letter && !is_label && !mentions_password
    }
}

/// Also if several are run together, as in `mysecretpassword`.
fn is_filler(word: &str) -> bool {
    let fillers = || FILLERS.split_ascii_whitespace().chain(ASKING.split_ascii_whitespace());
    let longest = |rest: &str| fillers().filter(|filler| rest.starts_with(filler)).map(str::len).max();
    let mut rest = word;
    while let Some(length) = longest(rest) {
        rest = &rest[length..];
    }
    is_counting(word) || rest.is_empty()
}

fn is_passphrase(value: &str) -> bool {
    let words: Vec<_> = value.split(' ').collect();
    let is_plain = |word: &&str| {
        let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        is_word && !is_among(word, SENTENCE) && !is_among(word, ASKING)
    };
    words.len() >= 4 && words.iter().all(is_plain)
}

fn is_code(value: &str, setting: Setting) -> bool {
    if !CODE.is_match(value) {
        return false;
    }
    let is_call = value.contains(['(', '[', '<', '{']) && value.ends_with(['(', '[', '{', ')', ']', '>']);
    if is_call || value.starts_with('$') && !is_random(value) {
        return true;
    }
    if is_random(value) {
        return false;
    }
    let mentions = |list| words(value).iter().any(|word| is_among(word, list));
    let is_capitalised = value.starts_with(char::is_uppercase) && value.contains(char::is_lowercase);
    if value.contains(['(', '[', '<']) || value.contains("::") {
        setting != Setting::Config
    } else if value.contains(['.', '_', '>']) {
        mentions("password pass pwd token key env config settings") || (setting != Setting::Config && !is_capitalised)
    } else {
        // `password = newPassword2` copies a variable.
        let is_variable = !is_capitalised && !value.ends_with('!');
        is_variable && setting != Setting::Config && mentions("password passphrase passwd pass pwd secret token key")
    }
}
