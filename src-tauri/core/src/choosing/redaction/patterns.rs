//! What secrets and e-mail addresses look like. A hash or an id looks like a key, so only a provider's prefix or a
//! telling name makes something a secret.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern::pattern;

/// Keys and tokens, by the prefixes that their providers give them.
static KEY: LazyLock<Regex> = pattern!(
    r"(?x-u) (?: \b | \\[nt] ) (
        sk-[A-Za-z0-9_-]{20,}                                   # OpenAI, Anthropic, OpenRouter, DeepSeek
      | (?: AKIA | ASIA ) [A-Z0-9]{16} \b                       # AWS
      | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{40,}         # GitHub
      | glpat-[\w-]{20,}                                        # GitLab
      | AIza[\w-]{35} | ya29\.[\w-]{30,} | GOCSPX-[\w-]{20,}    # Google
      | xox[abeprs]-[A-Za-z0-9-]{20,} | xapp-[A-Za-z0-9-]{20,}  # Slack
      | [sr]k_(?:live|test)_[A-Za-z0-9]{16,} | whsec_[A-Za-z0-9+/=]{24,}  # Stripe
      | (?: hf | npm | gsk | r8 | dop_v1 | shpat | sbp | lin_api | ntn | sb_secret ) _ [A-Za-z0-9]{30,}
      | (?: xai | pplx | tvly | nvapi ) - [A-Za-z0-9_-]{30,}
      | pypi-AgE[\w-]{40,}
      | SG\.[\w-]{20,}\.[\w-]{30,}                              # SendGrid
      | [0-9]{8,10}:AA[\w-]{33}                                 # Telegram
      | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}                # A signed JSON web token
    )"
);
/// The end may have been cut off, so the body is taken for as long as it looks like one.
static PRIVATE_KEY: LazyLock<Regex> = pattern!(
    r#"(?x) -----BEGIN\x20[A-Z0-9\x20]*PRIVATE\x20KEY(?:\x20BLOCK)?-----
        (?: (?: [\s>"'+] | \\[nr] )+ (?: [A-Za-z0-9+/=]{16,} | [A-Z][\w-]+:\x20[^\n\\]+ ) )+
        (?: (?: [\s>"'+] | \\[nr] | [A-Za-z0-9+/=] ){0,60}? -----END\x20[A-Z0-9\x20]*PRIVATE\x20KEY(?:\x20BLOCK)?----- )?"#
);
/// `postgres://ann:PASSWORD@host`, and the addresses of webhooks, whose last part is their key.
static IN_ADDRESS: LazyLock<Regex> = pattern!(
    r#"(?x) ://[^\s:/@"']*: ([^\s/"'`]+) @[\w\[]
        | (?: hooks\.slack\.com/services/\w+/\w+ | discord(?:app)?\.com/api/webhooks/[0-9]+ ) / ([\w-]{20,})"#
);
static BEARER: LazyLock<Regex> = pattern!(r"(?i-u)\b(?:bearer|authorization: *(?:basic|token)) +([\w.~+/-]{16,}=*)");

/// A name, `=` or `:`, and a value that is quoted or bare. The name is judged by [`SECRET_NAME`].
static ASSIGNMENT: LazyLock<Regex> = pattern!(
    r#"(?xi) (?-u: (?<name> (?: pass(?:word|wd|phrase)? | pwd | secret | token | key ) ) )
        (?: \\? ["'] | \*\* )? [\x20\t]* (?: := | => | [:=] ) (?: \*\* )? [\x20\t]*
        (?: \\? " (?<double> [^"\\\n]+ ) \\? " | ' (?<single> [^'\n]+ ) ' | ` (?<ticked> [^`\n]+ ) ` | (?<bare> [^\s"'`\\,;&<>(){}\[\]|]+ ) (?<after> [(\[{<]? ) )"#
);
/// `key` and `token` alone name many harmless things, such as a map's key or a parser's token.
static SECRET_NAME: LazyLock<Regex> = pattern!(
    r"(?xi-u) (?: (?<password> pass(?:word|wd|phrase) | [_-]pass | (?: ^ | [_-] ) pwd )
        | secret | (?: api | access | secret | private | account | auth | app | license | encryption | signing | subscription ) [\x20_-]? key
        | (?: ^ | [_-] | access | auth | api | refresh | bot | session | bearer ) token ) $"
);
/// What a manual or a program has in a secret's place.
static PLACEHOLDER: LazyLock<Regex> = pattern!(
    r"(?xi) ^[$%<\[{~/@]\D | [<{(\[].*[>})\]] | \.\.\. | … | x{4} | \*{3} | •{3} | 1234 | abcdef | redacted
        | your | example | placeholder | change.?(?:me|this) | replace | insert | dummy | sample | fake | here$
        | passw(?:or)?d | secret | token | api.?key | ^(?: none | null | undefined | true | false | required | optional | string | text )$"
);
/// `config.db2` or `DB_URL_2`: a bare value that is code.
static CODE: LazyLock<Regex> = pattern!(
    r"^[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)+[.?!]?$|^[A-Z]+[0-9]*(?:_[A-Z]*[0-9]*)+$|^[a-z]+[0-9]*(?:_[a-z]*[0-9]?)+$"
);

static EMAIL: LazyLock<Regex> =
    pattern!(r"[\p{Latin}0-9](?:[\p{Latin}0-9._%+'-]|\\_){0,63}@(?:[\p{Latin}0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}");
/// `logo@2x.png` is a file.
const FILE_ENDINGS: [&str; 8] = [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".js", ".css"];

pub(super) static UNTOUCHABLE: LazyLock<Regex> = pattern!(r"data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+|\[redacted\]");

const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_KEY: usize = 12;

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    let groups =
        |pattern: &'static Regex| pattern.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let keys = groups(&KEY).chain(groups(&BEARER)).filter(|key| is_random(key.as_str()));
    let passwords = groups(&IN_ADDRESS).filter(|password| !is_placeholder(password.as_str()));
    let assigned = ASSIGNMENT.captures_iter(text).filter_map(|found| {
        let name_ends = found.name("name")?.end();
        let before = text[..name_ends].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
        // The word before counts too, as in `API key: …`.
        let names =
            [before.len(), text.floor_char_boundary(name_ends.saturating_sub(20))].map(|start| &text[start..name_ends]);
        let (value, is_bare) = match found.name("bare") {
            Some(bare) => (bare, true),
            None => (found.name("double").or(found.name("single")).or(found.name("ticked"))?, false),
        };
        let is_code = is_bare
            && (!found["after"].is_empty() || CODE.is_match(value.as_str()) || !has_digit_or_sign(value.as_str()));
        (!is_code && names.iter().any(|name| is_secret_value(name, value.as_str()))).then_some(value)
    });
    keys.chain(passwords).chain(assigned).chain(PRIVATE_KEY.find_iter(text)).map(|found| found.range()).collect()
}

/// Whether `value` is a real secret, given that it stands under `name`.
pub(super) fn is_secret_value(name: &str, value: &str) -> bool {
    SECRET_NAME.captures(name).is_some_and(|name| {
        let is_words = value.contains(char::is_whitespace) || !value.is_ascii() || value.contains("://");
        let fits = if name.name("password").is_some() {
            value.len() >= SHORTEST_PASSWORD
        } else {
            value.len() >= SHORTEST_KEY && is_random(value)
        };
        fits && !is_words && !is_placeholder(value)
    })
}

fn has_digit_or_sign(value: &str) -> bool {
    value.trim_end_matches(['.', '!', '?', ':']).contains(|c: char| c.is_ascii_digit() || "!@#$%^*".contains(c))
}

/// A long random value may spell anything by chance.
fn is_placeholder(value: &str) -> bool {
    ["pass", "pwd", "pw"].contains(&value)
        || (PLACEHOLDER.is_match(value) && !(value.len() >= 24 && is_random(value) && !value.contains(['$', '{', '<'])))
}

/// Whether it has a stretch that no one would write out: `x7Lq2Vd9Rk4T`, but not `your-key-here`, `xxxxxxxx` or
/// `1234567890abcdef`.
fn is_random(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let pairs = value.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    let changes = pairs.filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let is_documented =
        value.contains("EXAMPLE") || value.contains("1234567") || value.to_ascii_lowercase().contains("xxxxxx");
    changes >= 4 && changes * 8 >= value.len().min(64) && !is_documented
}

pub(super) fn emails(text: &str) -> Vec<Range<usize>> {
    if !text.contains('@') {
        return Vec::new();
    }
    let is_address = |found: &regex::Match<'_>| {
        // `git@github.com:ann/shop` names a server's account.
        !found.as_str().starts_with("git@") && !FILE_ENDINGS.iter().any(|ending| found.as_str().ends_with(ending))
    };
    EMAIL.find_iter(text).filter(is_address).map(|found| found.range()).collect()
}
