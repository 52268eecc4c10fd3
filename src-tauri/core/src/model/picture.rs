//! The pictures of a conversation, whose bytes are fetched only when something shows or saves them.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use imagesize::{Compression, ImageType};

const SIGNATURE_BYTES: u64 = 256;

/// Whatever holds one picture's bytes: an export, a folder or a database.
pub(crate) trait PictureStore: Send + Sync + RefUnwindSafe {
    /// The picture, of which only the first `most_bytes` need be read.
    fn read(&self, most_bytes: u64) -> Option<PictureFile>;
}

impl PictureStore for PictureFile {
    fn read(&self, _: u64) -> Option<PictureFile> {
        Some(self.clone())
    }
}

/// An image whose file the export may hold.
#[derive(Clone)]
pub struct Picture {
    pointer: String,
    /// Each copy of a conversation has its own, and the first that has the file counts.
    stores: Vec<Arc<dyn PictureStore>>,
}

impl Picture {
    pub(crate) fn new(pointer: String, store: impl PictureStore + 'static) -> Self {
        Self { pointer, stores: vec![Arc::new(store)] }
    }

    /// The pictures of two copies, each pointer once.
    pub(crate) fn united(mut own: Vec<Self>, other: Vec<Self>) -> Vec<Self> {
        own.extend(other);
        own.sort_by(|a, b| a.pointer.cmp(&b.pointer));
        own.dedup_by(|later, first| {
            let is_same = later.pointer == first.pointer;
            if is_same {
                first.stores.append(&mut later.stores);
            }
            is_same
        });
        own
    }

    /// The image's `url` in the messages.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    pub(crate) fn pointer_mut(&mut self) -> &mut String {
        &mut self.pointer
    }

    /// Reads the file. `None` if the export lacks it, or its bytes are no picture.
    pub fn load(&self) -> Option<PictureFile> {
        self.stores.iter().find_map(|store| store.read(u64::MAX))
    }

    /// Whether the file is there and starts like a picture. It reads no more than that start.
    pub(crate) fn exists(&self) -> bool {
        self.stores.iter().any(|store| store.read(SIGNATURE_BYTES).is_some())
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Picture").field(&self.pointer).finish()
    }
}

/// A picture's bytes, typed by what they are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PictureFile {
    /// The file.
    pub bytes: Vec<u8>,
    /// Such as `png`. The media type is `image/` and this.
    pub extension: &'static str,
}

impl PictureFile {
    /// `None` if the bytes are no picture of a known type.
    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let extension = match imagesize::image_type(&bytes).ok()? {
            ImageType::Png => "png",
            ImageType::Jpeg => "jpeg",
            ImageType::Gif => "gif",
            ImageType::Webp => "webp",
            ImageType::Bmp => "bmp",
            ImageType::Heif(Compression::Av1) => "avif",
            ImageType::Heif(_) => "heic",
            _ => return None,
        };
        Some(Self { bytes, extension })
    }

    /// The picture in a base64 `data:` URL.
    pub fn from_data_url(url: &str) -> Option<Self> {
        let (_, encoded) = url.strip_prefix("data:")?.split_once(";base64,")?;
        Self::from_bytes(BASE64_STANDARD.decode(encoded).ok()?)
    }

    /// The picture as a `data:` URL.
    pub fn to_data_url(&self) -> String {
        format!("data:image/{};base64,{}", self.extension, BASE64_STANDARD.encode(&self.bytes))
    }
}
