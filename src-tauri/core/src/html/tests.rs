use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::*;
use crate::limits;

fn answer(html: &str) -> String {
    to_markdown(parse(html).unwrap().root(), &mut Notices::default())
}

fn check(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(answer(html), *expected, "{html}");
    }
}

#[test]
fn harmless_marks_are_not_escaped() {
    for text in [r"a_b * 2 [1] C:\tmp 1 < 2 & ~3! #4", r"$a_1 * b_2 * \{c\}$ and $$x \\ y$$", "-5 is 1. Or not"] {
        assert_eq!(answer(&html_escape::encode_text(text)), text);
    }
}

#[test]
fn text_that_looks_like_markdown_stays_text() {
    check(&[
        ("<p>*a* &lt;b&gt; &amp;amp;</p>", r"\*a\* \<b> \&amp;"),
        ("<p>1. a<br># b<br>```</p>", "1\\. a  \n\\# b  \n\\```"),
        ("<h2>1. Start</h2>", "## 1. Start"),
        ("Go!<a href='https://e.org/(a)'>[b]</a>", r"Go\![\[b\]](<https://e.org/(a)>)"),
    ]);
}

#[test]
fn marks_hug_their_words() {
    check(&[("a<b> b <i>c</i></b><b><b>d</b></b><i> </i>e", "a **b *c*d** e"), ("<code>`a`</code>", "`` `a` ``")]);
}

#[test]
fn lists_keep_numbers_nesting_and_code() {
    check(&[
        ("<ol start=9><li>a<ul><li>b</ul><li>c</ol>", "9. a\n   - b\n10. c"),
        (
            "<ul><li><p>a<pre>x\n\n y</pre><li><input type=checkbox checked> b</ul>",
            "- a\n\n  ```\n  x\n\n   y\n  ```\n\n- [x] b",
        ),
    ]);
}

#[test]
fn cells_keep_their_columns() {
    check(&[(
        "<table><tr><th colspan=2>a<tr><td rowspan=2>b|c<td><p>d<p>e<tr><td>- f</table>",
        "| a |  |\n| --- | --- |\n| b\\|c | d<br>e |\n|  | - f |",
    )]);
}

#[test]
fn code_keeps_its_lines_and_only_a_stated_language() {
    check(&[
        (
            "<pre><div>C++</div><div class=cm-content><div>a</div><div><br></div><div> b</div></div></pre>",
            "```c++\na\n\n b\n```",
        ),
        ("<pre><div>Code snippet<button>Copy</button></div><code>a</code></pre>", "```\na\n```"),
        ("<pre>run <code>a</code> now</pre>", "```\nrun a now\n```"),
    ]);
}

#[test]
fn nesting_counts_only_what_a_parser_leaves_open() {
    let repeated = |html: &str| parse(&html.repeat(limits::HTML_DEPTH + 1)).err().map(|error| error.kind);
    for html in ["<p>a", "<li><p>a", "<tr><td>a<td>b", "<br><img>", "<svg><path/></svg>", "<script>'<div>'</script>"] {
        assert_eq!(repeated(html), None, "{html}");
    }
    for html in ["<div>", "<div/>", "<span><div></span>", "<div title='</div>'>", "<div><b></div>", "<li><dd>"] {
        assert_eq!(repeated(html), Some(ErrorKind::HtmlTooDeep), "{html}");
    }
}

#[test]
fn markdown_that_opens_with_a_tag_is_not_html() {
    let markdown = [
        "<think>a</think>",
        "<details><summary>a</summary>b</details>",
        "<img src='a.png' style='height:64px'/>\n\n# Title",
        "<!-- Generated -->\n\n# Title",
        "<p align=center>a</p>",
        "<div style='color:red'>a</div>\n\nb",
        "<div>\n\n```html\n<div data-message-author-role=user></div>\n```\n\n</div>",
        "<html></html>\nChatGPT said:\nIt is empty.",
    ];
    for text in markdown {
        assert!(!is_html(text), "{text}");
    }
    for text in
        ["<!-- a --><!DOCTYPE html>a", "<meta charset='utf-8'>a", "<p>a</p>\n<p>b</p>", "<user-query>a</user-query>"]
    {
        assert!(is_html(text), "{text}");
    }
}

proptest! {
    #[test]
    fn escaped_text_reads_back_as_itself(text in r"[-a1é*_`~<>&;#!|=+.:\[\]\\ ]{1,24}") {
        // These enclose TeX, which is left as it is.
        prop_assume!(!text.contains(r"\["));
        let written = answer(&html_escape::encode_text(&text));
        let mut read = String::new();
        for event in Parser::new_ext(&written, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES) {
            match event {
                Event::Text(text) => read.push_str(&text),
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                other => prop_assert!(false, "{other:?} in {written}"),
            }
        }
        prop_assert_eq!(read, crate::markdown::one_line(&text));
    }
}

