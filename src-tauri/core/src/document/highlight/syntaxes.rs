//! What the lexer knows of each language.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Token;

/// The word after one of these is a name that is being defined.
pub(super) const DEFINERS: [&str; 8] = ["class", "def", "enum", "fn", "func", "interface", "struct", "trait"];
const CONSTANTS: &str = "true false null nil nullptr undefined self this super True False None TRUE FALSE NULL NaN";

pub(super) struct Syntax {
    /// Its usual extension, where `markdown::languages` has it, and else its names on a fence.
    names: &'static str,
    keywords: &'static str,
    /// Built-in types and commands.
    known_names: &'static str,
    ignores_case: bool,
    pub line_comments: &'static [&'static str],
    pub block_comment: Option<(&'static str, &'static str)>,
    pub quotes: &'static str,
    /// Signs that colour the word after them.
    pub sigils: &'static [(u8, Token)],
    /// What follows a key, in a language of keys and values.
    pub key_mark: Option<char>,
    /// Whether a word goes on across a hyphen.
    pub has_hyphens: bool,
    /// Whether text stands without quotes, as a command's arguments do.
    pub has_bare_words: bool,
}

/// A syntax with its words ready to be looked up.
pub(super) struct Language {
    pub syntax: &'static Syntax,
    words: HashMap<&'static str, Token>,
}

impl Language {
    pub fn named(name: &str) -> Option<&'static Self> {
        static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| SYNTAXES.iter().map(Language::of).collect());
        LANGUAGES.iter().find(|language| language.syntax.names.split(' ').any(|own| own == name))
    }

    fn of(syntax: &'static Syntax) -> Self {
        let lists =
            [(CONSTANTS, Token::Constant), (syntax.known_names, Token::Name), (syntax.keywords, Token::Keyword)];
        let words = lists.into_iter().flat_map(|(list, token)| list.split(' ').map(move |word| (word, token)));
        Self { syntax, words: words.collect() }
    }

    pub fn listed(&self, word: &str) -> Option<Token> {
        if self.syntax.ignores_case { self.words.get(&*word.to_ascii_lowercase()) } else { self.words.get(word) }
            .copied()
    }
}

const VARIABLES: &[(u8, Token)] = &[(b'$', Token::Constant)];

const PLAIN: Syntax = Syntax {
    names: "",
    keywords: "",
    known_names: "",
    ignores_case: false,
    line_comments: &[],
    block_comment: None,
    quotes: "\"",
    sigils: &[],
    key_mark: None,
    has_hyphens: false,
    has_bare_words: false,
};
const C: Syntax = Syntax { line_comments: &["//"], block_comment: Some(("/*", "*/")), ..PLAIN };
const HASH: Syntax = Syntax { line_comments: &["#"], quotes: "\"'", ..PLAIN };
const SHELL: Syntax = Syntax { sigils: VARIABLES, has_hyphens: true, has_bare_words: true, ..HASH };

