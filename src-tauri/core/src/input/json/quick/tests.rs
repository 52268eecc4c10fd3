use proptest::prelude::*;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::parse;
use crate::input::json::Raw;
use crate::properties::seeded;

/// Strings whose escapes fall on both sides of a block's end.
fn string() -> impl Strategy<Value = String> {
    r#"([a-z ]{0,35}(\\["\\/bfnrt]|\\\\\\"|\\u00e[0-9a-fA-F]|\\ud83d\\uDE00|茶){1,3}){0,3}[a-z]{0,2}"#
        .prop_map(|text| format!("\"{text}\""))
}

fn json() -> impl Strategy<Value = String> {
    let scalar = r"null|true|false|-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,3})?([eE][+-]?[0-9]{1,2})?";
    prop_oneof![scalar, string()].prop_recursive(3, 12, 3, |inner| {
        let member = (string(), inner.clone()).prop_map(|(key, value)| format!("{key} :\t{value}"));
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(|elements| format!("[{} ]", elements.join(",\r\n"))),
            prop::collection::vec(member, 0..3).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

#[track_caller]
fn assert_same_as_serde_json(json: &str) {
    assert_eq!(parse::<Value>(json), serde_json::from_str(json).ok(), "{json}");
    assert_eq!(parse::<Raw<'_>>(json).map(Raw::json), serde_json::from_str(json).ok().map(Raw::json), "{json}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn it_agrees_with_serde_json_on_sound_and_damaged_text(json in json(), wrong in r#"[\\"\]},:u0.\x01]"#) {
        prop_assert!(parse::<Value>(&json).is_some());
        assert_same_as_serde_json(&json);
        for (at, character) in json.char_indices() {
            let (before, after) = (&json[..at], &json[at + character.len_utf8()..]);
            for damaged in [before.to_owned(), [before, after].concat(), [before, &wrong, after].concat()] {
                assert_same_as_serde_json(&damaged);
            }
        }
    }
}

#[test]
fn deep_nesting_is_left_to_serde_json() {
    let nested = |depth| "[".repeat(depth) + "1" + &"]".repeat(depth);
    assert!(parse::<IgnoredAny>(&nested(63)).is_some() && parse::<IgnoredAny>(&nested(64)).is_none());
}
