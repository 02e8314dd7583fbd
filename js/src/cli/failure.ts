/** What the process exits with. docs/command-line.md lists them for scripts. */
export const exitCodes = { badInput: 1, usage: 2, notConverged: 3, checkFailed: 4 } as const;

/** A fault that the user can mend, so it is shown without a stack. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number = exitCodes.badInput) {
    super(message);
    this.exitCode = exitCode;
  }
}

export const misuse = (message: string) =>
  new Failure(`${message}\nRun mdp-bounds --help for examples.`, exitCodes.usage);