const SYNTAXES: &[Syntax] = &[
    Syntax {
        names: "py pyi gdscript mojo",
        keywords: "and as assert async await break class continue def del elif else except finally for from global if \
            import in is lambda nonlocal not or pass raise return try while with yield",
        known_names: "bool bytes dict float int list object set str tuple",
        sigils: &[(b'@', Token::Name)],
        ..HASH
    },
    Syntax {
        names: "js jsx ts tsx",
        keywords: "abstract as async await break case catch class const continue declare default delete do else enum \
            export extends finally for from function if implements import in instanceof interface let \
            namespace new of private protected public readonly return satisfies static switch throw try type \
            typeof var void while yield",
        known_names: "any boolean never number string unknown",
        quotes: "\"'`",
        sigils: &[(b'@', Token::Name)],
        ..C
    },
    Syntax {
        names: "c cpp cuda glsl hlsl arduino ino objc objective-c objectivec",
        keywords: "auto break case const continue default do else enum extern for goto if inline register return \
            sizeof static struct switch typedef union volatile while catch class concept constexpr delete \
            explicit friend mutable namespace new noexcept operator override private protected public requires \
            template throw try typename using virtual",
        known_names: "bool char double float int long short signed size_t unsigned void",
        sigils: &[(b'#', Token::Keyword), (b'@', Token::Keyword)],
        ..C
    },
    Syntax {
        names: "java groovy gradle dart",
        keywords: "abstract assert async await break case catch class const continue def default do else enum extends \
            final finally for if implements import in instanceof interface late native new package private \
            protected public record required return static switch synchronized throw throws try var void \
            volatile while with",
        known_names: "boolean bool byte char double float int long short String",
        quotes: "\"'",
        sigils: &[(b'@', Token::Name)],
        ..C
    },
    Syntax {
        names: "cs",
        keywords: "abstract as async await base break case catch class const continue default delegate do else enum \
            event finally for foreach get if in init interface internal is lock namespace new operator out \
            override params partial private protected public readonly record ref return sealed set static \
            struct switch throw try typeof using var virtual void where while yield",
        known_names: "bool byte char decimal double float int long object short string uint ulong",
        sigils: &[(b'#', Token::Keyword)],
        ..C
    },
    Syntax {
        names: "rs",
        keywords: "as async await break const continue crate dyn else enum extern fn for if impl in let loop match \
            mod move mut pub ref return static struct trait type unsafe use where while",
        known_names: "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize Box Option Result Self \
            String Vec",
        ..C
    },
    Syntax {
        names: "go",
        keywords: "break case chan const continue default defer else fallthrough for func go goto if import interface \
            map package range return select struct switch type var",
        known_names: "any bool byte error float32 float64 int int32 int64 rune string uint uint8 uint32 uint64",
        quotes: "\"`",
        ..C
    },
    Syntax {
        names: "kt scala",
        keywords: "abstract as break by case catch class companion continue data def do else enum extends finally for \
            fun given if implicit import in interface internal is lateinit lazy match new object open override \
            package private protected return sealed suspend throw trait try val var when while with yield",
        known_names: "Any Boolean Double Float Int List Long String Unit",
        sigils: &[(b'@', Token::Name)],
        ..C
    },
    Syntax {
        names: "swift",
        keywords: "as async await break case catch class continue default defer do else enum extension fileprivate \
            final for func guard if import in init is lazy let mutating override private protocol public \
            repeat return some static struct switch throw throws try typealias var weak where while",
        known_names: "Any Bool Double Float Int String",
        sigils: &[(b'@', Token::Name)],
        ..C
    },
    Syntax {
        names: "zig",
        keywords: "break catch comptime const continue defer else enum errdefer error fn for if orelse pub return \
            struct switch test try union var while",
        known_names: "bool f32 f64 i32 i64 u8 u32 u64 usize void",
        sigils: &[(b'@', Token::Name)],
        ..C
    },
    Syntax {
        names: "sol",
        keywords: "constructor contract else emit event external for function if import interface internal is library \
            mapping memory modifier payable pragma private public pure return returns storage struct view \
            while",
        known_names: "address bool bytes bytes32 string uint uint256",
        quotes: "\"'",
        ..C
    },
    Syntax {
        names: "proto",
        keywords: "enum import message oneof option optional package repeated returns rpc service stream syntax",
        known_names: "bool bytes double float int32 int64 string uint32 uint64",
        ..C
    },
    Syntax {
        names: "php",
        keywords: "abstract as break case catch class const continue default do echo else elseif extends final \
            finally fn for foreach function if implements include instanceof interface match namespace new \
            private protected public require require_once return static switch throw trait try use while",
        known_names: "array bool float int string void",
        line_comments: &["//", "#"],
        quotes: "\"'",
        sigils: VARIABLES,
        ..C
    },
    Syntax {
        names: "rb crystal",
        keywords: "and begin break case class def do else elsif end ensure for if in module next not or raise require \
            rescue return then unless until when while yield",
        known_names: "attr_accessor attr_reader include puts",
        sigils: &[(b'@', Token::Constant)],
        ..HASH
    },
    Syntax {
        names: "pl",
        keywords: "else elsif for foreach if last local my next our package return sub unless until use while",
        known_names: "die print",
        has_bare_words: true,
        sigils: &[(b'$', Token::Constant), (b'@', Token::Constant)],
        ..HASH
    },
    Syntax {
        names: "ex",
        keywords: "alias case cond def defmacro defmodule defp defstruct do else end fn for if import receive require \
            rescue try unless use when with",
        sigils: &[(b'@', Token::Name), (b':', Token::Constant)],
        ..HASH
    },
    Syntax { names: "r", keywords: "break else for function if in next repeat while", ..HASH },
    Syntax {
        names: "jl",
        keywords: "begin break catch const continue do else elseif end export for function if import in let macro \
            module mutable return struct try using where while",
        known_names: "Bool Float64 Int String Vector",
        quotes: "\"",
        sigils: &[(b'@', Token::Name)],
        ..HASH
    },
    Syntax {
        names: "nix",
        keywords: "assert else if import in inherit let rec then with",
        quotes: "\"",
        has_hyphens: true,
        ..HASH
    },
    Syntax {
        names: "tf",
        keywords: "data dynamic for if in locals module output provider resource terraform variable",
        key_mark: Some('='),
        ..HASH
    },
    Syntax {
        names: "graphql",
        keywords: "enum fragment implements input interface mutation on query scalar schema subscription type union",
        known_names: "Boolean Float ID Int String",
        sigils: VARIABLES,
        ..HASH
    },
    Syntax {
        names: "sh zsh fish mk shellscript",
        keywords: "case do done elif else esac export fi for function if in local readonly return select then until \
            while",
        known_names: "alias apt awk cargo cat cd chmod cp curl docker echo eval exec exit find git grep kubectl ls make \
            mkdir mv npm npx pip printf python python3 read rm sed set source ssh sudo tar",
        ..SHELL
    },
    Syntax {
        names: "ps1",
        keywords: "begin break catch class continue do else elseif end finally for foreach function if in param \
            process return switch throw try while",
        block_comment: Some(("<#", "#>")),
        ignores_case: true,
        ..SHELL
    },
    Syntax {
        names: "bat",
        keywords: "call do echo else exist exit for goto if in not pause rem set setlocal",
        line_comments: &["::", "REM ", "rem "],
        sigils: &[(b'%', Token::Constant)],
        ignores_case: true,
        ..SHELL
    },
    Syntax {
        names: "dockerfile docker",
        keywords: "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN SHELL USER VOLUME WORKDIR",
        ..SHELL
    },
    Syntax { names: "cmake", keywords: "else elseif endforeach endfunction endif foreach function if", ..SHELL },
    Syntax {
        names: "nginx",
        keywords: "events http if include listen location proxy_pass return rewrite root server server_name upstream",
        ..SHELL
    },
    Syntax {
        names: "sql",
        keywords: "add all alter and as asc begin between by case check column commit constraint create cross declare \
            default delete desc distinct drop else end exists foreign from full function group having if in \
            index inner insert into is join key left like limit not offset on or order outer over partition \
            primary procedure references replace return returning returns right select set table then trigger \
            union unique update using values view when where with",
        known_names: "bigint boolean char date decimal float int integer numeric serial text timestamp varchar",
        line_comments: &["--"],
        block_comment: Some(("/*", "*/")),
        quotes: "\"'",
        ignores_case: true,
        ..PLAIN
    },
    Syntax {
        names: "lua luau",
        keywords: "and break do else elseif end for function goto if in local not or repeat return then until while",
        line_comments: &["--"],
        block_comment: Some(("--[[", "]]")),
        quotes: "\"'",
        ..PLAIN
    },
    Syntax {
        names: "hs elm lean",
        keywords: "case class data def deriving do else if import in instance let module newtype of qualified then \
            theorem type where",
        known_names: "Bool Either IO Int Maybe String",
        line_comments: &["--"],
        block_comment: Some(("{-", "-}")),
        ..PLAIN
    },
    Syntax {
        names: "ml fs",
        keywords: "and begin do done else end for fun function if in let match member module mutable of open rec then \
            try type when while with",
        line_comments: &["//"],
        block_comment: Some(("(*", "*)")),
        ..PLAIN
    },
    Syntax {
        names: "lisp clj scheme racket elisp emacs-lisp",
        keywords: "case cond def define defmacro defn defun defvar do fn if lambda let loop ns progn require setq \
            unless when",
        line_comments: &[";"],
        has_hyphens: true,
        ..PLAIN
    },
    Syntax {
        names: "matlab octave",
        keywords: "break case catch continue else elseif end for function if otherwise return switch try while",
        line_comments: &["%"],
        ..PLAIN
    },
    Syntax {
        names: "erl prolog",
        keywords: "after begin case catch end fun if of receive try when",
        line_comments: &["%"],
        ..PLAIN
    },
    Syntax {
        names: "f90",
        keywords: "allocate call contains do else end function if implicit module print program return subroutine \
            then use",
        known_names: "character integer logical real",
        line_comments: &["!"],
        quotes: "\"'",
        ignores_case: true,
        ..PLAIN
    },
    Syntax {
        names: "vb vba vbnet vbscript",
        keywords: "and as byref byval call case const dim do each else elseif end exit for function if in is loop new \
            next not or private public return select set sub then to while with",
        known_names: "boolean double integer long object string variant",
        line_comments: &["'"],
        ignores_case: true,
        ..PLAIN
    },
    Syntax {
        names: "verilog systemverilog sv",
        keywords: "always always_comb always_ff assign begin case default else end endcase endmodule for generate if \
            initial inout input localparam module negedge output parameter posedge",
        known_names: "integer logic reg signed wire",
        sigils: &[(b'$', Token::Name), (b'`', Token::Keyword)],
        ..C
    },
    Syntax {
        names: "vhdl ada",
        keywords: "architecture begin case component downto else elsif end entity for function generic if in is \
            library loop map of out port procedure process return signal then to type use variable when with",
        known_names: "integer std_logic std_logic_vector unsigned",
        line_comments: &["--"],
        ignores_case: true,
        ..PLAIN
    },
    Syntax {
        names: "pascal delphi",
        keywords: "and array begin case const do else end for function if not of or procedure program record repeat \
            then to type unit until uses var while",
        known_names: "boolean char integer real string",
        block_comment: Some(("{", "}")),
        quotes: "'",
        ignores_case: true,
        ..C
    },
    Syntax {
        names: "asm nasm assembly",
        keywords: "add and call cmp db dec div extern global inc int je jmp jne lea mov mul or pop push ret section \
            sub syscall test xor",
        line_comments: &[";"],
        ignores_case: true,
        ..PLAIN
    },
    Syntax { names: "tex", line_comments: &["%"], quotes: "", sigils: &[(b'\\', Token::Keyword)], ..PLAIN },
    Syntax {
        names: "css scss less",
        keywords: "important",
        block_comment: Some(("/*", "*/")),
        quotes: "\"'",
        sigils: &[(b'@', Token::Keyword), (b'#', Token::Constant), (b'.', Token::Constant)],
        key_mark: Some(':'),
        has_hyphens: true,
        ..PLAIN
    },
    Syntax { names: "json jsonl jsonc json5", key_mark: Some(':'), ..C },
    Syntax { names: "yaml", key_mark: Some(':'), ..SHELL },
    Syntax { names: "toml ini env dotenv properties conf", line_comments: &["#", ";"], key_mark: Some('='), ..SHELL },
];
