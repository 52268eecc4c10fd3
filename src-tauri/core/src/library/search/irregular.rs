//! The forms of English words that no stemmer joins. One asks "where did I buy it" of a chat that says "bought".

const FORMS: &str = "become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, \
    child children, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven, \
    eat ate eaten, fall fell fallen, feel felt, find found, fly flew flown, forget forgot forgotten, \
    freeze froze frozen, get got gotten, give gave given, go went gone goes going, grow grew grown, hear heard, \
    hide hid hidden, hold held, keep kept, know knew known, lead led, leave left, lose lost, make made, \
    mean meant, meet met, pay paid, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, \
    shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, \
    steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown, \
    understand understood, wake woke, wear wore worn, win won, write wrote written";

/// All irregular forms of the word, itself among them. None if it is regular.
pub(super) fn forms(word: &str) -> impl Iterator<Item = &'static str> {
    FORMS.split(", ").map(str::split_whitespace).find(|forms| forms.clone().any(|it| it == word)).into_iter().flatten()
}
