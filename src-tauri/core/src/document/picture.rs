//! A picture as documents show it. They are made to be handed on, and a photo records where and by whom it was taken.

use std::io::Cursor;

use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::riff::RiffContent;
use img_parts::webp::{CHUNK_VP8X, CHUNK_XMP, WebP};
use img_parts::{Bytes, DynImage, ImageEXIF};
use memchr::memmem;

use crate::{Conversation, Picture, PictureFile};

const PNG_NOTES: [&[u8; 4]; 5] = [b"tEXt", b"zTXt", b"iTXt", b"tIME", b"caBX"];
const METADATA_NAMES: [&str; 4] = ["Exif\0", "eXIf", "EXIF", "<x:xmpmeta"];
const JPEG_END: [u8; 2] = [0xff, markers::EOI];
/// TIFF's header, and a directory without entries.
const EMPTY_EXIF: &[u8] = b"MM\0*\0\0\0\x08\0\0\0\0\0\0";

/// What sets a picture upright, by its number in Exif.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Orientation(u8);

impl Orientation {
    pub const UPRIGHT: Self = Self(1);

    /// HEIC and AVIF are turned by their decoders, whatever their Exif says.
    fn of(file: &PictureFile) -> Self {
        let stated = || {
            let exif = matches!(file.extension, "jpeg" | "png" | "webp").then(|| exif_of(&file.bytes))?.ok()?;
            u8::try_from(exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)?).ok()
        };
        stated().filter(|number| (1..=8).contains(number)).map_or(Self::UPRIGHT, Self)
    }

    /// Whether its left and right change places, before it is turned.
    pub fn is_mirrored(self) -> bool {
        matches!(self.0, 2 | 4 | 5 | 7)
    }

    /// Clockwise.
    pub fn quarter_turns(self) -> u8 {
        [0, 0, 2, 2, 3, 1, 1, 3][usize::from(self.0 - 1)]
    }

    /// A width and a height after the turn, or before it.
    pub fn turned<T>(self, (width, height): (T, T)) -> (T, T) {
        if self.quarter_turns() % 2 == 1 { (height, width) } else { (width, height) }
    }
}

/// The picture at an address, if the address or the export holds it. Of its metadata, only what changes its look stays.
pub(crate) fn for_browser(chat: &Conversation, url: &str) -> Option<PictureFile> {
    let file = stored(chat, url)?;
    let orientation = Orientation::of(&file);
    without_metadata(file, orientation)
}

/// The same for a page, on which the writer must turn it. Word processors differ in whether they would.
pub(crate) fn for_paper(chat: &Conversation, url: &str) -> Option<(PictureFile, Orientation)> {
    let file = stored(chat, url)?;
    let orientation = Orientation::of(&file);
    Some((without_metadata(file, Orientation::UPRIGHT)?, orientation))
}

/// Whether a picture that is not shown is in the chat all the same, and must be counted.
pub(crate) fn is_there(chat: &Conversation, url: &str) -> bool {
    url.starts_with("data:") || chat.picture(url).is_some_and(Picture::exists)
}

fn stored(chat: &Conversation, url: &str) -> Option<PictureFile> {
    PictureFile::from_data_url(url).or_else(|| chat.picture(url)?.load())
}

fn exif_of(file: &[u8]) -> Result<exif::Exif, exif::Error> {
    let read = exif::Reader::new().continue_on_error(true).read_from_container(&mut Cursor::new(file));
    read.or_else(|error| error.distill_partial_result(drop))
}

/// `None` if it has metadata, and is too damaged for that to be taken out.
fn without_metadata(PictureFile { bytes, extension }: PictureFile, stated: Orientation) -> Option<PictureFile> {
    let bytes = Bytes::from(bytes);
    let cleaned = match extension {
        "gif" => only_frames(&bytes),
        "heic" | "avif" => overwritten(bytes.to_vec()),
        _ => without_chunks(bytes.clone(), stated).map(Vec::from),
    };
    let has_metadata = || METADATA_NAMES.iter().any(|name| memmem::find(&bytes, name.as_bytes()).is_some());
    Some(PictureFile { bytes: cleaned.or_else(|| (!has_metadata()).then(|| bytes.to_vec()))?, extension })
}

/// For JPEG, PNG and WebP.
fn without_chunks(file: Bytes, stated: Orientation) -> Option<Bytes> {
    let mut image = DynImage::from_bytes(file).ok()??;
    match &mut image {
        DynImage::Jpeg(jpeg) => jpeg.segments_mut().retain(changes_the_look),
        DynImage::Png(png) => png.chunks_mut().retain(|chunk| !PNG_NOTES.contains(&&chunk.kind())),
        DynImage::WebP(webp) => remove_xmp(webp),
    }
    image.set_exif((stated != Orientation::UPRIGHT).then(|| exif_with_only(stated)));
    Some(if let DynImage::Jpeg(jpeg) = image { up_to_its_end(jpeg) } else { image.encoder().bytes() })
}

/// Copies a GIF's frames as they are compressed.
fn only_frames(file: &[u8]) -> Option<Vec<u8>> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut old = options.read_info(file).ok()?;
    let mut new = gif::Encoder::new(Vec::new(), old.width(), old.height(), old.global_palette().unwrap_or(&[])).ok()?;
    new.set_repeat(old.repeat()).ok()?;
    while let Some(frame) = old.read_next_frame().ok()? {
        new.write_lzw_pre_encoded_frame(frame).ok()?;
    }
    new.into_inner().ok()
}

/// HEIC and AVIF find their pixels by offsets, so their Exif and XMP are blanked where they stand.
fn overwritten(mut file: Vec<u8>) -> Option<Vec<u8>> {
    const XMP: [&str; 2] = ["<x:xmpmeta", "</x:xmpmeta>"];
    match exif_of(&file) {
        Ok(exif) => {
            let start = memmem::find(&file, exif.buf())?;
            let blank = EMPTY_EXIF.iter().chain(std::iter::repeat(&0));
            file[start..][..exif.buf().len()].iter_mut().zip(blank).for_each(|(byte, blank)| *byte = *blank);
        }
        Err(exif::Error::NotFound(_)) => {}
        Err(_) => return None,
    }
    let mut rest = &mut file[..];
    while let Some(start) = memmem::find(rest, XMP[0].as_bytes()) {
        let end = start + memmem::find(&rest[start..], XMP[1].as_bytes())? + XMP[1].len();
        rest[start..end].fill(b' ');
        rest = &mut rest[end..];
    }
    Some(file)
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
    if let Some(end) = file.get(headers..).and_then(|pixels| memmem::find(pixels, &JPEG_END)) {
        file.truncate(headers + end + JPEG_END.len());
    }
    file
}

/// TIFF's header, and a directory of that one entry.
fn exif_with_only(Orientation(orientation): Orientation) -> Bytes {
    [&b"MM\0*\0\0\0\x08"[..], b"\0\x01", b"\x01\x12\0\x03\0\0\0\x01\0", &[orientation], &[0; 6]].concat().into()
}
