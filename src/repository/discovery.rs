//! Takes a folder, and gives the packages in it that are published, grouped by what is released together.

use super::members::{Member, of_workspaces, project_folders};
use crate::config::{Config, Listed};
use crate::error::Problem;
use crate::lang::{FILE_KINDS, FRONTENDS};
use crate::limits::Limits;
use crate::report::{SkipReason, Skipped};
use crate::source::{Checkout, Folder, below};
use crate::words::examples;

/// What stands before a provider's name in the folder of its program.
const PROGRAM: &str = "pulumi-resource-";

#[derive(Default)]
pub(super) struct Found {
    pub groups: Vec<Group>,
    pub skipped: Vec<Skipped>,
}

/// A package, or a provider's schema and SDKs.
pub(super) struct Group {
    pub members: Vec<Member>,
    pub tag: Option<String>,
}

impl Group {
    /// What its manifests or its folders call it.
    pub fn name(&self) -> Option<&str> {
        let of_program =
            self.members.iter().find_map(|member| member.path.split_once(PROGRAM)?.1.split('/').next());
        of_program.or_else(|| self.members.iter().find_map(|member| member.identity.name.as_deref()))
    }

    pub fn whole_names(&self) -> impl Iterator<Item = &str> {
        self.name()
            .into_iter()
            .chain(self.members.iter().filter_map(|member| member.identity.name.as_deref()))
    }

    /// Its names with and without their scopes, its paths and the names of its folders.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let whole = self.whole_names().chain(self.members.iter().map(|member| &*member.path));
        whole.filter(|name| !name.is_empty()).flat_map(|name| [name, name.rsplit('/').next().unwrap_or(name)])
    }

    pub fn stated_version(&self) -> Option<&str> {
        self.members.iter().find_map(|member| member.identity.version.as_deref())
    }
}

impl Found {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.groups.iter().flat_map(|group| &group.members)
    }

    fn add(&mut self, members: Vec<Member>) {
        let (private, members): (Vec<_>, Vec<_>) = members.into_iter().partition(|it| it.identity.is_private);
        self.skipped.extend(
            private.iter().map(|member| Skipped { path: member.shown_path(), reason: SkipReason::Private }),
        );
        self.groups.extend((!members.is_empty()).then_some(Group { members, tag: None }));
    }

    /// Keeps the groups that have one of these names or paths. All are kept if there are none.
    pub fn select(&mut self, wanted: &[String]) -> Result<(), Problem> {
        let whole: Vec<_> = self.groups.iter().flat_map(Group::whole_names).map(str::to_owned).collect();
        let has = |group: &Group, wanted: &String| match whole.contains(wanted) {
            true => group.whole_names().any(|name| name == wanted),
            false => group.names().any(|name| name == wanted.trim_end_matches('/')),
        };
        if let Some(unknown) = wanted.iter().find(|name| !self.groups.iter().any(|group| has(group, name))) {
            let known: Vec<_> = self.groups.iter().filter_map(Group::name).collect();
            return Err(Problem::new(
                format!("it has no package {unknown}"),
                format!("it has {}", examples(&known)),
            ));
        }
        self.groups.retain(|group| wanted.is_empty() || wanted.iter().any(|name| has(group, name)));
        Ok(())
    }
}

/// What the config lists, or else what the outermost folder has that holds the current one and has anything.
pub(super) fn in_checkout(checkout: &Checkout, config: &Config, limits: Limits) -> Result<Found, Problem> {
    let folder = Folder::WorkTree(checkout);
    let files = folder.files(FILE_KINDS, limits)?;
    let mut found = if config.packages.is_empty() {
        around(&folder, &checkout.here, &files)?
    } else {
        let root =
            config.file.as_deref().and_then(|file| checkout.path_of(file.parent()?)).unwrap_or_default();
        configured(&folder, &root, &files, &config.packages)?
    };
    found.groups.iter_mut().for_each(|group| group.tag = group.tag.take().or(config.tag.clone()));
    Ok(found)
}

