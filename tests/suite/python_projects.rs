//! A Python project has the name, the version and the API of its own wheel, whichever backend builds it.

use serde_json::Value;

use crate::support::*;

type Texts<'a> = &'a [(&'a str, &'a str)];

const FIRE: &str = "def fire(heat: int) -> None: ...\n";
const VERSION: &str = "__version__: str = '1.2'\n";
const METADATA: (&str, &str) = ("kiln-1.2.dist-info/METADATA", "Name: kiln\nVersion: 1.2\n");

fn pyproject(backend: &str, rest: &str) -> String {
    let version = if rest.contains("dynamic") { "" } else { "version = '1.2'" };
    format!("[build-system]\nbuild-backend = '{backend}'\n[project]\nname = 'kiln'\n{version}\n{rest}\n")
}

fn wheel_with(files: Texts) -> Tree {
    Tree::of(&[&[METADATA], files].concat())
}

fn snapshot(source: &Tree) -> Value {
    finish(command().arg("snapshot").arg(source)).json()
}

/// Also with a byte-order mark and Windows' line ends.
#[track_caller]
fn assert_builds(project: Texts, wheel: &Tree) {
    let windows = |tree: Tree, (path, text): &(&str, &str)| {
        tree.with(path, format!("\u{feff}{}", text.replace('\n', "\r\n")))
    };
    for tree in [Tree::of(project), project.iter().fold(Tree::new(), windows)] {
        let report = diff(&tree, wheel);
        assert_eq!(rows(&report), NOTHING, "{project:?}");
        assert_eq!(report["old"]["name"], "kiln", "{project:?}");
        assert_eq!(report["old"]["version"], "1.2", "{project:?}");
    }
}

#[test]
fn each_backend_says_where_the_package_is() {
    let wheel = wheel_with(&[("oven/__init__.py", FIRE), ("oven/py.typed", "")]);
    let cases = [
        (
            "hatchling.build",
            "[tool.hatch.build.targets.wheel]\npackages = ['code/oven']\nexclude = ['draft.py']",
            "code/oven",
        ),
        (
            "hatchling.build",
            "[tool.hatch.build]\ninclude = ['/code', '!draft.py']\nsources = {'code' = 'oven'}",
            "code",
        ),
        ("pdm.backend", "[tool.pdm.build]\npackage-dir = 'code'\nexcludes = ['**/draft.py']", "code/oven"),
        (
            "uv_build",
            "[tool.uv.build-backend]\nmodule-root = 'code'\nmodule-name = 'oven'\nwheel-exclude = ['draft.py']",
            "code/oven",
        ),
        (
            "maturin",
            "[tool.maturin]\npython-source = 'code'\nmodule-name = 'oven._rust'\nexclude = ['draft.py']",
            "code/oven",
        ),
        (
            "poetry.core.masonry.api",
            "[tool.poetry]\npackages = [{include = 'oven', from = 'code'}]\nexclude = ['**/draft.py']",
            "code/oven",
        ),
        ("flit_core.buildapi", "[tool.flit.module]\nname = 'oven'", "src/oven"),
        (
            "setuptools.build_meta",
            "[tool.setuptools]\npackages = ['oven']\npackage-dir = {oven = 'code'}",
            "code",
        ),
        ("setuptools.build_meta", "[tool.setuptools.packages.find]\nwhere = ['code']", "code/oven"),
        ("setuptools.build_meta", "[tool.setuptools.packages.find]\nexclude = ['help*']", "oven"),
        ("setuptools.build_meta", "", "src/oven"),
    ];
    for (backend, settings, folder) in cases {
        let manifest = pyproject(backend, settings);
        let [entry, marker, draft] =
            ["__init__.py", "py.typed", "draft.py"].map(|name| format!("{folder}/{name}"));
        let draft = (&*draft, if settings.contains("draft") { FIRE } else { "" });
        let files = [
            ("pyproject.toml", &*manifest),
            (&entry, FIRE),
            (&marker, ""),
            ("helpers/__init__.py", FIRE),
            draft,
        ];
        assert_builds(&files[..if draft.1.is_empty() { 4 } else { 5 }], &wheel);
    }
}

#[test]
fn a_dynamic_version_is_read_from_its_file() {
    let entry = format!("from ._about import __version__\n{FIRE}");
    let code = [("kiln/__init__.py", &*entry), ("kiln/_about.py", VERSION)];
    let files = [("VERSION", "1.2\n"), ("Cargo.toml", "[package]\nversion = '1.2'\n")];
    let cases = [
        ("hatchling.build", "[tool.hatch.version]\npath = 'kiln/_about.py'"),
        ("hatchling.build", "[tool.hatch.version]\npath = 'VERSION'\npattern = '^(?P<version>.+)$'"),
        ("pdm.backend", "[tool.pdm.version]\nsource = 'file'\npath = 'kiln/_about.py'"),
        ("flit_core.buildapi", ""),
        ("maturin", ""),
        ("setuptools.build_meta", "[tool.setuptools.dynamic]\nversion = {attr = 'kiln.__version__'}"),
        ("setuptools.build_meta", "[tool.setuptools.dynamic]\nversion = {file = 'VERSION'}"),
    ];
    for (backend, settings) in cases {
        let manifest = pyproject(backend, &format!("dynamic = ['version']\n{settings}"));
        assert_builds(&[&code[..], &files, &[("pyproject.toml", &manifest)]].concat(), &wheel_with(&code));
    }
}

