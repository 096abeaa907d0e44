//! Reads a source's code into a [`Surface`].
//!
//! Each file is read alone, on any core, into a [`FileApi`] whose type references are still local
//! text. `link` then follows imports and exports to give every symbol its public name.
//!
//! Invariant: parser types stay inside `python/` and `typescript/`.

pub(crate) mod limiter;
pub(crate) mod program;
pub(crate) mod python;
mod scan;
pub(crate) mod schema;
mod sharing;
pub(crate) mod typescript;

use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::error::Problem;
use crate::limits::Limits;
use crate::link::file_api::{Fault, FileApi};
use crate::model::{Language, LanguageRules, Signature, Surface, Symbol, Type};
use crate::source::{self, CodeReader, Contents};
use crate::words::hex;
use limiter::{Refusal, guarded};
use sharing::Reuse;
pub(crate) use sharing::Sharing;

pub(crate) fn rules(language: Language) -> &'static LanguageRules {
    match language {
        Language::Python => &python::RULES,
        Language::TypeScript => &typescript::RULES,
        Language::Schema => &schema::RULES,
    }
}

/// How much of each file goes through the parser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Parsing {
    /// Declarations, and the few statements of a body that say something of the API.
    #[default]
    Skeleton,
    /// Everything: slower, and the reference that the skeleton is tested against.
    Whole,
}

pub(crate) struct FileReader<'a> {
    parsing: Parsing,
    limits: Limits,
    sharing: Option<Sharing<'a>>,
    /// Once one file has taken too long, no other is started.
    refusal: OnceLock<Problem>,
}

impl<'a> FileReader<'a> {
    pub fn new(parsing: Parsing, limits: Limits, sharing: Option<Sharing<'a>>) -> Self {
        Self { parsing, limits, sharing, refusal: OnceLock::new() }
    }

    fn reuse(&self, path: &str) -> Reuse<'_> {
        self.sharing
            .filter(|_| self.parsing == Parsing::Skeleton)
            .map(|sharing| sharing.of_file(path))
            .unwrap_or_default()
    }
}

/// Units pass through several maps, and are too large to be moved about.
impl CodeReader<Box<FileApi>> for FileReader<'_> {
    fn recall(&self, path: &str, packed: &[u8]) -> Option<Box<FileApi>> {
        let reuse = self.reuse(path);
        reuse.api(reuse.fingerprint(&[path_end(path).as_bytes(), packed, &[]]))
    }

    fn read(&self, path: &str, bytes: &[u8], packed: Option<&[u8]>) -> Result<Box<FileApi>, Problem> {
        if let Some(refusal) = self.refusal.get() {
            return Err(refusal.clone());
        }
        let (reuse, end) = (self.reuse(path), path_end(path));
        let fingerprint = match packed {
            Some(packed) => reuse.fingerprint(&[end.as_bytes(), packed, &[]]),
            None => reuse.fingerprint(&[end.as_bytes(), &[], bytes]),
        };
        if let Some(api) = reuse.api(fingerprint) {
            return Ok(api);
        }
        let api = read_file(end, bytes, self.parsing, self.limits, reuse)
            .map_err(|problem| self.refusal.get_or_init(|| problem).clone())?;
        Ok(Box::new(FileApi { fingerprint, ..api }))
    }

    fn link(&self, path: &str) -> Box<FileApi> {
        Box::new(unread(
            path,
            "it is a link that is not followed, or no regular file".to_owned(),
            String::new(),
        ))
    }
}

fn unread(path: &str, reason: String, digest: String) -> FileApi {
    FileApi { fault: Some(Fault { file: path.to_owned(), reason, digest }), ..FileApi::default() }
}

/// A file that cannot be read gives an empty file with a fault. The error is for one that takes too long.
pub(crate) fn read_file(
    path: &str,
    bytes: &[u8],
    parsing: Parsing,
    limits: Limits,
    reuse: Reuse,
) -> Result<FileApi, Problem> {
    let read = guarded(path, limits, || {
        let text = source::decode(bytes)?;
        let mut api = match source::code_language(path) {
            Some(Language::Python) => python::read(path, &text, parsing, reuse)?,
            _ => typescript::read(path, &text, parsing, reuse)?,
        };
        api.tidy();
        Ok(api)
    });
    read.or_else(|refusal| match refusal {
        Refusal::Unreadable(reason) => Ok(unread(path, reason, hex(&Sha256::digest(bytes)))),
        Refusal::OutOfTime(problem) => Err(problem),
    })
}

