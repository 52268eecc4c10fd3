//! Regular expressions that are part of the program.

/// The value of a `static LazyLock<Regex>`, compiled on first use.
macro_rules! pattern {
    ($source:expr) => {
        std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a pattern in the program is valid"))
    };
}

pub(crate) use pattern;
