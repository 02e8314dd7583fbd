// Makes a linked module smaller to download: node shrink-module.mjs INPUT OUTPUT
import { readFileSync, writeFileSync } from "node:fs";
import { withSmallData } from "./module/data.mjs";

const [input, output] = process.argv.slice(2);
writeFileSync(output, withSmallData(readFileSync(input)));
