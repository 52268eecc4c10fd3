//! A picture as documents show it. They are made to be handed on, and a photo records where and by whom it was taken.

use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::riff::RiffContent;
use img_parts::webp::{CHUNK_VP8X, CHUNK_XMP, WebP};
use img_parts::{Bytes, DynImage, ImageEXIF};

use crate::{Conversation, PictureFile};

/// Exif numbers the eight ways in which a picture can be turned and mirrored.
pub(crate) const UPRIGHT: u8 = 1;
const PNG_NOTES: [&[u8; 4]; 5] = [b"tEXt", b"zTXt", b"iTXt", b"tIME", b"caBX"];
const JPEG_END: [u8; 2] = [0xff, markers::EOI];

/// The picture at an address, if the address or the export holds it. Of its metadata, only what changes its look stays.
pub(crate) fn shown(chat: &Conversation, url: &str) -> Option<PictureFile> {
    let PictureFile { bytes, extension } = PictureFile::from_data_url(url).or_else(|| chat.picture(url)?.load())?;
    let bytes = Bytes::from(bytes);
    Some(PictureFile { bytes: without_metadata(bytes.clone()).unwrap_or(bytes).into(), extension })
}

/// How a camera says that its picture must be turned.
pub(crate) fn orientation(file: &[u8]) -> u8 {
    let stated = || {
        let exif = exif::Reader::new().read_from_container(&mut std::io::Cursor::new(file)).ok()?;
        u8::try_from(exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)?).ok()
    };
    stated().filter(|number| (UPRIGHT..=8).contains(number)).unwrap_or(UPRIGHT)
}

/// `None` unless it is a JPEG, a PNG or a WebP.
fn without_metadata(file: Bytes) -> Option<Bytes> {
    let orientation = orientation(&file);
    let mut image = DynImage::from_bytes(file).ok()??;
    match &mut image {
        DynImage::Jpeg(jpeg) => jpeg.segments_mut().retain(changes_the_look),
        DynImage::Png(png) => png.chunks_mut().retain(|chunk| !PNG_NOTES.contains(&&chunk.kind())),
        DynImage::WebP(webp) => remove_xmp(webp),
    }
    image.set_exif((orientation != UPRIGHT).then(|| exif_with_only(orientation)));
    Some(if let DynImage::Jpeg(jpeg) = image { up_to_its_end(jpeg) } else { image.encoder().bytes() })
}

/// Decoders refuse a WebP whose header announces a chunk that it lacks.
fn remove_xmp(webp: &mut WebP) {
    const HAS_XMP: u8 = 0b100;
    webp.remove_chunks_by_id(CHUNK_XMP);
    for header in webp.chunks_mut().iter_mut().filter(|chunk| chunk.id() == CHUNK_VP8X) {
        if let RiffContent::Data(bytes) = header.content_mut()
            && let [flags, rest @ ..] = &bytes[..]
        {
            *bytes = [&[flags & !HAS_XMP], rest].concat().into();
        }
    }
}

/// Of the segments that programs add, these three say how the colours are meant.
fn changes_the_look(segment: &JpegSegment) -> bool {
    let is_added = matches!(segment.marker(), markers::APP0..=markers::APP15 | markers::COM);
    !is_added || ["JFIF", "ICC_PROFILE", "Adobe"].iter().any(|name| segment.contents().starts_with(name.as_bytes()))
}

/// Phones append further pictures or a film, each with metadata of its own.
fn up_to_its_end(jpeg: Jpeg) -> Bytes {
    let headers = jpeg.segments().iter().map(JpegSegment::len).sum();
    let mut file = jpeg.encoder().bytes();
    if let Some(end) = file.get(headers..).and_then(|pixels| memchr::memmem::find(pixels, &JPEG_END)) {
        file.truncate(headers + end + JPEG_END.len());
    }
    file
}

/// TIFF's header, and a directory of that one entry.
fn exif_with_only(orientation: u8) -> Bytes {
    [&b"MM\0*\0\0\0\x08"[..], b"\0\x01", b"\x01\x12\0\x03\0\0\0\x01\0", &[orientation], &[0; 6]].concat().into()
}
