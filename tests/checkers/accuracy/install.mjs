// Takes a release such as `npm:kiln@1.2.0`, and gives a folder in which it is installed with its dependencies.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ name: string, folder: string }} Installed */

/** Every release lies below these, and finds them unless it brings its own. */
const NODE_TYPES = "@types/node@22.13.0";

/** With no release, it installs what the folder's package.json names. @param {string} folder @param {string[]} further */
export function npm(folder, ...further) {
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--omit=optional", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags, "--prefix", folder, ...further], { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
}

/** @param {string} folder @param {string} release */
function npmInstall(folder, release) {
  const done = join(folder, "installed");
  if (existsSync(done)) return;
  mkdirSync(folder, { recursive: true });
  npm(folder, release);
  writeFileSync(done, "");
}

/** @param {string} spec */
export function parse(spec) {
  const [, name, version] = /^npm:((?:@[\w.-]+\/)?\w[\w.-]*)@([\w.+-]+)$/.exec(spec) ?? [];
  if (!name) throw new Error(`${spec} is not of the form npm:NAME@VERSION`);
  return { name, version };
}

/** @param {string} cache */
export function prepare(cache) {
  npmInstall(cache, NODE_TYPES);
}

/** @param {string} spec @param {string} cache @returns {Installed} */
export function install(spec, cache) {
  const { name, version } = parse(spec);
  const folder = join(cache, `${name.replace("/", "+")}@${version}`);
  npmInstall(folder, `${name}@${version}`);
  return { name, folder };
}