pub(super) fn around(folder: &Folder, here: &str, files: &[String]) -> Result<Found, Problem> {
    for root in [""].into_iter().chain(here.match_indices('/').map(|(slash, _)| &here[..slash])) {
        let mut found = at(folder, root, files)?;
        if !found.groups.is_empty() {
            note_outsiders(folder, root, here, files, &mut found);
            return Ok(found);
        }
    }
    let others: Vec<_> = FRONTENDS.iter().flat_map(|&frontend| project_folders(files, frontend)).collect();
    let others: Vec<_> = others.into_iter().filter(|path| !path.is_empty()).collect();
    let help = match others.is_empty() {
        true => "name the sources, or list them as [[package]] in sdkdrift.toml".to_owned(),
        false => {
            format!("list them as [[package]] in sdkdrift.toml; there are manifests in {}", examples(&others))
        }
    };
    Err(Problem::new("it has no provider, workspace or package that is published", help))
}

/// Lists the packages that a reader might think were judged: those just below `root`, and those around `here`.
fn note_outsiders(folder: &Folder, root: &str, here: &str, files: &[String], found: &mut Found) {
    for &frontend in FRONTENDS {
        for path in project_folders(files, frontend).into_iter().filter(|path| path.len() > root.len()) {
            let is_near =
                path.rsplit_once('/').unwrap_or_default().0 == root || here.starts_with(&format!("{path}/"));
            let is_public = || {
                Member::at(folder, path, frontend)
                    .is_ok_and(|it| it.is_some_and(|it| !it.identity.is_private))
            };
            if is_near && found.members().all(|member| member.path != path) && is_public() {
                found.skipped.push(Skipped { path: path.to_owned(), reason: SkipReason::Unlisted });
            }
        }
    }
}

pub(super) fn at(folder: &Folder, root: &str, files: &[String]) -> Result<Found, Problem> {
    let mut found = Found::default();
    let mut schemas = schemas(folder, root, files)?.into_iter();
    let mut provider = Vec::from_iter(schemas.next());
    for &frontend in FRONTENDS {
        provider.extend(Member::at(folder, &below(root, &below("sdk", frontend.sdk_folder())), frontend)?);
    }
    let mut members = of_workspaces(folder, root, files)?;
    members.retain(|member| provider.iter().all(|own| own.path != member.path));
    // Other projects keep their SDKs in the same folders.
    let is_pulumi =
        |member: &Member| member.identity.name.as_deref().is_some_and(|name| name.contains("pulumi"));
    if !provider.iter().any(|member| member.frontend.is_none() || is_pulumi(member)) {
        members.append(&mut provider);
    }
    members.extend(schemas);
    // At the top of a provider, a manifest is that of its program.
    if provider.is_empty() {
        let inner = |member: &Member| format!("{}/", member.path[root.len()..].trim_start_matches('/'));
        let others: Vec<_> = members.iter().map(inner).collect();
        let tops =
            Member::all_at(folder, root)?.into_iter().map(|top| Member { others: others.clone(), ..top });
        members.splice(0..0, tops);
    }
    members.extend(
        files.iter().filter(|path| is_openapi(root, path)).take(1).filter_map(|path| Member::document(path)),
    );
    found.add(provider);
    members.into_iter().for_each(|member| found.add(vec![member]));
    Ok(found)
}

/// Whether a file has the usual name and place of an OpenAPI document.
fn is_openapi(root: &str, path: &str) -> bool {
    let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
    ["openapi.json", "openapi.yaml", "openapi.yml"].contains(&name)
        && ["", "api", "docs", "openapi", "spec"].iter().any(|folder| below(root, folder) == parent)
}

