use proptest::prelude::*;

use super::*;
use crate::{Conversation, Notices};

fn segments(role: Role, content: &str) -> Vec<String> {
    let message = Message::new(role, content);
    Renderer::new(&Conversation::default()).message(&message).into_iter().map(|(_, html)| html).collect()
}

fn whole(role: Role, content: &str) -> String {
    let (mut page, message) = (String::new(), Message::new(role, content));
    Renderer::new(&Conversation::default()).push_whole(&mut page, &message, "m", &mut Notices::default());
    page
}

fn reply(content: &str) -> String {
    whole(Role::Assistant, content)
}

#[test]
fn a_chat_cannot_make_a_tag_or_an_attribute() {
    let inputs = [
        "<script>alert(1)</script>",
        "a <b onclick=alert(1)>b</b> [c](javascript:alert(1)) <javascript:alert(1)>",
        "![\"><script>](https://e.org/\"onerror=\"alert(1))",
        "<img src='data:image/png,\"><script>' caption='<script>'>",
        "```\"><script>\n</code><script>\n```",
        "a[^\"><script>]\n\n[^\"><script>]: b",
        "| <script> |\n|-|\n| <iframe src=x> ![a](https://e.org/a.png) |",
        r#"$\text{<script>}$ $\operatorname{<script>}$ $\color{"><script>} x$ $\nonsense <script>$"#,
        r#"$$\begin{equation} x \label{"><script>} \tag{<script>} \end{equation} \eqref{"><script>}$$"#,
    ];
    for input in inputs {
        let page = dom_query::Document::from(reply(input) + &whole(Role::User, input));
        let live = "script, iframe, p > b, [onclick], [onerror], [href^=javascript], img:not([src^='data:'])";
        assert!(!page.select(live).exists(), "{}", page.html());
    }
}

#[test]
fn a_prompt_shows_as_typed() {
    let html =
        whole(Role::User, "*[attachment: a_b.py]*\n\n# __init__\n    x**2 $y$ https://e.org\n1. ```\n   z\n   ```");
    let p = "<p class=\"typed\" style=\"white-space: pre-wrap\">";
    let typed = format!("{p}<em>[attachment: a_b.py]</em></p>{p}# __init__<br>    x**2 $y$ <a ");
    assert!(html.starts_with(&typed) && html.contains("</a><br>1.</p><pre"), "{html}");
}

#[test]
fn an_image_tag_in_a_prompt_shows_as_typed_unless_it_has_a_picture() {
    let tag = "<a href='b'><img src='a.png' class='hero'></a>";
    let shown = "&lt;a href='b'&gt;&lt;img src='a.png' class='hero'&gt;&lt;/a&gt;";
    assert!(whole(Role::User, &format!("Why is {tag} blurry?")).contains(&format!(">Why is {shown} blurry?</p>")));
    assert!(whole(Role::User, &format!("| x |\n|-|\n| {tag} |")).contains(shown));
    assert!(segments(Role::User, &format!("Why is {tag} blurry?"))[1].contains(shown));
    for picture in ["<img src='data:image/png,a' width=3>", "![a](a.png)", r#"<img src="a.png" alt="" caption="b">"#] {
        assert!(whole(Role::User, picture).starts_with("<figure>"), "{picture}");
    }
}

#[test]
fn marks_that_are_meant_as_themselves_stay() {
    for text in ["2*3*4", "x**2 + y**2", "__init__", "~5 to 7~8", "[Note]: unused", "[^1]: unused", "[^none]"] {
        assert_eq!(reply(text), format!("<p>{text}</p>"));
    }
    assert_eq!(reply("Vec<String> and <sub>"), "<p>Vec&lt;String&gt; and &lt;sub&gt;</p>");
}

#[test]
fn marks_that_are_meant_to_work_do() {
    assert_eq!(reply("a\nH<sub>2</sub><br>b"), "<p>a<br>H<sub>2</sub><br>b</p>");
    assert_eq!(reply("**注意：**这是**“例子”**。"), "<p><strong>注意：</strong>这是<strong>“例子”</strong>。</p>");
    assert_eq!(reply("- [x] a"), "<ul><li class=\"task\"><span>☑</span><p>a</p></li></ul>");
    assert_eq!(reply("### a\n#### b"), "<h3>a</h3><h4>b</h4>");
}

#[test]
fn a_list_goes_on_across_segments() {
    let content = "1. a\n   | b |\n   |---|\n   c\n1. ```\n   d\n   ```\n1. e";
    let html = segments(Role::Assistant, content);
    assert!(html[1].starts_with("<ol start=\"1\"><li class=\"continued\"><div"), "{html:?}");
    assert!(html[3].starts_with("<ol start=\"2\"><li><pre"), "{html:?}");
    assert_eq!(html[4], "<ol start=\"3\"><li><p>e</p></li></ol>");
    assert_eq!(reply(content).matches("<ol").count(), 1);
}

