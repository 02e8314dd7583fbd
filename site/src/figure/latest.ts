/** What a figure hands on to each call: `computeBounds(model, abstraction, { ...watch })`. */
export interface Watch {
  signal: AbortSignal;
  onProgress(done: number): void;
}

/** A job younger than this may finish, so that a steady drag keeps repainting. An older one is cancelled. */
const patience = 150;

type Job = (signal: AbortSignal) => Promise<void>;

/** Runs one job at a time, and of those that arrive meanwhile only the last. Results so come in order. */
export class Latest {
  #next: Job | undefined;
  #running: { controller: AbortController; since: number } | undefined;
  #idle: Promise<void> | undefined;

  /** Resolves when no job is left. */
  get idle(): Promise<void> {
    return this.#idle ?? Promise.resolve();
  }

  /** A job must not reject, and must show nothing once its signal is aborted. */
  run(job: Job): void {
    const [running, waiting] = [this.#running, this.#next];
    this.#next = job;
    if (waiting) return;
    if (running) setTimeout(() => running.controller.abort(), running.since + patience - performance.now());
    this.#idle ??= this.#drain();
  }

  cancel(): void {
    this.#next = undefined;
    this.#running?.controller.abort();
  }

  async #drain() {
    // Changes made in the same turn count as one.
    await undefined;
    for (let job = this.#next; job; job = this.#next) {
      const controller = new AbortController();
      this.#next = undefined;
      this.#running = { controller, since: performance.now() };
      const aborted = new Promise((resolve) => controller.signal.addEventListener("abort", resolve));
      await Promise.race([job(controller.signal), aborted]);
    }
    this.#running = this.#idle = undefined;
  }
}
