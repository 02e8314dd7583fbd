// Makes a linked module quicker to run, and keeps its names and lines: node direct-jumps.mjs INPUT OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import { withDirectJumps } from "./module/jumps.mjs";

const [input, output] = process.argv.slice(2);
writeFileSync(output, withDirectJumps(readFileSync(input)));
