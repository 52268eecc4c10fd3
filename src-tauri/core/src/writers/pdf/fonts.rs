//! The fonts that the system has, and which of them draws a character.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use fontdb::{Database, FaceInfo, ID, Query, Weight};
use harfrust::{Shaper, ShaperData, ShaperInstance};
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider, Tag};

// Each list has the usual families of Windows, macOS and Linux, the better ones first.
const SANS: &str = "Segoe UI,Helvetica Neue,Noto Sans,Liberation Sans,Arial,DejaVu Sans";
const MONO: &str = "Consolas,Menlo,DejaVu Sans Mono,Liberation Mono,Noto Sans Mono,Courier New";
const SERIF: &str = "Cambria,Times New Roman,Liberation Serif,Nimbus Roman,DejaVu Serif,Noto Serif";
const MATHS: &str = "Cambria Math,STIX Two Math,TeX Gyre Termes Math,Latin Modern Math,DejaVu Math TeX Gyre,\
                     Noto Sans Math";
const EMOJI: &str = "Segoe UI Emoji,Apple Color Emoji,Noto Color Emoji,Twemoji";
const JAPANESE: &str = "Yu Gothic,Hiragino Sans,Noto Sans CJK JP,Noto Sans JP";
const OTHER_SCRIPTS: &str = "Geeza Pro,Noto Sans Arabic,Noto Sans Hebrew,DejaVu Sans,Microsoft YaHei,PingFang SC,\
                             Hiragino Sans GB,Noto Sans CJK SC,Noto Sans SC,Malgun Gothic,Apple SD Gothic Neo,\
                             Nirmala UI,Leelawadee UI,Noto Sans Devanagari,Noto Sans Thai,Segoe UI Symbol,Apple Symbols";
pub(super) const WEIGHT_AXIS: &[u8; 4] = b"wght";

static SYSTEM: LazyLock<System> = LazyLock::new(System::load);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Family {
    #[default]
    Sans,
    Mono,
    /// For maths.
    Serif,
}

/// The kind of font that is wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Wish {
    pub family: Family,
    pub is_bold: bool,
    pub is_italic: bool,
    /// Japanese draws many of the characters that it shares with Chinese in a way of its own.
    pub is_japanese: bool,
}

/// One font, ready for use.
pub(super) struct Face {
    pub name: &'static str,
    pub file: &'static [u8],
    /// A file may hold several fonts.
    pub index: u32,
    pub tables: FontRef<'static>,
    /// Only a variable font has one to choose, and `location` then says the same.
    pub weight: Option<f32>,
    pub location: LocationRef<'static>,
    pub units_per_em: f32,
    pub shaper: Shaper<'static>,
    pub metrics: GlyphMetrics<'static>,
    pub is_bold: bool,
    pub is_italic: bool,
    pub has_colour: bool,
}

/// The font for Latin letters. `None` on a system without fonts.
pub(super) fn usual(wish: Wish) -> Option<&'static Face> {
    having('a', false, wish)
}

/// The best font that has a character.
pub(super) fn having(c: char, is_emoji: bool, wish: Wish) -> Option<&'static Face> {
    let own = match wish.family {
        Family::Sans => SANS,
        Family::Mono => MONO,
        Family::Serif => SERIF,
    };
    let installed = |list: &'static str| list.split(',').filter_map(move |family| SYSTEM.query(family, wish));
    let only_if = |is_wanted: bool, list: &'static str| installed(if is_wanted { list } else { "" });
    let mut preferred = only_if(is_emoji, EMOJI)
        .chain(installed(own).take(1))
        .chain(only_if(wish.family == Family::Serif, MATHS))
        .chain(only_if(wish.is_japanese, JAPANESE))
        .chain([OTHER_SCRIPTS, MATHS, EMOJI].into_iter().flat_map(installed));
    let face = |font: &'static Installed| font.has(c).then(|| font.face(wish.is_bold))?;
    // A character for private use means something else in every font.
    let is_private = matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
    let mut any = SYSTEM.families.iter().filter_map(|family| SYSTEM.query(family, wish));
    if is_private { None } else { preferred.find_map(face).or_else(|| any.find_map(face)) }
}

