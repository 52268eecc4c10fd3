//! Programming languages and their file extensions.

/// A language's usual name on a fence, its extensions (the usual one first), and its other names.
const LANGUAGES: &[(&str, &[&str], &[&str])] = &[
    ("bash", &["sh", "bash"], &["shell", "console"]),
    ("batch", &["bat", "cmd"], &[]),
    ("c", &["c", "h"], &[]),
    ("clojure", &["clj"], &[]),
    ("cpp", &["cpp", "cc", "cxx", "hpp"], &["c++"]),
    ("csharp", &["cs"], &["c#"]),
    ("elixir", &["ex", "exs"], &[]),
    ("erlang", &["erl"], &[]),
    ("fortran", &["f90"], &[]),
    ("fsharp", &["fs"], &["f#"]),
    ("go", &["go"], &["golang"]),
    ("haskell", &["hs"], &[]),
    ("html", &["html", "htm"], &[]),
    ("javascript", &["js", "mjs", "cjs"], &["node"]),
    ("julia", &["jl"], &[]),
    ("kotlin", &["kt", "kts"], &[]),
    ("latex", &["tex"], &[]),
    ("makefile", &["mk"], &["make"]),
    ("markdown", &["md", "markdown"], &[]),
    ("mermaid", &["mmd", "mermaid"], &[]),
    ("ocaml", &["ml"], &[]),
    ("perl", &["pl"], &[]),
    ("powershell", &["ps1"], &["pwsh"]),
    ("protobuf", &["proto"], &[]),
    ("python", &["py"], &["python3"]),
    ("ruby", &["rb"], &[]),
    ("rust", &["rs"], &[]),
    ("solidity", &["sol"], &[]),
    ("sql", &["sql"], &["mysql", "postgresql", "sqlite", "plsql", "tsql"]),
    ("terraform", &["tf"], &["hcl"]),
    ("text", &["txt"], &["plaintext"]),
    ("typescript", &["ts", "mts"], &[]),
    ("yaml", &["yaml", "yml"], &[]),
];

/// Languages that are named by their extension.
const SAME_NAME: &[&str] = &[
    "asm", "cmake", "css", "csv", "dart", "diff", "dockerfile", "fish", "glsl", "gradle", "graphql", "groovy", "ini",
    "java", "json", "jsonl", "jsx", "less", "lisp", "lua", "nix", "php", "r", "scala", "scss", "svelte", "svg",
    "swift", "toml", "tsv", "tsx", "vb", "vue", "xml", "zig", "zsh",
];

/// The language that a file's extension states.
pub(crate) fn of_file(path: &str) -> Option<&'static str> {
    let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
    let listed = LANGUAGES.iter().find(|(_, extensions, _)| extensions.contains(&extension.as_str()));
    listed.map(|(name, ..)| *name).or_else(|| same_name(&extension))
}

/// The extension for a fence's language, if the language is known.
pub(crate) fn extension(language: &str) -> Option<&'static str> {
    let language = language.to_ascii_lowercase();
    let language = language.as_str();
    let listed = LANGUAGES.iter().find_map(|(name, extensions, aliases)| {
        let named = (*name == language || aliases.contains(&language)).then_some(extensions[0]);
        named.or_else(|| extensions.iter().copied().find(|extension| *extension == language))
    });
    listed.or_else(|| same_name(language))
}

/// The same for every name of a language: `yaml` for `yml` too.
pub(crate) fn usual_extension(language: &str) -> Option<&'static str> {
    let own = extension(language)?;
    Some(LANGUAGES.iter().find(|(_, extensions, _)| extensions.contains(&own)).map_or(own, |(_, all, _)| all[0]))
}

fn same_name(word: &str) -> Option<&'static str> {
    SAME_NAME.iter().copied().find(|name| *name == word)
}

/// Whether two names mean one language, as `py` and `Python` do.
pub(crate) fn are_same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || extension(a).is_some_and(|known| extension(b) == Some(known))
}
