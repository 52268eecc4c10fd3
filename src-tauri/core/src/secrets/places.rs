//! Places that are meant for a secret, though no name says so.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::literals;
use super::names::Kind;
use super::values::{self, Setting};
use crate::pattern::pattern;

/// Every place has one of these in its line, in lower case. Most texts have none, and never compile the patterns below.
/// A word of under four bytes would halve the speed of the search.
static HINT: LazyLock<Regex> = pattern!(
    r"(?x-u) bearer | auth | cookie | log\x20?in | credential | sig= | signature= | hooks
        | curl | mysql | maria | pdo\( | getconnection | sshpass | redis-cli | mongo | sqlcmd
        | identified | securestring | sudo\x20-s | -stdin | fernet | jwt\. | net\x20user | chpasswd | htpasswd | sed\x20-"
);

/// A token starts where one of these ends.
static BEFORE_TOKEN: LazyLock<Regex> = pattern!(
    r#"(?x-u) (?: (?i: bearer ) | (?i: authorization ) [\\"'\]:=,\x20]{1,8} [A-Za-z-]{3,12} ) \x20+
            (?: ["'] \x20? \+ \x20? )?
        | Fernet \(
        | (?i: cookie ) [\\"':\x20]{1,6} (?: [\w.-]+ = [\w.%=-]* ;\x20? )*? [\w.-]* (?i: session | sid ) =
        | [?&] (?: sig | X-Amz-Signature ) =
        | hooks\.slack\.com/(?: services | workflows | triggers )/\w+/\w+/ | discord(?:app)?\.com/api/webhooks/\d+/"#
);
/// A password starts where one of these ends.
static BEFORE_PASSWORD: LazyLock<Regex> = pattern!(
    r#"(?x-u) \x20 (?: -u | --user ) [\x20=]? [\w.@-]+ :
        | \b (?: mysql | mariadb ) \w* \x20 (?: [\x20-~]*? \x20 )? -p
        | \b (?: login | sshpass | mongo\w* ) \x20 (?: [\x20-~]*? \x20 )? -p \x20*
        | \b redis-cli \x20 (?: [\x20-~]*? \x20 )? -a \x20+
        | \b sqlcmd \x20 (?: [\x20-~]*? \x20 )? -P \x20*
        | (?i: identified \x20 (?: with \x20 \w+ \x20 )? by ) \x20+
        | \b net \x20 user \x20 [\w.-]+ \x20 | \b htpasswd \x20 -\w*b\w* \x20 [!-~]+ \x20 [\w.@-]+ \x20
        | \b jwt \. (?: sign | verify | encode | decode ) \( (?: \w+ | \{ [\x20-z]* \} ) , \x20?
        | ConvertTo-SecureString \x20 (?: -String \x20 )?
        | (?: [Aa]uth \x20? =? \x20? | \.login | Credentials? ) \( ["'] [\w.@+-]+ ["'] , \x20*
        | (?: mysqli \w* | PDO | getConnection ) \( [!-~]+ ,\x20 [!-~]+? ,\x20"#
);
/// `admin / …` or `ann@example.org / …`, in a line about logging in.
static AFTER_ACCOUNT: LazyLock<Regex> = pattern!(r"(?-u)(?:\b(?:admin|root)|@[\w.-]+\.[a-z]+)[`*]* / ");
/// A password is the first group that one of these has.
static AROUND_PASSWORD: LazyLock<Regex> = pattern!(
    r#"(?x-u) \x20 (?: -u | --user ) \x20 ["'] [\w.@-]+ : ([!-~]+?) ["']
        | echo \x20 ["']? ([!-~]+?) ["']? \x20? \| \x20? (?: sudo\x20-S | [\w\x20.-]+ password-stdin )
        | echo \x20 ["']? [\w.-]+ : ([!-~]+?) ["']? \x20? \| \x20? (?: sudo\x20 )? chpasswd
        | \b sed \x20 [\x20-~]*? (?i: password ) (?: __ | [=:)/] [!-~]*? ) / (?: \\1 | = )? ([!-~--[/\\="']]+) /g? ["']"#
);
/// A token may stand in an address without a user's name.
static AS_USER: LazyLock<Regex> = pattern!(r"(?-u)https?://([\w=-]{20,})(?::x-oauth-basic)?@\w");
/// `postgres://ann:PASSWORD@host`. People leave an `@` in the password unescaped, so the last one counts.
static IN_ADDRESS: LazyLock<Regex> = pattern!(r#"(?-u)://[\w.%+@-]*:([!-~--[/"'`]]+)@[\w\[$]"#);

pub(super) fn find(text: &str, lower: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if memchr::memchr(b'@', text.as_bytes()).is_some() && text.contains("://") {
        found.extend(enclosed(text, &IN_ADDRESS, Kind::Password));
        found.extend(enclosed(text, &AS_USER, Kind::Token));
    }
    let mut searched = 0;
    while let Some(hint) = HINT.find_at(lower, searched) {
        let start = text[..hint.start()].rfind('\n').map_or(0, |at| at + 1);
        searched = text[hint.end()..].find('\n').map_or(text.len(), |at| hint.end() + at);
        let line = &text[start..searched];
        let in_line = [
            after(line, &BEFORE_TOKEN, Kind::Token, Setting::Bare),
            after(line, &BEFORE_PASSWORD, Kind::Password, Setting::Bare),
            after(line, &AFTER_ACCOUNT, Kind::Password, Setting::Loose),
            enclosed(line, &AROUND_PASSWORD, Kind::Password),
        ];
        found.extend(in_line.into_iter().flatten().map(|range| start + range.start..start + range.end));
    }
    found
}

fn after(text: &str, lead_in: &Regex, kind: Kind, setting: Setting) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for start in lead_in.find_iter(text).map(|lead_in| lead_in.end()) {
        if found.last().is_none_or(|last| last.end <= start) {
            found.extend(literals::secret_at(text, start, kind, setting));
        }
    }
    found
}

fn enclosed(text: &str, place: &Regex, kind: Kind) -> Vec<Range<usize>> {
    let passwords = place.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let secret = passwords.filter(|password| values::is_secret(password.as_str(), kind, Setting::Config));
    secret.map(|password| password.range()).collect()
}
