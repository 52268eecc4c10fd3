//! What a viewer shows and copies of a PDF, and what documents leave out of a picture.

use std::process::Command;

use chatsift_core::PictureFile;
use chatsift_tests::{Scratch, readable_text};
use serde_json::json;

/// Red on the left and blue on the right. Its Exif says to turn it clockwise. That and a trailer name its owner.
const PHOTO: &str = "/9j/4QA2RXhpZgAATU0AKgAAAAgAAgESAAMAAAABAAYAAAE7AAIAAAAIAAAAJgAAAABBbm4gTGVlAP/gABBKRklGAAEBAAABAAEA\
    AP/bAEMAEAsMDgwKEA4NDhIREBMYKBoYFhYYMSMlHSg6Mz08OTM4N0BIXE5ARFdFNzhQbVFXX2JnaGc+TXF5cGR4XGVnY//bAEMB\
    ERISGBUYLxoaL2NCOEJjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY2NjY//AABEIAAgAEAMB\
    IgACEQEDEQH/xAAVAAEBAAAAAAAAAAAAAAAAAAAABf/EABQQAQAAAAAAAAAAAAAAAAAAAAD/xAAUAQEAAAAAAAAAAAAAAAAAAAAF\
    /8QAGREAAgMBAAAAAAAAAAAAAAAAAEMFgcEG/9oADAMBAAIRAxEAPwCKjgU51taMzy7w/9lBbm4gTGVl";
/// Red and half transparent, with the owner in a comment.
const PNG: &str = "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAYAAABytg0kAAAAFElEQVQI12P8z8BQz8DAwMDEAAUAGBcBgppegqQAAAAPdEVYdGNv\
    bW1lbnQAQW5uIExlZY0jbzIAAAAASUVORK5CYII=";
const GIF: &str = "R0lGODlhAgACAPAAAP8AAAAAACH5BAAAAAAALAAAAAACAAIAAAIChFEAOw==";
const WEBP: &str = "UklGRhwAAABXRUJQVlA4TA8AAAAvAUAAAAcQ/Y/+ByKi/wEA";
/// Lossy and half transparent, with XMP.
const NOTED_WEBP: &str = "UklGRmwAAABXRUJQVlA4WAoAAAAUAAAABwAABwAAQUxQSAoAAAABB1DAiAhERP8DVlA4IDAAAADQAQCdASoIAAgAAU\
    AmJaACdLoB+AADsAD+8ut//NgVzXPv9//S4P0uD9Lg/9KQAABYTVAgBAAAADx4Lz4=";
/// These three name their owner in a comment, or in Exif and XMP.
const OWNED_GIF: &str = "\
    R0lGODlhEAAIAIEAAP8AAAAAAAAAAAAAACH+B0FubiBMZWUALAAAAAAQAAgAAAgVAAEIHEiwoMGDCBMqXMiwocOHCAMCADs=";
const OWNED_HEIC: &str = "\
    AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAgdtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAAEZpbG9jAAAA\
    AERAAAMAAQAAAAACKwABAAAAAAAAADQAAgAAAAACXwABAAAAAAAAACwAAwAAAAACiwABAAAAAAAAADcAAABiaWluZgAAAAAAAwAAABVpbmZlAgAA\
    AAABAABodmMxAAAAABVpbmZlAgAAAQACAABFeGlmAAAAACppbmZlAgAAAQADAABtaW1lAGFwcGxpY2F0aW9uL3JkZit4bWwAAAAAAA5waXRtAAAA\
    AAABAAAA/GlwcnAAAADcaXBjbwAAAHVodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQAp\
    QgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbqrprm4CGgwIAAAAyAAAADAIRiAAEABkQBwXPBiQAAABNjb2xybmNseAABAA0ABoAAAAAUaXNwZQAAAAAA\
    AABAAAAAQAAAAChjbGFwAAAAEAAAAAEAAAAIAAAAAf///9AAAAAC////yAAAAAIAAAAQcGl4aQAAAAADCAgIAAAAGGlwbWEAAAAAAAAAAQABBYEC\
    AwWEAAAAKGlyZWYAAAAAAAAADmNkc2MAAgABAAEAAAAOY2RzYwADAAEAAQAAAJ9tZGF0AAAAMCgBrxMhZmNA+BD3Z//rvBX/lWs/8zex6c7IR0DA\
    0iCAm0BIk11QCxYQgId2pVbc+AAAAAZFeGlmAABNTQAqAAAACAABATsAAgAAAAgAAAAaAAAAAEFubiBMZWUAPHg6eG1wbWV0YSB4bWxuczp4PSJh\
    ZG9iZTpuczptZXRhLyI+QW5uIExlZTwveDp4bXBtZXRhPg==";
const OWNED_AVIF: &str = "\
    AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUIAAAF0bWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAAAAAOcGl0\
    bQAAAAAAAQAAADppbG9jAAAAAEQAAAMAAQAAAAEAAAH/AAAAKwACAAAAAQAAAZwAAAAsAAMAAAABAAAByAAAADcAAABtaWluZgAAAAAAAwAAABpp\
    bmZlAgAAAAABAABhdjAxQ29sb3IAAAAAGWluZmUCAAAAAAIAAEV4aWZFeGlmAAAAACxpbmZlAgAAAAADAABtaW1lWE1QAGFwcGxpY2F0aW9uL3Jk\
    Zit4bWwAAAAAKGlyZWYAAAAAAAAADmNkc2MAAgABAAEAAAAOY2RzYwADAAEAAQAAAGppcHJwAAAAS2lwY28AAAAUaXNwZQAAAAAAAAAQAAAACAAA\
    ABBwaXhpAAAAAAMICAgAAAAMYXYxQ4EADAAAAAATY29scm5jbHgAAQANAAaAAAAAF2lwbWEAAAAAAAAAAQABBAECgwQAAACWbWRhdAAAAAZFeGlm\
    AABNTQAqAAAACAABATsAAgAAAAgAAAAaAAAAAEFubiBMZWUAPHg6eG1wbWV0YSB4bWxuczp4PSJhZG9iZTpuczptZXRhLyI+QW5uIExlZTwveDp4\
    bXBtZXRhPhIACggYDL+0QENBoTIdFMeHhmUCCCCeUAAAAMuq1RhgaQ4w7z1eoAawrlM=";

