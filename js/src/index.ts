export { load } from "./calls/load.js";
export * from "./calls/policy.js";
export * from "./calls/solve.js";
export { type ErrorCode, MdpError } from "./errors.js";
export { limits } from "./limits.js";
export type { LoadedModel } from "./read/handle.js";
export { configure, type Locations } from "./runtime/host.js";
export type * from "./types/bounds.js";
export type * from "./types/model.js";