#[test]
fn every_format_states_the_same_offers_and_requirements() {
    let code = ("kiln/__init__.py", FIRE);
    let wheel = Tree::of(&[
        code,
        (
            METADATA.0,
            "Name: kiln\nVersion: 1.2\nRequires-Python: >=3.9\nRequires-Dist: Clay (<2.0,>=1.4)\nProvides-Extra: high-fire\nRequires-Dist: gas; extra == 'high-fire'\n",
        ),
        (
            "kiln-1.2.dist-info/entry_points.txt",
            "[console_scripts]\nkiln = kiln:fire\n\n[studio]\noven = kiln\n",
        ),
    ]);
    let standard = pyproject(
        "hatchling.build",
        "requires-python = '>=3.9'\ndependencies = ['clay>=1.4,<2.0']\noptional-dependencies.High_Fire = ['gas']\nscripts.kiln = 'kiln:fire'\nentry-points.studio.oven = 'kiln'",
    );
    let manifests: [Texts; 6] = [
        &[("pyproject.toml", &standard)],
        &[(
            "pyproject.toml",
            "[tool.poetry]\nname = 'kiln'\nversion = '1.2'\nextras.high_fire = ['gas']\nscripts.kiln = 'kiln:fire'\nplugins.studio.oven = 'kiln'\n[tool.poetry.dependencies]\npython = '>=3.9'\nclay = '^1.4'\ngas = {version = '*', optional = true}\n",
        )],
        &[(
            "pyproject.toml",
            "[tool.flit]\nscripts.kiln = 'kiln:fire'\nentrypoints.studio.oven = 'kiln'\n[tool.flit.metadata]\nmodule = 'kiln'\nrequires-python = '>=3.9'\nrequires = ['clay (>=1.4,<2.0)']\nrequires-extra.high_fire = ['gas']\n",
        )],
        &[(
            "setup.cfg",
            "[metadata]\nname = kiln\nversion = 1.2\n[options]\npackages = find:\npython_requires = >=3.9\ninstall_requires =\n# why\n    clay>=1.4,<2.0\n\n[options.extras_require]\nhigh_fire = gas\n[options.entry_points]\nconsole_scripts =\n    kiln = kiln:fire\nstudio =\n    oven = kiln\n",
        )],
        &[(
            "setup.py",
            "NEEDS = ['clay>=1.4,<2.0']\nif __name__ == '__main__':\n    setup(name='kiln', version='1.2', packages=find_packages(), python_requires='>=3.9', install_requires=NEEDS, extras_require={'high_fire': ['gas']}, entry_points={'console_scripts': ['kiln=kiln:fire'], 'studio': 'oven = kiln'})\n",
        )],
        &[
            ("PKG-INFO", "Name: kiln\nVersion: 1.2\nRequires-Python: >=3.9\nProvides-Extra: high_fire\n"),
            (
                "setup.py",
                "setup(packages=mine(), install_requires=a(), extras_require=b(), entry_points=c())",
            ),
            ("kiln.egg-info/top_level.txt", "kiln\n"),
            ("kiln.egg-info/requires.txt", "[:os_name == 'nt']\nclay<2.0,>=1.4\n\n[high_fire]\ngas\n"),
            (
                "kiln.egg-info/entry_points.txt",
                "  [console_scripts]\n  kiln = kiln:fire\n  [studio]\n  oven = kiln\n",
            ),
            ("helpers/__init__.py", FIRE),
        ],
    ];
    let expected = &mut snapshot(&wheel)["installed"];
    expected["is_unbuilt"] = true.into();
    assert_eq!(expected["offers"]["plugin"][0], "studio:oven");
    assert_eq!(expected["optional"][0], "gas");
    assert_eq!(expected["roots"][0], "kiln/");
    for manifest in manifests {
        assert_eq!(
            &snapshot(&Tree::of(&[manifest, &[code]].concat()))["installed"],
            expected,
            "{manifest:?}"
        );
    }
}

#[test]
fn what_a_project_computes_is_no_change() {
    let code = ("kiln/__init__.py", FIRE);
    let wheel = Tree::of(&[
        code,
        (METADATA.0, "Name: kiln\nVersion: 1.2\nRequires-Dist: clay<2\nProvides-Extra: gas\n"),
        ("kiln-1.2.data/scripts/kiln", ""),
    ]);
    let dynamic =
        pyproject("other.api", "version = '1.2'\ndynamic = ['dependencies', 'optional-dependencies']");
    let manifests = [
        ("pyproject.toml", &*dynamic),
        ("setup.py", "setup(name='kiln', version='1.2', **more)"),
        (
            "setup.py",
            "a = []\na += f()\nb = {}\nb['gas'] = []\nc = []\nc.append('kiln')\nsetup(name='kiln', version='1.2', install_requires=a, extras_require=b, scripts=c)",
        ),
        (
            "setup.py",
            "a = b\nb = a\nsetup(name='kiln', version='1.2', install_requires=a, extras_require=f(), scripts=[g()])",
        ),
        ("PKG-INFO", METADATA.1),
    ];
    manifests.into_iter().for_each(|manifest| assert_builds(&[manifest, code], &wheel));
}

