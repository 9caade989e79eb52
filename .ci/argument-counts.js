// Fails on a call with too few arguments.
// TypeScript takes every parameter in a .js file for optional, so this checks copies that are named .ts.

import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";

const COPIES = "build/as-typescript";

/** Too many is for the first check to say, since it reads JSDoc and this one does not. */
function hasTooFew(line) {
  const [, least, given] = line.match(/Expected (?:at least )?(\d+)\S* arguments, but got (\d+)/) ?? [];
  return Number(given) < Number(least);
}

function copy(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) copy(path);
    else if (path.endsWith(".js")) cpSync(path, `${COPIES}/${path.replace(/js$/, "ts")}`);
  }
}

rmSync(COPIES, { recursive: true, force: true });
cpSync("jsconfig.json", `${COPIES}/jsconfig.json`);
for (const folder of JSON.parse(readFileSync("jsconfig.json", "utf8")).include) copy(folder);

const { stdout, error } = spawnSync("tsc", ["--project", "jsconfig.json"], { cwd: COPIES, encoding: "utf8" });
if (error) throw error;
const faults = stdout.split("\n").filter(hasTooFew);
for (const fault of faults) console.error(fault.replace(".ts(", ".js("));
process.exitCode = faults.length ? 1 : 0;
