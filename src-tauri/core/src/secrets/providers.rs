//! Keys and tokens, by the prefixes that their providers give them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::spelling::is_random;
use crate::pattern::pattern;

/// A prefix and the rest of its word. Lengths are not part of it, since providers change them.
static KEY: LazyLock<Regex> = pattern!(
    r"(?x-u) (?: \b | _ | \\[nrt] | \[[\d;]*m | %[[:xdigit:]]{2} ) (
        (?: sk- | xai- | pplx- | tvly- | nvapi- | gsk_ | hf_ | r8_ | pcsk_ | lsv2_ | csk- | ABSK     # AI services
          | gh[pousr]\\?_ | github\\?_pat\\?_ | gl(?: pat | dt | rt | ptt | cbt | oas )- | ATATT3 | ATBB  # code hosts
          | npm_ | pypi-AgE | rubygems_ | dckr_pat_ | AKCp                                  # registries
          | AIza | ya29\. | GOCSPX- | 1//0 | LTAI | do[opr]_v1_ | HRKU- | dapi | fo1_ | nfp_      # clouds
          | sbp_ | sb_secret_ | pscale_(?: pw | tkn | oauth )_ | hv[sb]\. | dp\.(?: pt | st )\. | ops_eyJ
        | AGE-SECRET-KEY-
          | xox[abeoprs]- | xapp- | xkeysib- | SG\.[\w-]+\. | \d{8,10}:AA                   # messages
          | [sr]k_(?: live | test | prod )_ | whsec_ | shp(?: at | ca | pa | ss )_ | sq0(?: atp | csp )-    # payments
          | lin_api_ | ntn_ | figd_ | PMAK- | sntry[su]_ | glsa_ | glc_ | pul-              # tools
          | eyJ[\w-]+\.eyJ[\w-]+\.                                                          # a signed JSON web token
        ) ( (?: [\w-] | \\_ )+ (?: [+/][\w+/-]{8,}=* )? )
      | (?: AKIA | ASIA ) [A-Z\d]{16} \b                                                    # AWS
    )"
);
const SHORTEST_BODY: usize = 20;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let found =
        long_words(text).flat_map(|word| KEY.captures_iter(&text[word.clone()]).map(move |found| (word.start, found)));
    let keys = found.filter_map(|(start, found)| {
        let key = found.get(1)?;
        let is_real = match found.get(2) {
            Some(body) => body.len() >= SHORTEST_BODY && is_random(body.as_str()),
            None => !key.as_str().contains("XXXX") && !key.as_str().contains("12345"),
        };
        (is_real && !key.as_str().contains("EXAMPLE")).then(|| start + key.start()..start + key.end())
    });
    keys.collect()
}

/// The stretches without white space that have room for a key.
fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Such a stretch fills at least one block, and few words of prose do.
    const BLOCK: usize = SHORTEST_BODY / 2;
    let is_filled = |block: &[u8; BLOCK]| block.iter().fold(true, |is_filled, byte| is_filled & (*byte != b' '));
    let (bytes, mut end) = (text.as_bytes(), 0);
    let words = std::iter::from_fn(move || {
        let block = end + BLOCK * bytes[end..].as_chunks().0.iter().position(is_filled)?;
        let start = bytes[end..block].iter().rposition(u8::is_ascii_whitespace).map_or(end, |space| end + space + 1);
        let length = bytes[block..].iter().position(u8::is_ascii_whitespace).unwrap_or(bytes.len() - block);
        end = bytes.len().min(block + length + 1);
        Some(start..block + length)
    });
    words.filter(|word| word.len() >= SHORTEST_BODY)
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::properties::seeded(256))]
    #[test]
    fn every_long_word_is_found(text in r"(a{1,12}|é|[ \n\t]){0,30}") {
        let long = text.split_ascii_whitespace().filter(|word| word.len() >= SHORTEST_BODY);
        proptest::prop_assert!(long_words(&text).map(|word| &text[word]).eq(long));
    }
}
