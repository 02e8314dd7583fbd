import { css, html, nothing } from "lit";
import { MdpError } from "mdp-bounds";
import { messageOf } from "../format.js";
import { Figure, type Parameters, select, text, toggle, type Watch } from "../kit.js";
import { adopt } from "./playground/adopt.js";
import { editor, editorStyles, goTo, mostEditable } from "./playground/editor.js";
import { locate, type Span } from "./playground/locate.js";
import { SavedEdits } from "./playground/saved.js";
import { type Starter, starters } from "./playground/starters.js";
import { ProblemFigure, type ProblemView, problemParameters } from "./problem/figure.js";
import { type Outcome, runText } from "./problem/outcome.js";
import { fetchText, readFile } from "./problem/source.js";

interface P extends ProblemView {
  example: Starter;
  problem: string;
}

/** Milliseconds without a key before the text is run. */
const typingPause = 350;

/** Edit, paste or drop a problem of your own. */
export default class Playground extends ProblemFigure<P> {
  static override styles = [
    Figure.styles,
    editorStyles,
    css`
      :host { container-type: inline-size; }
      .view { container-type: inline-size; align-content: start; }
      .controls { align-content: start; }
      .wide { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; }
      @container (min-width: 900px) {
        .figure { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); grid-template-rows: auto auto 1fr; column-gap: 24px; }
        .figure > * { grid-column: 1 / -1; }
        .figure > .controls { grid-area: 1 / 1 / 4 / 2; }
        .figure > :is(progress, .failure) { grid-column: 2; }
        .figure > .view { grid-area: 3 / 2; }
        .editor { height: 640px; }
      }
    `,
  ];

  readonly heading = "Playground";

  protected readonly parameters: Parameters<P> = {
    ...problemParameters,
    example: select({
      label: "Start from",
      value: "wrong-model",
      options: () =>
        Object.fromEntries(
          Object.entries(starters).map(([name, { words }]) => [
            name,
            this.#edits.has(name) ? `${words} (edited)` : words,
          ]),
        ),
      when: (p) => !p.src,
    }),
    log: toggle({ label: "Logarithmic scale", value: false, viewOnly: true }),
    problem: text({
      label: "Problem",
      value: (p) => (p.src ? (this.#fetched.get(p.src) ?? "") : starters[p.example].text),
    }),
  };

  readonly #fetched = new Map<string, string>();
  #saved: SavedEdits | undefined;
  /** Each starter's text as edited, which holds even where storage is refused. */
  readonly #edits = new Map<string, string>();
  /** Typed, and not yet run. */
  #draft: { text: string; timer: number } | undefined;
  /** What opening, pasting or resetting last took away. */
  #replaced: string | undefined;
  #note = "";
  #fault: { text: string; span: Span | undefined } | undefined;

  override connectedCallback() {
    super.connectedCallback();
    if (this.#saved) return;
    const given = ["id", "example", "src", "problem"].map((name) => this.getAttribute(name));
    this.#saved = new SavedEdits([location.pathname, ...given]);
    const { example = this.p.example, edits = {} } = this.#saved.read() ?? {};
    for (const [name, edited] of Object.entries(edits)) this.#edits.set(name, String(edited));
    if (Object.hasOwn(starters, example) && (example !== this.p.example || this.#edits.has(example))) {
      this.set({ example: example as Starter });
    }
    this.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    this.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      void this.#open(file);
    });
  }

  override set(changes: Partial<P>) {
    const { example } = changes;
    if (!example) return super.set(changes);
    this.#runDraft();
    [this.#replaced, this.#note] = [undefined, ""];
    super.set({ problem: this.#edits.get(example) ?? this.#original(example), ...changes });
    this.#saved?.write(example, this.#edits.get(example));
  }

  override settled() {
    this.#runDraft();
    return super.settled();
  }

  protected override reset() {
    this.#replace(this.#original(this.p.example), "The problem is as it came.");
    this.set({ stage: 1, log: false });
  }

  protected async compute({ src, problem }: P, watch: Watch): Promise<Outcome> {
    let source = problem;
    if (src && !this.#fetched.has(src)) {
      const fetched = (await fetchText(src, watch.signal)).replace(/\r\n?/g, "\n");
      this.#fetched.set(src, fetched);
      source ||= fetched;
      // The default text has changed.
      this.set({});
    }
    return runText(source, watch).catch((error: unknown) => {
      const path = error instanceof MdpError && source.length <= mostEditable ? error.path : undefined;
      this.#fault = { text: source, span: path ? locate(source, path) : undefined };
      throw error;
    });
  }

  protected override extraControls() {
    if (!this.offers("problem")) return nothing;
    const shown = this.#text;
    const fault = this.failure && this.#fault?.text === shown ? this.#fault.span : undefined;
    const replaced = this.#replaced;
    const replace = (pasted: string) => this.#adopt(pasted);
    return html`<div class="wide">
      ${editor({ text: shown, fault, edit: (typed) => this.#edit(typed), replace })}
      <div class="buttons">
        <button @click=${() => this.renderRoot.querySelector<HTMLElement>("[type=file]")?.click()}>Open a file…</button>
        <input type="file" hidden accept=".json,.csv,.tsv,.txt" @change=${this.#choose}>
        <button @click=${this.#download}>Save the problem</button>
        ${replaced === undefined ? nothing : html`<button @click=${() => this.#replace(replaced, "")}>Undo</button>`}
        ${fault ? html`<button class="primary" @click=${() => goTo(this.renderRoot, fault)}>Go to the error</button>` : nothing}
      </div>
      <p class="note" role="status">${this.#note || "Type, paste, or drop a JSON or CSV file."}</p>
    </div>`;
  }

  get #text() {
    return this.#draft?.text ?? this.p.problem;
  }

  /** The text before any edit. */
  #original(example: Starter) {
    const given = example === (this.getAttribute("example") ?? "wrong-model") ? this.getAttribute("problem") : null;
    return given ?? (this.p.src ? (this.#fetched.get(this.p.src) ?? "") : starters[example].text);
  }

  #edit(typed: string, note = "") {
    const { example } = this.p;
    clearTimeout(this.#draft?.timer);
    this.#draft = { text: typed, timer: window.setTimeout(() => this.#runDraft(), typingPause) };
    if (typed === this.#original(example)) this.#edits.delete(example);
    else this.#edits.set(example, typed);
    const kept = this.#saved?.write(example, this.#edits.get(example));
    this.#note = kept ? note : `${note} This browser cannot keep the text for next time, so save the problem.`;
    this.requestUpdate();
  }

  #runDraft() {
    const draft = this.#draft;
    if (!draft) return;
    clearTimeout(draft.timer);
    this.#draft = undefined;
    this.set({ problem: draft.text });
  }

  #replace(problem: string, note = "") {
    if (problem !== this.#text) this.#replaced = this.#text;
    this.#edit(problem, note);
    this.#runDraft();
  }

  #adopt(given: string) {
    const adopted = adopt(given);
    this.#replace(adopted.text, adopted.note);
  }

  async #open(file: File) {
    if (!this.offers("problem")) return;
    try {
      this.#adopt(await readFile(file.name, file));
    } catch (error) {
      this.#note = messageOf(error);
      this.requestUpdate();
    }
  }

  readonly #choose = ({ target }: Event) => {
    const input = target as HTMLInputElement;
    if (input.files?.[0]) void this.#open(input.files[0]);
    input.value = "";
  };

  readonly #download = async () =>
    (await import("../figure/files.js")).save("problem.json", "application/json", this.#text);
}