struct System {
    database: Database,
    fonts: HashMap<ID, Installed>,
    /// All names, sorted, so that the choice among them is the same in every run.
    families: Vec<String>,
}

impl System {
    fn load() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        let fonts = database.faces().map(|info| (info.id, Installed::new(info))).collect();
        let names = database.faces().flat_map(|info| &info.families).map(|(name, _)| name.clone());
        // macOS keeps fonts of its own under a dot, and one of them claims every character.
        let mut families: Vec<_> = names.filter(|name| !name.starts_with('.') && name != "LastResort").collect();
        families.sort();
        families.dedup();
        Self { database, fonts, families }
    }

    fn query(&self, family: &str, wish: Wish) -> Option<&Installed> {
        self.families.binary_search_by(|known| known.as_str().cmp(family)).ok()?;
        let query = Query {
            families: &[fontdb::Family::Name(family)],
            weight: if wish.is_bold { Weight::BOLD } else { Weight::NORMAL },
            style: if wish.is_italic { fontdb::Style::Italic } else { fontdb::Style::Normal },
            ..Query::default()
        };
        self.fonts.get(&self.database.query(&query)?)
    }
}

/// A font of the system. Each part is read when it is first needed, and kept for the next document.
struct Installed {
    info: FaceInfo,
    characters: OnceLock<Vec<RangeInclusive<u32>>>,
    file: OnceLock<Option<Vec<u8>>>,
    /// Regular and bold. They differ only in a font whose weight is variable.
    faces: [OnceLock<Option<Face>>; 2],
}

impl Installed {
    fn new(info: &FaceInfo) -> Self {
        Self { info: info.clone(), characters: OnceLock::new(), file: OnceLock::new(), faces: Default::default() }
    }

    fn has(&self, c: char) -> bool {
        let read = || SYSTEM.database.with_face_data(self.info.id, characters).unwrap_or_default();
        let (ranges, c) = (self.characters.get_or_init(read), u32::from(c));
        ranges.get(ranges.partition_point(|range| *range.end() < c)).is_some_and(|range| range.contains(&c))
    }

    fn face(&'static self, is_bold: bool) -> Option<&'static Face> {
        self.faces[usize::from(is_bold)].get_or_init(|| self.load(is_bold)).as_ref()
    }

    fn load(&'static self, is_bold: bool) -> Option<Face> {
        let read = || SYSTEM.database.with_face_data(self.info.id, |bytes, _| bytes.to_vec());
        let file: &'static [u8] = self.file.get_or_init(read).as_deref()?;
        let tables = FontRef::from_index(file, self.info.index).ok()?;
        let is_variable = tables.axes().get_by_tag(Tag::new(WEIGHT_AXIS)).is_some();
        let weight = is_variable.then_some(if is_bold { 700.0 } else { 400.0 });
        let instance = ShaperInstance::from_variations(&tables, weight.map(|weight| ("wght", weight)));
        // The shaper borrows these, and lives as long as the program.
        let (data, instance): &'static _ = Box::leak(Box::new((ShaperData::new(&tables), instance)));
        let location = LocationRef::new(instance.coords());
        Some(Face {
            name: &self.info.post_script_name,
            file,
            index: self.info.index,
            weight,
            location,
            units_per_em: tables.metrics(Size::unscaled(), location).units_per_em.into(),
            shaper: data.shaper(&tables).instance(Some(instance)).build(),
            metrics: tables.glyph_metrics(Size::unscaled(), location),
            is_bold: if is_variable { is_bold } else { self.info.weight >= Weight::SEMIBOLD },
            is_italic: self.info.style != fontdb::Style::Normal,
            has_colour: [b"COLR", b"CBDT", b"sbix"].into_iter().any(|tag| tables.table_data(Tag::new(tag)).is_some()),
            tables,
        })
    }
}

/// The characters that a font has, in order.
fn characters(file: &[u8], index: u32) -> Vec<RangeInclusive<u32>> {
    let Ok(tables) = FontRef::from_index(file, index) else { return Vec::new() };
    let mapped = tables.charmap().mappings().filter(|(_, glyph)| glyph.to_u32() != 0);
    let mut all: Vec<u32> = mapped.map(|(c, _)| c).collect();
    all.sort_unstable();
    all.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
}
