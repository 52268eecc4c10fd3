//! Speakers with a name of their own, such as `Max` opposite `You`.

use super::item::Item;
use crate::readers::kit::roles::Voice;

/// Opposite a user, these are other people or no speakers at all.
const NO_ASSISTANTS: [&str; 14] = [
    "admin", "support", "staff", "moderator", "operator", "owner", "customer", "seller", "doctor", "teacher", "friend",
    "them", "other", "error",
];

/// Gives them the side that is free, and tells whether there was one.
pub(super) fn place(items: &mut [Item<'_>]) -> bool {
    let speakers: Vec<_> = items.iter().flat_map(|item| &item.turns).map(|turn| (&*turn.speaker, turn.voice)).collect();
    voice(&speakers).map(|voice| take_for(voice, items)).is_some()
}

pub(super) fn take_for(voice: Voice, items: &mut [Item<'_>]) {
    let named = items.iter_mut().flat_map(|item| &mut item.turns).filter(|turn| !turn.speaker.is_empty());
    named.for_each(|turn| turn.voice = turn.voice.or(Some(voice)));
}

/// Who the speakers without a role's name are, given each message's speaker in order. They must take turns with the
/// one side that is known. Several people may talk to one assistant, but a user has only one.
fn voice(speakers: &[(&str, Option<Voice>)]) -> Option<Voice> {
    let talkers =
        speakers.iter().filter(|(name, voice)| voice.map_or(!name.is_empty(), |voice| voice.role().is_some()));
    let talkers: Vec<_> = talkers.collect();
    let mut known = talkers.iter().filter_map(|(_, voice)| *voice);
    let mut strangers = talkers.iter().filter(|(_, voice)| voice.is_none()).map(|(name, _)| *name);
    let (known_side, stranger) = (known.next()?, strangers.next()?);

    let changes = talkers.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    let take_turns = changes * 2 >= talkers.len();
    if !take_turns || known.any(|voice| voice != known_side) {
        return None;
    }
    if known_side == Voice::Assistant {
        return Some(Voice::User);
    }
    let is_assistant = strangers.all(|name| name == stranger) && !NO_ASSISTANTS.contains(&&*stranger.to_lowercase());
    is_assistant.then_some(Voice::Assistant)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::readers::kit::roles;

    fn of(names: &str) -> Option<Voice> {
        voice(&names.split(' ').map(|name| (name, roles::voice(name))).collect::<Vec<_>>())
    }

    #[test]
    fn a_stranger_takes_the_side_that_is_free() {
        assert_eq!(of("system You Max You Max"), Some(Voice::Assistant));
        assert_eq!(of("Ann bot Bo bot"), Some(Voice::User));
        for names in ["user critic assistant", "user Ann user Bo", "user admin", "Ann Bo Ann Bo Ann bot", "Ann Bo"] {
            assert_eq!(of(names), None, "{names}");
        }
    }
}
