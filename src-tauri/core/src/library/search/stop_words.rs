//! Words that say nothing of what a chat is about.

/// Those of other languages than English are here only if they are no word of English or of code. Any other common word
/// weighs little by being common.
const WORDS: &str = " a about after again all also am an and any are as at be been before being but by can could d did do does doing \
    don for from had has have having he her here hers him his how i if in into is it its just ll m me my of on or our re s she should \
    so some such t than that the their them then there these they this those to too up us ve very was we were what when where which \
    while who whom whose why will with would you your aren couldn didn doesn hasn isn wasn weren wouldn \
    au aux avec como con da das de del dem den der des du een ein eine el en est et het ich ist la las le les los mit para por pour \
    que um uma un una und une van von wie zu и в как на не по с что ";

pub(super) fn has(word: &str) -> bool {
    word.len() <= 6 && WORDS.contains(&format!(" {word} "))
}