/// Where the parser reads a file whole, the skeleton must give the same.
#[cfg(any(fuzzing, test))]
pub(crate) fn assert_both_ways_agree(path: &str, bytes: &[u8]) {
    let read = |parsing| {
        read_file(path, bytes, parsing, Limits::default(), Reuse::default()).expect("it is parsed in time")
    };
    let (cut, whole) = (read(Parsing::Skeleton), read(Parsing::Whole));
    if whole.fault.is_none() {
        assert!(
            cut.fault.is_none()
                && crate::link::file_api::declared(&cut) == crate::link::file_api::declared(&whole),
            "{cut:#?}\nis not\n{whole:#?}"
        );
    }
}

/// Whether a file may hold what a Pulumi generator wrote.
fn mentions_pulumi(source: &str) -> bool {
    memchr::memmem::find(source.as_bytes(), b"pulumi").is_some()
}

/// A file's name and its folder's, which is all of its path that bears on how it is read.
fn path_end(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

pub(crate) fn surface(contents: Contents<Box<FileApi>>, limits: Limits) -> Result<Surface, Problem> {
    let Contents { mut package, root, mut files, entries, setup_script, flaws } = contents;
    let is_lone_file = files.len() == 1;
    files.iter_mut().for_each(|(path, api)| api.place(format!("{root}{path}").into()));
    if let Some((path, bytes)) = setup_script {
        // A script that cannot be read leaves the package undescribed.
        if let Err(Refusal::OutOfTime(problem)) =
            guarded(&path, limits, || python::describe_from_setup(&mut package, &path, &bytes))
        {
            return Err(problem);
        }
    }
    let mut surface = Surface::new(rules(package.language), package, root);
    (surface.flaws, surface.is_partial) = (flaws, is_lone_file && surface.package.manifest.is_none());
    match surface.package.language {
        Language::Python => python::assemble(files, &entries, &mut surface),
        Language::TypeScript | Language::Schema => typescript::assemble(files, &entries, &mut surface),
    }
    if surface.symbols.iter().any(|symbol| symbol.is_public()) {
        return Ok(surface);
    }
    Err(match surface.gaps.first() {
        Some(gap) => Problem::new(
            format!("no API could be read ({}: {})", gap.file, gap.reason),
            "correct that file, or download the package again",
        ),
        None if surface.package.language == Language::TypeScript => {
            Problem::new("it has no type declarations that export anything", where_types_are(&surface))
        }
        None => {
            Problem::new("it has no Python module that declares anything public", where_types_are(&surface))
        }
    })
}

fn where_types_are(surface: &Surface) -> String {
    match &surface.package.name {
        Some(name) if surface.package.language == Language::TypeScript => {
            format!(
                "if its types are published apart, compare npm:@types/{}",
                name.trim_start_matches('@').replace('/', "__")
            )
        }
        Some(name) => format!(
            "if it has a stubs package, compare that: the usual names are types-{name} and {name}-stubs"
        ),
        None => "give a package with the __init__.py or index.d.ts that exports its API".to_owned(),
    }
}

/// A warning for an ordinary Python package in which no parameter or result is annotated.
pub(crate) fn untyped(surface: &Surface) -> Option<String> {
    let public = surface.symbols.iter().filter(|symbol| symbol.is_public());
    let overloads = public
        .flat_map(Symbol::types)
        .filter_map(|ty| if let Type::Function(overloads) = ty { Some(overloads) } else { None });
    let mut types = overloads.flatten().flat_map(Signature::types).peekable();
    let is_unstated = |ty: &Type| *ty == Type::Unstated || ty.parts().last() == Some(&Type::Unstated);
    let is_untyped = surface.package.language == Language::Python
        && !surface.is_generated()
        && types.peek().is_some()
        && types.all(is_unstated);
    is_untyped.then(|| {
        let hint = surface
            .package
            .name
            .as_ref()
            .map(|_| format!("; {}", where_types_are(surface)))
            .unwrap_or_default();
        format!("has no type annotations, so only names and parameters are compared{hint}")
    })
}
