// Compares the dotted paths by which sdkdrift's findings and the generated programs name a part of an API.

/** Without the steps that only one of the two sides writes. @param {string} path */
export function plain(path) {
  // sdkdrift writes a computed key as its source does, and tsc by its value.
  const steps = path.replace(/\[[^\]]*\.[^\]]*\]|\[string\](?=\.)/g, "").replace(/^global\./, "").replaceAll("static ", "").replaceAll('"', "").split(".");
  return steps.filter((step) => step && !/^(new)?\(\)$|^<.*>$|^\*$|^[cm]js$/.test(step)).join(".");
}

/** @param {string} path @param {string} outer */
export const isWithin = (path, outer) => path === outer || path.startsWith(`${outer}.`);

/** @param {string} path */
export const parent = (path) => path.split(".").slice(0, -1).join(".");

/** `a`, `a.b` and `a.b.c` for `a.b.c`. @param {string} path */
export const prefixes = (path) => path.split(".").map((_, at, steps) => steps.slice(0, at + 1).join("."));

/** The paths of the findings that still need a witness. */
export class Focus {
  /** @param {string[]} paths */
  constructor(paths) {
    this.paths = new Set(paths);
    this.ways = new Set(paths.flatMap(prefixes));
  }

  /** Whether one of these leads to such a finding, or lies within it. @param {string[]} paths */
  covers(paths) {
    return this.paths.size > 0 && paths.map(plain).some((path) => this.ways.has(path) || prefixes(path).some((outer) => this.paths.has(outer)));
  }
}
