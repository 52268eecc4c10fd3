//! Gzip and Zstandard streams, which are known by their first bytes, and the limit on all that inflates.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::{Error, ErrorKind, limits};

pub(super) const MAGIC_BYTES: u64 = 4;

/// A name without `.gz` or `.zst`.
pub(super) fn without_suffix(name: &str) -> &str {
    [".gz", ".zst"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstandard,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, 0x08, ..] => Some(Self::Gzip),
            // The second kind of frame holds no data. `pzstd` starts with one.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstandard),
            _ => None,
        }
    }
}

/// The stream's content, whether or not it is compressed. `packed_bytes` is the room that it takes on disk.
pub(super) fn decompressed<'a>(mut stream: impl Read + 'a, packed_bytes: u64) -> io::Result<Box<dyn Read + 'a>> {
    let mut magic = Vec::new();
    stream.by_ref().take(MAGIC_BYTES).read_to_end(&mut magic)?;
    let compression = Compression::of(&magic);
    let stream = io::Cursor::new(magic).chain(stream);
    let limited = |decoder| Box::new(Inflating::new(decoder, packed_bytes, ErrorKind::BrokenArchive));
    Ok(match compression {
        None => Box::new(stream),
        Some(Compression::Gzip) => {
            limited(Box::new(GzipMembers(Some(GzDecoder::new(BufReader::new(stream))))) as Box<dyn Read>)
        }
        Some(Compression::Zstandard) => limited(Box::new(Frames::new(BufReader::new(stream)))),
    })
}

pub(super) fn is_past_limit(error: &io::Error) -> bool {
    let ours = error.get_ref().and_then(|cause| cause.downcast_ref::<Error>());
    ours.is_some_and(|error| error.kind == ErrorKind::TooInflated)
}

/// Counts what really comes out of a decoder, whatever a header claims.
pub(super) struct Inflating<R> {
    decoder: R,
    allowed: u64,
    /// What the decoder's own errors mean.
    damage: ErrorKind,
}

impl<R> Inflating<R> {
    pub fn new(decoder: R, packed_bytes: u64, damage: ErrorKind) -> Self {
        let allowed = packed_bytes.saturating_mul(limits::INFLATION).max(limits::CONVERSATION_BYTES as u64);
        Self { decoder, allowed, damage }
    }
}

impl<R: Read> Read for Inflating<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| Error::from_stream(error, self.damage))?;
        let left = self.allowed.checked_sub(count as u64);
        self.allowed = left.unwrap_or(0);
        left.ok_or(Error::from(ErrorKind::TooInflated))?;
        Ok(count)
    }
}

/// All the members of a gzip stream. The library's own decoder for that refuses the zeros with which BSD's `tar` pads
/// its output.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty()
            && let Some(member) = self.0.as_mut()
        {
            let count = member.read(buffer)?;
            if count > 0 {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            self.0 = if has_more { self.0.take().map(|member| GzDecoder::new(member.into_inner())) } else { None };
        }
        Ok(0)
    }
}

/// False at the end of the stream.
fn skip_zeros(stream: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let held = stream.fill_buf()?;
        match held.iter().take_while(|byte| **byte == 0).count() {
            0 => return Ok(!held.is_empty()),
            zeros => stream.consume(zeros),
        }
    }
}

/// All the frames of a Zstandard stream. A log that is written as it grows has one for each batch of lines.
struct Frames<R> {
    stream: R,
    decoder: FrameDecoder,
    /// Told once all that came before it has been read.
    fault: Option<FrameDecoderError>,
}

impl<R: BufRead> Frames<R> {
    fn new(stream: R) -> Self {
        Self { stream, decoder: FrameDecoder::new(), fault: None }
    }

    fn start_frame(&mut self) -> io::Result<()> {
        match self.decoder.reset(&mut self.stream) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut self.stream.by_ref().take(length.into()), &mut io::sink()).map(drop)
            }
            started => started.map_err(io::Error::other),
        }
    }

    fn decode_block(&mut self) {
        /// The header of an empty last block, and room for a checksum.
        const FRAME_END: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
        self.fault = self.decoder.decode_blocks(&mut self.stream, BlockDecodingStrategy::UptoBlocks(1)).err();
        if self.fault.is_some() {
            // The decoder holds megabytes back until its frame ends.
            let _ = self.decoder.decode_blocks(FRAME_END, BlockDecodingStrategy::UptoBlocks(1));
        }
    }

    fn check_frame(&self) -> io::Result<()> {
        match self.decoder.get_checksum_from_data().zip(self.decoder.get_calculated_checksum()) {
            Some((stored, calculated)) if stored != calculated => Err(io::Error::other("the checksum is wrong")),
            _ => Ok(()),
        }
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if let Some(fault) = &self.fault {
                return Err(io::Error::other(fault.to_string()));
            }
            if !self.decoder.is_finished() {
                self.decode_block();
                continue;
            }
            self.check_frame()?;
            if self.stream.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.start_frame()?;
        }
        self.decoder.read(buffer)
    }
}
