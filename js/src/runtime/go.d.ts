// The toolchain's wasm_exec.js, which the build wraps so that it touches no global.
declare module "go-runtime" {
  export interface Go {
    env: Record<string, string>;
    importObject: WebAssembly.Imports;
    exit(code: number): void;
    run(instance: WebAssembly.Instance): Promise<void>;
  }

  /** What the runtime sees in place of the global object, and of `console`. */
  export interface Surroundings {
    globals: object;
    console: { log(line: string): void; warn(line: string): void };
    setTimeout(action: () => void, milliseconds: number): unknown;
  }

  export function newGo(surroundings: Surroundings): Go;
}