fn converted(reply: &str, file: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("in", json!([{"role": "assistant", "content": reply}]).to_string());
    scratch.chatsift(&format!("convert in -o {file}")).exits(0);
    scratch
}

fn picture(kind: &str, base64: &str) -> String {
    format!("![a](data:image/{kind};base64,{base64})")
}

/// The pixels of the first page, row by row, and the length of a row.
fn page(reply: &str) -> (Vec<[u8; 3]>, usize) {
    let scratch = converted(reply, "out.pdf");
    let drawn =
        Command::new("pdftoppm").args(["-r", "192", "-W", "400", "-H", "600"]).arg(scratch.path("out.pdf")).output();
    let drawn = drawn.expect("pdftoppm runs");
    assert_eq!(String::from_utf8_lossy(&drawn.stderr), "");
    let pixels = drawn.stdout.strip_prefix(b"P6\n400 600\n255\n").expect("it is one page");
    (pixels.as_chunks().0.to_vec(), 400)
}

fn is_near(pixel: [u8; 3], colour: [u8; 3]) -> bool {
    pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 40)
}

#[test]
fn each_type_of_picture_has_its_colour() {
    for (kind, base64, colour) in [
        ("png", PNG, [255, 128, 128]),
        ("gif", GIF, [255, 0, 0]),
        ("webp", WEBP, [255, 0, 0]),
        ("webp", NOTED_WEBP, [255, 128, 128]),
    ] {
        assert!(page(&picture(kind, base64)).0.into_iter().any(|pixel| is_near(pixel, colour)), "{kind}");
    }
}

#[test]
fn a_photo_stands_upright() {
    let (pixels, width) = page(&picture("jpeg", PHOTO));
    let rows = |colour| {
        let rows = pixels.chunks(width).enumerate().filter(|(_, row)| row.iter().any(|pixel| is_near(*pixel, colour)));
        rows.map(|(number, _)| number).collect::<Vec<_>>()
    };
    let (red, blue) = (rows([255, 0, 0]), rows([0, 0, 255]));
    assert!(red.len() > 10 && blue.len() > 10 && red.last() < blue.first(), "{red:?} {blue:?}");
}

#[test]
fn no_document_has_the_owner_of_a_picture() {
    let reply = [picture("jpeg", PHOTO), picture("png", PNG)].join("\n\n");
    let bytes =
        |file| String::from_utf8_lossy(&std::fs::read(converted(&reply, file).path(file)).unwrap()).into_owned();
    for file in ["out.pdf", "out.docx", "out.odt"] {
        assert!(bytes(file).contains("JFIF") && !bytes(file).contains("Ann Lee"), "{file}");
    }
    let html = bytes("out.html");
    assert!(html.matches("<img src=\"data:image/").count() == 2 && !html.contains(PHOTO) && !html.contains(PNG));
    assert!(bytes("out.json").contains(PHOTO));
}

#[test]
fn the_rarer_types_of_picture_lose_their_owner_too() {
    for (kind, base64) in [("gif", OWNED_GIF), ("heic", OWNED_HEIC), ("avif", OWNED_AVIF)] {
        let has_owner =
            |url: &str| String::from_utf8_lossy(&PictureFile::from_data_url(url).unwrap().bytes).contains("Ann Lee");
        let page = std::fs::read_to_string(converted(&picture(kind, base64), "out.html").path("out.html")).unwrap();
        let shown = page.split('"').find(|value| value.starts_with("data:image/")).unwrap();
        assert!(has_owner(&format!("data:image/{kind};base64,{base64}")) && !has_owner(shown), "{kind}");
    }
}

#[test]
fn a_photo_is_turned_in_word_and_opendocument() {
    for (file, name, turn) in
        [("out.docx", "word/document.xml", r#"rot="5400000""#), ("out.odt", "content.xml", "rotate(4.712")]
    {
        let scratch = converted(&picture("jpeg", PHOTO), file);
        let mut package = zip::ZipArchive::new(std::fs::File::open(scratch.path(file)).unwrap()).unwrap();
        assert!(std::io::read_to_string(package.by_name(name).unwrap()).unwrap().contains(turn), "{file}");
    }
}

#[test]
fn a_picture_that_is_not_drawn_is_counted() {
    let scratch = converted(&picture("svg+xml", "PHN2Zy8+"), "out.html");
    for file in ["out.pdf", "out.docx"] {
        scratch.chatsift(&format!("convert in -o {file}")).exits(0).says("1 picture is damaged or of a type");
    }
    let scratch = converted(&picture("tiff", "SUkqAAgAAAA="), "out.html");
    assert!(!readable_text(&scratch.path("out.html")).contains("SUkq"));
}

#[test]
fn text_is_copied_as_it_was_written() {
    let words = "AVATAR (a\\b) office e\u{301}te\u{301} Ελληνικά";
    let text = readable_text(&converted(&format!("{words} **bold**"), "out.pdf").path("out.pdf"));
    assert!(text.contains(&format!("{words} bold")), "{text}");
}
