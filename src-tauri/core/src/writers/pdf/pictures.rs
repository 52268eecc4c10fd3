//! The pictures that a PDF can hold.

use krilla::Document;
use krilla::geom::Size;
use krilla::image::Image;

use super::frame::{Frame, Mark};
use crate::writers::paged::Picture;

/// A picture is decoded in memory, and a small file can claim any size.
const MOST_PIXELS: u64 = 64_000_000;

/// `None` if it is of another type, huge or damaged.
pub(super) fn frame(Picture { file, width, height, .. }: &Picture) -> Option<Frame> {
    let read = match file.extension {
        "png" => Image::from_png,
        "jpeg" => Image::from_jpeg,
        "gif" => Image::from_gif,
        "webp" => Image::from_webp,
        _ => return None,
    };
    let size = imagesize::blob_size(&file.bytes).ok()?;
    if (size.width as u64).saturating_mul(size.height as u64) > MOST_PIXELS {
        return None;
    }
    let image = std::panic::catch_unwind(|| read(file.bytes.clone().into(), true).ok().filter(decodes)).ok()??;
    let (width, height) = (*width, *height);
    Some(Frame {
        width,
        above: height,
        below: 0.0,
        marks: vec![(0.0, -height, Mark::Picture { image, width, height })],
    })
}

/// Damage shows only when a document is finished, and fails all of it. So the picture is tried in one of its own.
fn decodes(image: &Image) -> bool {
    let mut trial = Document::new();
    Size::from_wh(1.0, 1.0).into_iter().for_each(|size| trial.start_page().surface().draw_image(image.clone(), size));
    trial.finish().is_ok()
}