#[test]
fn a_subpackage_that_the_manifest_leaves_out_is_gone() {
    let project = |packages: &str| {
        let script = format!("setup(name='kiln', packages={packages})");
        Tree::of(&[("setup.py", &script), ("kiln/__init__.py", FIRE), ("kiln/gas/__init__.py", FIRE)])
    };
    let lost = changes(&project("find_packages()"), &project("['kiln']"));
    assert!(!lost.is_empty() && lost.iter().all(|row| row.contains("gas")), "{lost:?}");
}

#[test]
fn a_namespace_is_installed_without_its_entry_file() {
    let wheel = wheel_with(&[("studio/oven/__init__.py", FIRE)]);
    let script = "setup(name='kiln', version='1.2', packages=find_packages(), namespace_packages=['studio'])";
    assert_builds(
        &[("setup.py", script), ("studio/__init__.py", ""), ("studio/oven/__init__.py", FIRE)],
        &wheel,
    );
}

#[test]
fn an_sdist_may_be_its_package() {
    let files = Tree::of(&[("PKG-INFO", METADATA.1), ("setup.py", "setup(**more)"), ("__init__.py", FIRE)]);
    let sdist = Tree::new().with("kiln.tar.gz", gzip(&tar(&files_in(&files), "kiln-1.2/")));
    assert_eq!(rows(&diff(sdist.path("kiln.tar.gz"), wheel_with(&[("kiln/__init__.py", FIRE)]))), NOTHING);
}

#[test]
fn a_wheel_holds_what_it_installs() {
    let plain = wheel_with(&[("kiln/__init__.py", FIRE), ("oven/__init__.py", FIRE)]);
    let split = wheel_with(&[("kiln-1.2.data/purelib/kiln/__init__.py", FIRE), ("oven/__init__.py", FIRE)]);
    assert_eq!(changes(&plain, &split), NOTHING);
    let stray =
        wheel_with(&[("kiln/__init__.py", FIRE), ("oven/__init__.py", FIRE), ("scripts/mix.py", FIRE)]);
    assert_eq!(changes(&stray, &plain), NOTHING);
    let report = diff(&plain, split.edited_everywhere("heat: int", "heat: str"));
    let mut files: Vec<_> =
        findings(&report).iter().map(|found| found["location"]["file"].as_str().unwrap()).collect();
    files.sort();
    assert_eq!(files, ["kiln-1.2.data/purelib/kiln/__init__.py", "oven/__init__.py"]);
    run_diff(&plain, wheel_with(&[("__init__.py", FIRE)]), &[]).refused(&["in no folder"]);
    assert_eq!(run_check(&plain, wheel_with(&[("__init__.py", FIRE), ("gas.py", FIRE)]), &[]).code, 1);
}

#[test]
fn stubs_stand_before_their_package() {
    let with = |stubs| wheel_with(&[("kiln/__init__.py", FIRE), ("kiln-stubs/__init__.pyi", stubs)]);
    assert_eq!(changes(&with(FIRE), &with("def fire() -> None: ...")), ["input-removed fire.heat"]);
}

#[test]
fn a_folder_that_looks_generated_hides_no_package() {
    let manifest = pyproject("hatchling.build", "");
    for folders in [&["kiln/auth"][..], &["kiln/auth", "kiln/mail"], &["examples/auth"]] {
        let project = || {
            let names = ["__init__", "provider", "utilities"];
            let paths = folders.iter().flat_map(|folder| names.map(|name| format!("{folder}/{name}.py")));
            paths
                .fold(Tree::of(&[("pyproject.toml", &manifest), ("kiln/__init__.py", FIRE)]), |tree, path| {
                    tree.with(&path, "")
                })
        };
        assert_eq!(
            changes(&project(), &project().edited_everywhere("heat: int", "")),
            ["input-removed fire.heat"]
        );
    }
}

#[test]
fn a_manifest_that_cannot_be_followed_is_refused() {
    let cases = [
        ("pyproject.toml", "[project]\nname = 'kiln'\ndependencies = 'clay'", "project.dependencies"),
        (
            "pyproject.toml",
            "[project]\nname = 'kiln'\n[tool.setuptools]\npackages = ['oven']",
            "none of the packages",
        ),
        ("setup.cfg", "[metadata\nname = kiln", "is malformed"),
    ];
    for (path, text, cause) in cases {
        let project = Tree::of(&[(path, text), ("kiln/__init__.py", FIRE)]);
        run_diff(&project, &project, &[]).refused(&[path, cause]);
    }
}