#[test]
fn a_grid_with_aria_roles_is_a_table() {
    let table = "| a | b |\n| --- | --- |\n| c | d |";
    let (a, b) =
        ("<div role=columnheader><button>a</button></div>", "<div role=columnheader>b<button>Sort</button></div>");
    let cells = "<div role=cell>c</div><div role=gridcell>d</div>";
    check(&[
        (&format!("<div role=table>{a}{b}{cells}</div>"), table),
        (&format!("<div role=grid><div role=row>{a}{b}</div><div role=row>{cells}</div></div>"), table),
        (&format!("<div role=table>{cells}</div>"), "c\n\nd"),
    ]);
}

#[test]
fn an_invisible_sign_goes_and_invisible_words_stay() {
    check(&[
        ("a<span style='margin: 0; opacity: 0;'>-</span>", "a"),
        ("a<span style='opacity: 0.5'>-</span>", "a-"),
        ("a <span style='opacity:0'>b</span>", "a b"),
    ]);
}

#[test]
fn a_frame_gives_its_language_and_a_paragraph_stays() {
    check(&[
        ("<div><div><span>Python</span><div>Copy</div></div><div><pre>a</pre></div></div>", "```python\na\n```"),
        (
            "<div><div>Gleam</div><div class=language-gleam><div class=cm-content>a</div></div></div>",
            "```gleam\na\n```",
        ),
        ("<div><div><code class=language-sh>ls</code></div></div>", "```sh\nls\n```"),
        ("<div><p>Python</p><pre>a</pre></div>", "Python\n\n```\na\n```"),
        ("<div><div>Either</div><div>Go</div><pre>a</pre></div>", "Either\n\nGo\n\n```\na\n```"),
    ]);
}

#[test]
fn an_editor_gives_its_lines_in_order_and_reports_those_off_screen() {
    let monaco = |height: u32| {
        let html = format!(
            "<div class=monaco-editor><div class=margin-view-overlays>1 2</div><div class=view-lines style='height: {height}px'>\
             <div style='top:20px;height:20px'>&nbsp;b</div><div style='top:0px;height:20px'>a</div></div></div>"
        );
        let converted = convert(&[parse(&html).unwrap().root()], Role::Assistant, &Markup::PLAIN);
        (writer::join(&converted.blocks), converted.notices.iter().count())
    };
    assert_eq!(monaco(55), ("```\na\n b\n```".to_owned(), 0));
    assert_eq!(monaco(900).1, 1);
}

#[test]
fn a_frameworks_elements_read_as_the_usual_ones() {
    check(&[
        ("<ol><x-item><li>a</li></x-item><x-item><li>b</li></x-item></ol>", "1. a\n2. b"),
        ("<div role=heading aria-level=3>a</div><div>b <div class=inline>c</div> d</div>", "### a\n\nb c d"),
        ("<span class=katex><span class=katex-mathml><math><mrow><mi>π</mi></mrow>\\pi</math></span></span>", "$\\pi$"),
    ]);
}

#[test]
fn a_prompt_loses_a_formatters_line_ends_and_keeps_its_own() {
    let prompt = |html: &str| writer::join(&convert(&[parse(html).unwrap().root()], Role::User, &Markup::PLAIN).blocks);
    assert_eq!(prompt("<div>\n        <p>what do\n          you see?</p></div>"), "what do you see?");
    assert_eq!(prompt("<div>\n        <p>if a:\n    b()</p></div>"), "if a:\n    b()");
    assert_eq!(prompt("<div><p>if a:\n          b()</p></div>"), "if a:\n          b()");
}

#[test]
fn a_large_page_loses_only_its_style_sheets_and_outlines_before_it_is_parsed() {
    let page = |style: &str, outline: &str| {
        let icon = format!("<svg><g><path{outline}></path><path{outline}/></g><text>Rain</text></svg>");
        let texts = "<textarea><style>a</style></textarea><script>'<svg><path d=1>'</script><p><path to=it></p>";
        format!("<style>{style}</style>{icon}{texts}{}", "<br>".repeat(crate::limits::HTML_DEPTH))
    };
    assert_eq!(super::source::for_parser(&page("p>b{top:0}", " d='M0 0>'")).as_deref(), Some(&*page("", "")));
}
