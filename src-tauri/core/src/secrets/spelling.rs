//! Tells what a person wrote from what a machine drew at random.

/// For each of `a` to `z`, the letters that often follow it. These are the 250 commonest pairs in the words of chats.
const FOLLOWERS: [&str; 26] = [
    "bcdgiklmnprstuvy", "aeilorsu", "acehiklorstu", "adeiorsu", "abcdefgilmnpqrstvwxy", "aefiloru", "aehilnorsu",
    "aeiortu", "abcdefglmnoprstvz", "e", "aeis", "adeilostuy", "abeimopsuy", "acdefgiknostuv", "abcdfgiklmnoprstuvw",
    "aehiloprstu", "u", "acdegiklmnoprstuvy", "acehiklmopstuwy", "acehilorstuy", "abcdegilmnprst", "aeio", "aehio",
    "iptx", "eops", "ae",
];
/// Random text is looked for in stretches of this many pairs, since a key may have a readable prefix.
const STRETCH: usize = 20;
const FEWEST_ODD_PAIRS: usize = 5;

/// Whether it has a stretch that nobody would write out: `x7Lq2Vd9Rk4T`, but not `getOAuth2Token`, `xxxxxxxx` or
/// `1234567890abcdef`.
pub(super) fn is_random(text: &str) -> bool {
    let pairs: Vec<bool> = text.as_bytes().windows(2).filter_map(|pair| is_odd(pair[0], pair[1])).collect();
    let length = pairs.len().clamp(1, STRETCH);
    let needed = (length / 2).max(FEWEST_ODD_PAIRS);
    pairs.windows(length).any(|stretch| stretch.iter().filter(|is_odd| **is_odd).count() >= needed)
}

/// Whether two neighbours are rare in words and names. Signs and numbers tell nothing.
fn is_odd(first: u8, second: u8) -> Option<bool> {
    if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() {
        return None;
    }
    match (first.is_ascii_digit(), second.is_ascii_digit()) {
        (true, true) => counts_on(first, second).then_some(false),
        (true, false) | (false, true) => Some(true),
        _ if counts_on(first, second) => Some(false),
        _ if first.is_ascii_lowercase() && second.is_ascii_uppercase() => Some(true),
        _ => {
            let followers = FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')];
            Some(!followers.as_bytes().contains(&second.to_ascii_lowercase()))
        }
    }
}

fn counts_on(first: u8, second: u8) -> bool {
    second == first || second == first.wrapping_add(1) || [first, second] == *b"90"
}

/// Whether it is like `123`, `abcdef` or `xxx`.
pub(super) fn is_counting(word: &str) -> bool {
    word.as_bytes().windows(2).all(|pair| counts_on(pair[0], pair[1]))
}

/// The words and numbers of a name, in lower case: `myAPIKey_2` has `my`, `api`, `key` and `2`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in crate::letters::words(name) {
        let (bytes, mut start) = (run.as_bytes(), 0);
        for (at, c) in run.char_indices().skip(1) {
            let before = bytes[at - 1];
            let is_capitalised = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            let starts_word = c.is_ascii_uppercase() && (before.is_ascii_lowercase() || is_capitalised);
            if starts_word || c.is_ascii_digit() != before.is_ascii_digit() {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
        }
        words.push(run[start..].to_lowercase());
    }
    words
}

/// Whether `word` is one of the words of `list`, which white space separates.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.contains(word) && list.split_ascii_whitespace().any(|listed| listed == word)
}
