//! A picture in the form that a PDF holds: a JPEG as it is, and any other as compressed pixels.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Filter, Name, Ref};
use zune_jpeg::JpegDecoder;

use super::objects::{Objects, deflated};
use crate::document::picture::Orientation;

/// A picture is decoded in memory, and a small file can claim any size.
const MOST_PIXELS: u64 = 64_000_000;
/// For each number of quarter turns, the transform that makes them in the square from 0 to 1.
const TURNS: [[i8; 6]; 4] = [[1, 0, 0, 1, 0, 0], [0, -1, 1, 0, 0, 1], [-1, 0, 0, -1, 1, 1], [0, 1, -1, 0, 1, 0]];
const MIRROR: [i8; 6] = [-1, 0, 0, 1, 1, 0];

pub(in crate::writers::pdf) struct Image {
    /// Of its file. A picture that a document shows twice is stored once.
    pub(super) digest: u128,
    orientation: Orientation,
    pixels: Pixels,
    filter: Filter,
    /// Compressed, if some pixel is not opaque.
    opacity: Option<Vec<u8>>,
}

struct Pixels {
    width: u32,
    height: u32,
    /// The bytes of each pixel.
    channels: usize,
    bytes: Vec<u8>,
    /// An ICC profile, as screenshots of wide displays have.
    profile: Option<Vec<u8>>,
}

impl Image {
    /// `None` if it is of another type, huge or damaged.
    pub fn of(extension: &str, file: &[u8], orientation: Orientation) -> Option<Self> {
        let size = imagesize::blob_size(file).ok()?;
        if (size.width as u64).saturating_mul(size.height as u64) > MOST_PIXELS {
            return None;
        }
        let read = match extension {
            "jpeg" => jpeg,
            "png" => png,
            "gif" => gif,
            "webp" => webp,
            _ => return None,
        };
        let mut pixels = std::panic::catch_unwind(|| read(file)).ok()?.filter(|it| it.width > 0 && it.height > 0)?;
        let digest = xxhash_rust::xxh3::xxh3_128(file);
        if extension == "jpeg" {
            return Some(Self { digest, orientation, pixels, filter: Filter::DctDecode, opacity: None });
        }
        let opacity = match pixels.take_opacity() {
            Some(opacity) => Some(tightly_deflated(&opacity)?),
            None => None,
        };
        pixels.bytes = tightly_deflated(&pixels.bytes)?;
        Some(Self { digest, orientation, pixels, filter: Filter::FlateDecode, opacity })
    }

    /// The transforms that set it upright. The last acts first.
    pub(super) fn transforms(&self) -> impl Iterator<Item = [f32; 6]> {
        let turn = TURNS[usize::from(self.orientation.quarter_turns())];
        [turn].into_iter().chain(self.orientation.is_mirrored().then_some(MIRROR)).map(|it| it.map(f32::from))
    }

    pub(super) fn write(&self, objects: &mut Objects) -> Ref {
        let Pixels { width, height, channels, bytes, profile } = &self.pixels;
        let opacity = self.opacity.as_ref().map(|opacity| {
            let [id] = objects.new_ids();
            let mut mask = objects.pdf.image_xobject(id, opacity);
            mask.width(*width as i32).height(*height as i32).bits_per_component(8).interpolate(true);
            mask.color_space_name(Name(b"DeviceGray")).filter(Filter::FlateDecode);
            id
        });
        let (device_space, profile_space) = match channels {
            1 => ("DeviceGray", b"GRAY"),
            3 => ("DeviceRGB", b"RGB "),
            _ => ("DeviceCMYK", b"CMYK"),
        };
        let profile = profile.as_ref().filter(|profile| profile.get(16..20) == Some(profile_space)).map(|profile| {
            let [id] = objects.new_ids();
            objects.pdf.icc_profile(id, &deflated(profile)).n(*channels as i32).filter(Filter::FlateDecode);
            id
        });
        let [id] = objects.new_ids();
        let mut image = objects.pdf.image_xobject(id, bytes);
        image.width(*width as i32).height(*height as i32).bits_per_component(8).interpolate(true).filter(self.filter);
        match profile {
            Some(profile) => image.color_space().icc_based(profile),
            None => drop(image.color_space_name(Name(device_space.as_bytes()))),
        }
        // A JPEG for printing stores its inks inverted.
        if *channels == 4 {
            image.decode([1.0, 0.0].repeat(4));
        }
        if let Some(opacity) = opacity {
            image.s_mask(opacity);
        }
        id
    }
}

impl Pixels {
    /// Leaves only the colours, since a PDF holds opacity apart. `None` if every pixel is opaque.
    fn take_opacity(&mut self) -> Option<Vec<u8>> {
        if !matches!(self.channels, 2 | 4) {
            return None;
        }
        let colours = self.channels - 1;
        let opacity: Vec<_> = self.bytes.chunks_exact(self.channels).map(|pixel| pixel[colours]).collect();
        self.bytes = self.bytes.chunks_exact(self.channels).flat_map(|pixel| &pixel[..colours]).copied().collect();
        self.channels = colours;
        opacity.iter().any(|it| *it < u8::MAX).then_some(opacity)
    }
}

/// Pixels are most of a file that has any, so they are worth more time than pages are.
fn tightly_deflated(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut compressor = ZlibEncoder::new(Vec::new(), Compression::default());
    compressor.write_all(bytes).and_then(|()| compressor.finish()).ok()
}

/// Its bytes stay those of the file.
fn jpeg(file: &[u8]) -> Option<Pixels> {
    let mut decoder = JpegDecoder::new(Cursor::new(file));
    decoder.decode_headers().ok()?;
    let about = decoder.info().filter(|about| matches!(about.components, 1 | 3 | 4))?;
    let (width, height, channels) = (about.width.into(), about.height.into(), about.components.into());
    Some(Pixels { width, height, channels, bytes: file.to_vec(), profile: decoder.icc_profile() })
}

fn png(file: &[u8]) -> Option<Pixels> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let png::OutputInfo { width, height, color_type, .. } = reader.next_frame(&mut bytes).ok()?;
    let profile = reader.info().icc_profile.as_deref().map(<[u8]>::to_vec);
    Some(Pixels { width, height, channels: color_type.samples(), bytes, profile })
}

fn gif(file: &[u8]) -> Option<Pixels> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).ok()?;
    let gif::Frame { width, height, buffer, .. } = decoder.read_next_frame().ok()??;
    Some(Pixels {
        width: (*width).into(),
        height: (*height).into(),
        channels: 4,
        bytes: buffer.to_vec(),
        profile: None,
    })
}

fn webp(file: &[u8]) -> Option<Pixels> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).ok()?;
    let mut bytes = vec![0; decoder.output_buffer_size()?];
    decoder.read_image(&mut bytes).ok()?;
    let ((width, height), channels) = (decoder.dimensions(), if decoder.has_alpha() { 4 } else { 3 });
    Some(Pixels { width, height, channels, bytes, profile: decoder.icc_profile().ok().flatten() })
}
