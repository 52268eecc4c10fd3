//! The whole response of a model's API, which a program may store in the place of the reply.

use crate::readers::general::fields::{Fields, elements};

pub(crate) struct Response<'a> {
    /// The JSON of the reply's items, such as its reasoning, its calls and its text.
    pub messages: Vec<&'a str>,
    pub other_choices: usize,
}

impl<'a> Response<'a> {
    /// Anthropic's is a message already, and so is that of Ollama's `generate`.
    pub fn of(fields: &Fields<'a>) -> Option<Self> {
        let is_message = |json: &&str| Fields::parse(json).is_some_and(|it| it.has(&["role", "content", "parts"]));
        let of_choices = |list: &'a str| {
            let choices = elements(list)?;
            let first = Fields::parse(choices.first()?)?;
            // A choice of the older completions API has its text directly.
            let is_completion = first.has(&["text"]) && (first.has(&["finishreason"]) || fields.has(&["object"]));
            let message =
                first.take(&["message", "content"]).filter(is_message).or(is_completion.then_some(choices[0]))?;
            Some(Self { messages: vec![message], other_choices: choices.len() - 1 })
        };
        let whole =
            |messages: Vec<&'a str>| messages.iter().any(is_message).then_some(Self { messages, other_choices: 0 });
        let of_output = || fields.first(&["output"], |output| whole(elements(output.json)?));
        let of_ollama =
            || fields.first(&["message"], |message| whole(vec![message.json]).filter(|_| fields.has(&["done"])));
        fields.first(&["choices", "candidates"], |list| of_choices(list.json)).or_else(of_output).or_else(of_ollama)
    }

    /// Whether an object has a key that only such a response has.
    pub fn is_from_model(fields: &Fields<'_>) -> bool {
        fields.has(&["usage", "usagemetadata", "choices", "candidates", "stopreason", "donereason", "evalcount"])
    }
}
