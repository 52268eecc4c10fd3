//! What tokens cost, by a price list of the user's. None is built in, since prices change.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{Error, ErrorKind, Usage};

/// The price of a token for each model.
///
/// ```
/// use chatsift_core::{Prices, Usage};
///
/// let prices = Prices::from_json(br#"{"kite-1": {"input_cost_per_token": 0.5, "output_cost_per_token": 2}}"#)?;
/// let usage = Usage { input_tokens: 4, output_tokens: 1, ..Usage::default() };
/// assert_eq!(prices.cost(&[("kite-1".to_owned(), usage)].into()).amount, Some(4.0));
/// # Ok::<(), chatsift_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prices(HashMap<String, Price>);

/// In the order of [`Usage::counts`].
type Price = [f64; 4];

/// What some tokens cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// In the list's currency, for the models that it has. `None` if it has none of them.
    pub amount: Option<f64>,
    /// The models that it lacks. An empty name stands for tokens whose source names no model.
    pub unpriced: Vec<String>,
}

impl Prices {
    /// Reads a list in LiteLLM's format. Tokens of a cache cost as much as input where it gives them no price.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let models: HashMap<String, Value> =
            serde_json::from_slice(json).map_err(|error| Error::from(ErrorKind::NoPrices).because(error))?;
        let price = |(model, entry): (String, Value)| {
            let number = |key| entry[key].as_f64().or_else(|| entry[key].as_str()?.trim().parse().ok());
            let input = number("input_cost_per_token")?;
            let [read, write] = ["cache_read_input_token_cost", "cache_creation_input_token_cost"].map(number);
            let price = [input, number("output_cost_per_token")?, read.unwrap_or(input), write.unwrap_or(input)];
            Some((model.to_lowercase(), price))
        };
        let has_entry = models.values().any(|entry| entry.get("input_cost_per_token").is_some());
        if has_entry {
            Ok(Self(models.into_iter().filter_map(price).collect()))
        } else {
            Err(ErrorKind::NoPrices.into())
        }
    }

    /// The cost of each model's tokens, as [`Totals::by_model`](crate::Totals::by_model) has them.
    pub fn cost(&self, by_model: &BTreeMap<String, Usage>) -> Cost {
        let mut cost = Cost { amount: None, unpriced: Vec::new() };
        for (model, usage) in by_model {
            match self.of_model(&model.to_lowercase()) {
                Some(price) => {
                    let amounts = usage.counts().into_iter().zip(price).map(|(count, price)| count as f64 * price);
                    *cost.amount.get_or_insert(0.0) += amounts.sum::<f64>();
                }
                None => cost.unpriced.push(model.clone()),
            }
        }
        cost
    }

    /// The chat or the list may put a provider before the name, as in `openai/gpt-4o`. `None` if several providers fit
    /// and their prices differ.
    fn of_model(&self, model: &str) -> Option<Price> {
        let bare = without_provider(model);
        if let Some(price) = self.0.get(model).or_else(|| self.0.get(bare)) {
            return Some(*price);
        }
        let mut offers = self.0.iter().filter(|(name, _)| without_provider(name) == bare).map(|(_, price)| *price);
        offers.next().filter(|first| offers.all(|other| other == *first))
    }
}

fn without_provider(model: &str) -> &str {
    model.rsplit('/').next().unwrap_or(model)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(model: &str) -> Cost {
        let list = r#"{
            "sample_spec": {"input_cost_per_token": "the price"},
            "Kite": {"input_cost_per_token": 1, "output_cost_per_token": 10, "cache_read_input_token_cost": 0.5},
            "a/reed": {"input_cost_per_token": 1, "output_cost_per_token": 1},
            "b/reed": {"input_cost_per_token": 2, "output_cost_per_token": 2},
            "a/fern": {"input_cost_per_token": 2, "output_cost_per_token": 2}}"#;
        let usage = Usage { input_tokens: 1, output_tokens: 1, cache_read_tokens: 2, cache_write_tokens: 4 };
        Prices::from_json(list.as_bytes()).unwrap().cost(&[(model.to_owned(), usage)].into())
    }

    #[test]
    fn each_kind_of_token_has_its_own_price() {
        assert_eq!(cost("kite").amount, Some(16.0));
    }

    #[test]
    fn a_provider_may_be_left_out_unless_providers_differ() {
        assert_eq!([cost("shop/kite"), cost("fern"), cost("a/reed")].map(|it| it.amount), [16.0, 16.0, 8.0].map(Some));
        assert_eq!(cost("reed"), Cost { amount: None, unpriced: vec!["reed".into()] });
    }

    #[test]
    fn other_json_is_no_price_list() {
        for json in ["[]", r#"{"kite": 3}"#, "model,price"] {
            assert_eq!(Prices::from_json(json.as_bytes()).unwrap_err().kind, ErrorKind::NoPrices);
        }
    }
}
