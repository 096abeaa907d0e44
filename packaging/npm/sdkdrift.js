#!/usr/bin/env node
// Runs the binary from this platform's package, which npm installs as an optional dependency.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

// Any other failure would read as a verdict on the release.
const COULD_NOT_ANALYSE = 2;
const holder = `sdkdrift-${process.platform}-${process.arch}`;

/**
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(`error: ${holder}: ${cause}`);
  console.error("help: install sdkdrift again with its optional dependencies, or build it with cargo");
  process.exit(COULD_NOT_ANALYSE);
}

/** @returns {string} */
function binary() {
  try {
    return createRequire(import.meta.url).resolve(`${holder}/sdkdrift${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail("it is not installed");
  }
}

const { status, signal, error } = spawnSync(binary(), process.argv.slice(2), { stdio: "inherit" });
process.exit(status ?? fail(error?.message ?? `it was ended by ${signal}`));
