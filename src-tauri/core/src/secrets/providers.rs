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

/// The stretches without white space that have room for a key. Most bytes of prose are never looked at.
fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while let Some(space) = bytes.get(start..start + SHORTEST_BODY)?.iter().rposition(u8::is_ascii_whitespace) {
            start += space + 1;
        }
        let length = bytes[start..].iter().position(u8::is_ascii_whitespace).unwrap_or(bytes.len() - start);
        start += length;
        Some(start - length..start)
    })
}
