//! The numbered objects that a PDF consists of.

use std::cell::RefCell;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Filter, Pdf, Ref, Settings};

/// Pages and fonts are short, and at any higher level most of the time goes into choosing codes for each.
const LEVEL: Compression = Compression::fast();

thread_local! {
    /// Starting a compressor takes longer than compressing a page.
    static COMPRESSOR: RefCell<ZlibEncoder<Vec<u8>>> = RefCell::new(ZlibEncoder::new(Vec::new(), LEVEL));
}

pub(super) struct Objects {
    pub pdf: Pdf,
    next_id: Ref,
}

impl Default for Objects {
    fn default() -> Self {
        Self { pdf: Pdf::with_settings(Settings { pretty: false }), next_id: Ref::new(1) }
    }
}

impl Objects {
    pub fn new_ids<const N: usize>(&mut self) -> [Ref; N] {
        std::array::from_fn(|_| self.next_id.bump())
    }

    /// Adds a stream.
    pub fn compressed(&mut self, id: Ref, bytes: &[u8]) {
        self.pdf.stream(id, &deflated(bytes)).filter(Filter::FlateDecode);
    }
}

pub(super) fn deflated(bytes: &[u8]) -> Vec<u8> {
    let done = COMPRESSOR.with_borrow_mut(|it| it.write_all(bytes).and_then(|()| it.reset(Vec::new())));
    done.expect("writing to memory does not fail")
}
