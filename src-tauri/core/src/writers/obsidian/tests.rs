use pulldown_cmark::Event;

use super::*;

fn note(role: Role, content: &str) -> String {
    body(&Conversation::default(), &Message::new(role, content), 1)
}

#[test]
fn a_reply_keeps_none_of_obsidians_own_markup() {
    let cases = [
        ("x==1 or y==2", r"x\=\=1 or y\=\=2"),
        ("#1e90ff, **#a** and (#é)", r"\#1e90ff, **\#a** and (\#é)"),
        ("^[a-z] and [^0-9]", r"\^[a-z] and \[^0-9]"),
        ("5 %% 2, press ^C", r"5 \%\% 2, press \^C"),
        ("> [!tip]- a", r"> \[!tip]- a"),
        ("- [1] a\n- [x] b", "- \\[1] a\n- [x] b"),
        (r"\\[[a]] \$", r"\\\[[a]] \$"),
        ("[a](https://e.org)==b", r"[a](https://e.org)\=\=b"),
        ("```dataviewjs\na==b\n```", "```text dataviewjs\na==b\n```"),
    ];
    for (reply, escaped) in cases {
        assert_eq!(note(Role::Assistant, reply), escaped);
    }
}

#[test]
fn what_obsidian_would_not_obey_stays_easy_to_read() {
    for text in
        ["a = 5%, #12, C# and 2^3 is 8", "https://e.org/?a==b#c", "`a==b` $a<b>c^d$", "A\n===", "a<br>b ![c==d](e.png)"]
    {
        assert_eq!(note(Role::Assistant, text), text);
    }
}

#[test]
fn no_tag_of_html_is_live() {
    let tag = "<img src=\"a.png\" onerror=\"go()\">";
    assert_eq!(note(Role::Assistant, tag), "![](a.png)");
    assert_eq!(note(Role::User, &format!("Why {tag}?")), format!("Why \\{tag}?"));
    assert_eq!(note(Role::Assistant, "<div>\na==b\n</div>"), "\\<div>\na\\=\\=b\n\\</div>");
    let places = [
        "<p onclick=a>@</p>", "[@](b)", "| a |\n|-|\n| @ |", "> **Thinking**\n>\n> @", "*[attachment: @]*",
        "<div>\n\\@", "<br>\n<b onclick=a>",
    ];
    for place in places {
        for role in [Role::User, Role::Assistant] {
            let note = note(role, &place.replace('@', tag));
            let is_live = |(event, _)| match event {
                Event::Html(html) | Event::InlineHtml(html) => html.contains('<') && html.contains(" on"),
                _ => false,
            };
            assert!(!markup::events(&note).any(is_live), "{note}");
        }
    }
}

#[test]
fn a_prompt_keeps_no_markup_in_a_table_or_at_the_end_of_a_line() {
    assert_eq!(note(Role::User, "| a==b |\n|-|\n| #1a |"), "| a\\=\\=b |\n|-|\n| \\#1a |");
    assert_eq!(note(Role::User, "2^3 or ^C\n="), "2^3 or \\^C\n\\=");
    assert_eq!(note(Role::User, "*[attachment: a_b.py]*"), "*[attachment: a_b.py]*");
}

#[test]
fn every_kind_of_reference_gets_its_address_in_place() {
    let note = note(Role::Assistant, "[a][1], [b][], [b] and ![c][1]\n\n[1]: x.png\n[b]: y.md");
    assert!(note.starts_with("[a](x.png), [b](y.md), [b](y.md) and ![c](x.png)\n"), "{note}");
}

#[test]
fn reasoning_and_other_replies_lend_a_reply_no_address() {
    let note = note(Role::Assistant, "> **Thinking**\n>\n> [a][1]\n>\n> [1]: draft.md\n\n[b][1]\n\n[1]: final.md");
    assert!(note.contains("[a](draft.md)") && note.ends_with("[b](final.md)\n\n[1-1]: final.md"), "{note}");
}
