use chatsift_tests::made::{chatgpt, export};
use chatsift_tests::window::{Desktop, Offer, Window, wait_for};
use serde_json::json;

use crate::{HEADING, TITLES, tour, write};

#[test]
fn the_list_is_searched_sorted_and_filtered_by_keyboard_and_mouse() {
    let desktop = Desktop::start();
    let window = tour(&desktop);
    window.choose("nav", "sort", "oldest");
    wait_for("the new order", || (window.texts(TITLES).first()? == "Prices: a/b?").then_some(()));
    window.mentions("#rows h2", "202");
    window.click("[data-row='1'] button");
    window.press(&["Down"]);
    window.shows(HEADING, &["prices: A/B?"]);

    window.press(&["ctrl+f"]);
    window.type_text("MAIN");
    window.shows(TITLES, &["Prices: a/b?"]);
    window.mentions("[data-row] mark", "main");
    window.press(&["Down"]);
    window.shows("#messages mark.current", &["main"]);

    window.press(&["ctrl+f", "End"]);
    window.type_text("xqzw");
    window.mentions("nav", "No chat matches");
    window.shows(HEADING, &["Prices: a/b?"]);
    window.click("[data-act=show-all]");
    window.click("[data-popup=filter]");
    window.click("[name=table]");
    window.shows("nav [role=status]", &["1 chat"]);
}

#[test]
fn hits_are_visited_one_by_one_also_far_down_and_in_folds() {
    let desktop = Desktop::start();
    let window = Window::open(&desktop, &[]);
    let (filler, code) = ("Words.\n\n".repeat(80), "x = 1\n".repeat(60));
    window.paste(Offer::Text(&format!(
        "User: {filler}A zebra.\n\nAssistant: {filler}```\n{code}zebras\n```\n\n{filler}"
    )));
    window.mentions("[data-role]", "Words.");
    window.press(&["ctrl+f"]);
    window.type_text("zebra");
    window.shows("[data-hits]", &["2 hits"]);
    for (key, place, word) in
        [("Return", "1 of 2", "zebra"), ("F3", "2 of 2", "zebras"), ("shift+F3", "1 of 2", "zebra")]
    {
        window.press(&[key]);
        window.shows("[data-hits]", &[place]);
        window.shows("mark.current", &[word]);
        window.sees("mark.current");
    }
}

#[test]
fn another_order_or_search_starts_the_list_at_its_top() {
    let desktop = Desktop::start();
    let chats = (0..300).map(|number| chatgpt(&format!("c{number}"), &format!("Chat {number:03}"), &["Hi", "Ho"]));
    let window = Window::open(&desktop, &[&write(&desktop, "many.json", &export(chats))]);
    window.has_read("300 chats");
    window.click("[data-row='1'] button");
    window.press(&["End"]);
    window.sees("[data-row='300']");
    window.choose("nav", "sort", "title");
    window.sees("[data-row='1']");

    window.script("document.querySelector('#rows > div').scrollTop = 9000");
    window.press(&["ctrl+f"]);
    window.type_text("Ho");
    window.mentions("[data-row] mark", "Ho");
    window.sees("[data-row='1']");
}

#[test]
fn end_reaches_the_last_of_thousands_of_messages_and_the_place_is_remembered() {
    let desktop = Desktop::start();
    let turn = |turn: usize| json!({"role": "user", "content": format!("Turn {turn}{}", "\n\nMore.".repeat(turn % 7))});
    let short = "{\"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]}\n".repeat(2000);
    let long = json!({"messages": (0..5000).map(turn).collect::<Vec<_>>()});
    let window = Window::open(&desktop, &[&write(&desktop, "many.jsonl", &format!("{long}\n{short}"))]);
    window.has_read("2,001 chats");
    window.click("[data-index='0'] p");
    window.press(&["End"]);
    window.sees("[data-index='4999']");
    assert!(window.texts("[data-row], [data-role], #json code").len() < 200);

    window.choose(".preview", "outline", "4990");
    window.sees("[data-index='4990']");
    window.click("[data-row='2'] button");
    window.shows("[data-role] p", &["Hi"]);
    window.click("[data-row='1'] button");
    window.sees("[data-index='4990']");
}

#[test]
fn near_matches_say_what_they_lack_and_are_not_ticked_with_all() {
    let desktop = Desktop::start();
    let chats = [chatgpt("a", "Both", &["A walnut and a chestnut"]), chatgpt("b", "One", &["A walnut"])];
    let window = Window::open(&desktop, &[&write(&desktop, "nuts.json", &export(chats))]);
    window.has_read("2 chats");
    window.press(&["ctrl+f"]);
    window.type_text("walnut chestnut ");
    window.shows("[data-near]", &["Near match: without “chestnut”"]);
    window.click("[data-act=tick-all]");
    window.shows(".isTicked strong", &["Both"]);
    window.press(&["ctrl+f"]);
    window.type_text("chestnot ");
    window.shows("[data-near]", &["Near match: “chestnut” for “chestnot”"]);
}