#[test]
fn code_is_coloured() {
    let html = segments(Role::Assistant, "```py\nimport os\n```").concat();
    assert!(html.contains("<span class=\"keyword\">import</span> os"), "{html}");
    assert!(html.contains("data-language=\"py\""), "{html}");
}

#[test]
fn links_and_notes_resolve_across_segments_and_in_cells() {
    let html = reply("[a]\n\n| [a][b] [^n] |\n|--:|\n\n[a]: https://e.org\n[b]: https://e.org\n\n[^n]: c");
    assert_eq!(html.matches("<a href=\"https://e.org\"").count(), 2, "{html}");
    assert!(
        ["href=\"#m-note-n\"", "id=\"m-note-n\"", "<th style=\"text-align: right\">"]
            .iter()
            .all(|it| html.contains(it)),
        "{html}"
    );
}

#[test]
fn a_formula_has_a_line_of_its_own_only_where_it_ends_one() {
    assert!(reply("> So\n> \\[\n> a\n> =\n> b\n> \\]\n> holds").contains("</math></div><p>holds</p></blockquote>"));
    assert!(reply("So $$a$$ holds").starts_with("<p>So <math><mi>a</mi></math> holds"));
    assert!(reply("[a](https://e.org/$b$)").contains("href=\"https://e.org/$b$\""));
}

#[test]
fn a_cell_starts_no_block_and_shows_its_picture() {
    let html = reply("| # | - |\n|-|-|\n| 1. **a** | ![b](data:image/png,c) ![d](e.png) |");
    assert!(html.contains("<td>1. <strong>a</strong></td><td><img src=\"data:image/png,c\" alt=\"b\">"), "{html}");
    assert!(html.contains("[image: d] e.png"), "{html}");
}

#[test]
fn a_bar_inside_a_formula_ends_no_cell() {
    for formula in [r"\(|x|\)", "$|x|$", "$ |x| $"] {
        let html = reply(&format!("| a | b |\n|-|-|\n| {formula} | c |"));
        assert!(html.contains("</math></td><td>c</td>"), "{html}");
    }
}

#[test]
fn most_letters_give_the_direction_and_a_list_has_one() {
    assert!(reply("Python هي لغة برمجة سهلة").starts_with("<p dir=\"rtl\">"));
    assert!(reply("مرحبا is how people say hello there").starts_with("<p>"));
    assert!(reply("- مرحبا بالعالم\n- Rust").contains("<p dir=\"rtl\">Rust"));
}

#[test]
fn a_list_of_terms_takes_the_direction_of_the_text_above_it() {
    assert!(reply("وهذه لغات:\n\n1. **JavaScript**: للويب\n2. Visual Basic").contains("<ol start=\"1\" dir=\"rtl\">"));
    assert!(reply("1. ثبّت\n\n```sh\nls\n```\n\n2. Docker").contains("<ol start=\"2\" dir=\"rtl\">"));
    assert!(reply("وهذه أمثلة:\n\n1. The sea is very salty.").contains("<ol start=\"1\">"));
    assert!(reply("Languages:\n\n1. JavaScript للويب").contains("<ol start=\"1\">"));
}

proptest! {
    #![proptest_config(crate::properties::seeded(512))]
    #[test]
    fn every_word_shows_once_and_no_placeholder_does(
        content in r"(W|W|W|\n|\n\n|- |1\. |> |  |```\n|\|-\|\n|\||\$|\$\$|\\\(|\\\)|\*\*|：|`|!\[\]\(u\)|# |<br>){0,24}",
    ) {
        let message = Message::new(Role::Assistant, content.as_str());
        // Without the guard that `blocks` has against a panic.
        prose::read(&mut Builder::default(), &content, &message.pieces());
        for html in [reply(&content), segments(Role::Assistant, &content).concat(), whole(Role::User, &content)] {
            prop_assert_eq!(html.matches('W').count(), content.matches('W').count(), "{}", html);
            prop_assert!(!html.contains(['\u{fdd0}', '\u{fdd1}', '\u{fdd2}']), "placeholder in {}", html);
        }
    }
}

proptest! {
    #![proptest_config(crate::properties::seeded(2000))]
    #[test]
    fn formulas_are_found_the_same_without_the_paragraphs_around_them(
        text in r"(\$x\$|\$\$|\\\[x\^|\\\]|a|`|\[|\]\(b\)|\n|\n\n|\n\n|    |- |> |\|-\|\n){0,16}",
    ) {
        use crate::markdown::{Spans, tex};
        let whole = Spans::of(&text);
        let expected = tex::find(&text, tex::Confidence::Sure, |offset| whole.at(offset).is_some());
        let sources = |formulas: Vec<tex::Formula>| formulas.into_iter().map(|it| it.source).collect::<Vec<_>>();
        prop_assert_eq!(sources(super::formulas(&text)), sources(expected));
    }
}
