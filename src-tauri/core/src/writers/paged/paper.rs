//! The size of the pages.

use std::sync::LazyLock;

/// On every side of the text.
pub(crate) const MARGIN: f32 = 64.0;

const LETTER_REGIONS: [&str; 14] = ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paper {
    pub width: f32,
    pub height: f32,
}

impl Paper {
    const A4: Self = Self { width: 595.3, height: 841.9 };
    const LETTER: Self = Self { width: 612.0, height: 792.0 };

    pub fn of_locale() -> Self {
        static PAPER: LazyLock<Paper> = LazyLock::new(|| {
            // Unix has a locale for paper, which may differ from that of the language.
            let mut variables = ["LC_ALL", "LC_PAPER", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
            Paper::of(&variables.find(|locale| !locale.is_empty()).or_else(sys_locale::get_locale).unwrap_or_default())
        });
        *PAPER
    }

    /// A locale is written like `en_US.UTF-8` or `es-Latn-MX`.
    fn of(locale: &str) -> Self {
        let is_letter = locale.split(['_', '-', '.', '@']).any(|part| LETTER_REGIONS.contains(&part));
        if is_letter { Self::LETTER } else { Self::A4 }
    }

    pub fn text_width(self) -> f32 {
        self.width - 2.0 * MARGIN
    }
}