/// The schema of each provider's program, or else the likeliest of the other files that may be one.
fn schemas(folder: &Folder, root: &str, files: &[String]) -> Result<Vec<Member>, Problem> {
    let (program, mut candidates) = (below(root, &format!("provider/cmd/{PROGRAM}")), Vec::new());
    for path in files {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_in_program = parent.strip_prefix(&program).is_some_and(|name| !name.contains('/'));
        let is_placed = is_in_program || parent == root || parent == below(root, "provider");
        if is_placed && name.split_once('.').is_some_and(|(stem, _)| stem == "schema") && folder.has(path)? {
            // Other projects have a schema.json too.
            let is_pulumi = is_in_program || folder.read(path)?.is_some_and(|text| declares_tokens(&text));
            // Where both are there, the JSON is built from the YAML.
            let rank = (!is_in_program, is_in_program.then_some(parent), path.ends_with(".json"));
            candidates.extend(Member::document(path).filter(|_| is_pulumi).map(|member| (rank, member)));
        }
    }
    candidates.sort_by_key(|(rank, _)| *rank);
    candidates.dedup_by(|((_, later, _), _), ((_, earlier, _), _)| later.is_none() || later == earlier);
    Ok(candidates.into_iter().map(|(_, member)| member).collect())
}

/// Whether the text has a `resources` or `functions` that starts with a token, such as `kiln:index:Oven`.
fn declares_tokens(text: &str) -> bool {
    let start = r#"(resources|functions)["']?\s*:\s*\{?\s*(#.*\s*)*["']?[\w-]+:[\w./-]*:\w"#;
    regex::Regex::new(start).is_ok_and(|start| start.is_match(text))
}

fn configured(folder: &Folder, root: &str, files: &[String], entries: &[Listed]) -> Result<Found, Problem> {
    let usual = at(folder, root, files)?;
    let provider: Vec<_> =
        usual.groups.iter().filter(|it| it.members.len() > 1).flat_map(|it| &it.members).collect();
    let is_of_provider =
        |members: &[Member]| members.iter().all(|own| provider.iter().any(|it| it.path == own.path));
    let mut found = Found::default();
    for entry in entries {
        let members = entry.paths.iter().map(|path| listed(folder, root, path, files, entry));
        let members = members.collect::<Result<Vec<_>, _>>()?;
        // A provider's parts belong together, even if each has its own entry.
        match found.groups.iter_mut().find(|group| is_of_provider(&group.members) && is_of_provider(&members))
        {
            Some(group) => group.members.extend(members),
            None => found.groups.push(Group { members, tag: entry.tag.clone() }),
        }
    }
    found.groups.iter_mut().for_each(|group| group.members.sort_by_key(|member| member.frontend.is_some()));
    Ok(found)
}

fn listed(
    folder: &Folder,
    root: &str,
    path: &str,
    files: &[String],
    entry: &Listed,
) -> Result<Member, Problem> {
    let steps = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    let path = below(root, &steps.collect::<Vec<_>>().join("/"));
    let mistake = |cause: &str, help: &str| {
        Problem::new(
            format!("the [[package]] on line {} of the config names {path}, {cause}", entry.line),
            help,
        )
    };
    let is_within = |file: &String| path.is_empty() || *file == path || file.starts_with(&format!("{path}/"));
    if !files.iter().any(is_within) {
        return Err(mistake(
            "which is not there, or which git ignores",
            "give its path from the config's folder",
        ));
    }
    if let Some(document) = Member::document(&path).filter(|_| files.contains(&path)) {
        return Ok(document);
    }
    let mut members = Member::all_at(folder, &path)?;
    members.retain(|member| entry.language.is_none_or(|language| member.language() == Some(language)));
    let bare = entry.language.and_then(crate::lang::frontend);
    match (members.pop(), members.is_empty()) {
        (Some(only), true) => Ok(only),
        (None, _) if bare.is_some() => Ok(Member { path, frontend: bare, ..Member::default() }),
        _ => Err(mistake("whose language cannot be told", "add language = \"python\" or \"typescript\"")),
    }
}
