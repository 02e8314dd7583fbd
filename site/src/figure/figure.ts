import { type CSSResultGroup, html, LitElement, nothing } from "lit";
import { chartStyles } from "../charts/styles.js";
import type { Parameters } from "../controls/parameter.js";
import { controlStyles } from "../controls/styles.js";
import { messageOf } from "../format.js";
import { styleMap } from "../style-map.js";
import { Latest, type Watch } from "./latest.js";
import type { Recipe } from "./links.js";
import { attributeOf, Settings } from "./settings.js";
import { shareView } from "./share.js";
import { figureStyles } from "./styles.js";
import { type DataTable, tableView } from "./table.js";
import { Theme } from "./theme.js";

/** The attributes that every figure takes, beside its parameters. */
const sharedAttributes = ["controls", "hide-answers", "hide-tools"];
const fileTypes = { svg: "image/svg+xml", csv: "text/csv", json: "application/json" };
export type FileKind = keyof typeof fileTypes;
const keptFromHost = ["keydown", "keyup", "keypress", "input"];

/** A live figure: parameters `P` go through `compute` to a result `R`, which is drawn, tabled and exported. */
export abstract class Figure<P, R> extends LitElement {
  static override styles: CSSResultGroup = [figureStyles, controlStyles, chartStyles];

  /** Its name, for screen readers and for the page that a link opens. */
  abstract readonly heading: string;
  protected abstract readonly parameters: Parameters<P>;
  /** Every number comes from here, and so from the package. Hand `watch` on to each call. */
  protected abstract compute(p: P, watch: Watch): Promise<R>;
  /** `p` is what `result` was computed from, with the latest view-only parameters. */
  protected abstract draw(result: R, p: P): unknown;
  protected abstract table(result: R, p: P): DataTable;

  readonly #theme = new Theme(this);
  readonly #latest = new Latest();
  readonly #attributeWatcher = new MutationObserver((records) => this.#readAttributes(records));
  readonly #viewWatcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
    { rootMargin: "200px" },
  );
  #lazySettings: Settings<P> | undefined;
  #started = false;
  /** What was last sent to `compute`. */
  #asked: P | undefined;
  #shown: { result: R; p: P } | undefined;
  #failure: unknown;
  #busy = false;

  #drawer: "table" | "share" | undefined;

  constructor() {
    super();
    this.#attributeWatcher.observe(this, { attributes: true });
  }

  /** The latest result. The element emits `input` when it changes. */
  get value(): unknown {
    return this.#failure || !this.#shown ? undefined : this.publish(this.#shown.result);
  }

  /** The parameters as they stand, which may be ahead of `value`. */
  get p(): P {
    return this.#settings.values;
  }

  /** The names of all the attributes that it reads. */
  get attributeNames(): string[] {
    return [...Object.keys(this.parameters).map(attributeOf), ...sharedAttributes];
  }

  /** Changes parameters as the reader would. */
  set(changes: Partial<P>): void {
    this.#readAttributes(this.#attributeWatcher.takeRecords());
    this.#settings.choose(changes);
    this.#refresh();
  }

  /** Computes now, even out of view, and resolves to `value` once that is drawn. */
  async settled(): Promise<unknown> {
    this.#readAttributes(this.#attributeWatcher.takeRecords());
    this.#start();
    do await this.#latest.idle;
    while (this.#busy);
    await this.updateComplete;
    return this.value;
  }

  protected get dark(): boolean {
    return this.#theme.dark;
  }

  /** False under `hide-answers`: leave out whatever a homework would ask for, in `draw` and in `table`. */
  protected get answers(): boolean {
    return !this.closest("[hide-answers]");
  }

  /** What `value` and the JSON file hold. */
  protected publish(result: R): unknown {
    return result;
  }

  /** What the last `compute` threw. */
  protected get failure(): unknown {
    return this.#failure;
  }

  /** More controls, after those of the parameters. They show even when there is no result. */
  protected extraControls(): unknown {
    return nothing;
  }

  /** Whether the `controls` attribute lets a parameter be changed. Ask before drawing a handle for it. */
  protected offers(key: keyof P & string): boolean {
    const named = this.getAttribute("controls")?.split(/[\s,]+/);
    return named ? named.includes(attributeOf(key)) || named.includes("all") : !this.parameters[key].optional;
  }

  protected reset(): void {
    this.#settings.forget();
    this.#refresh();
  }

  protected recipe(): Recipe {
    const shared = sharedAttributes.flatMap((name): [string, string][] => {
      const text = name === "hide-answers" && !this.answers ? "" : this.getAttribute(name);
      return text === null ? [] : [[name, text]];
    });
    return { tag: this.localName, attributes: [...this.#settings.attributes(), ...shared] };
  }

  protected async fileText(kind: FileKind, result: R, p: P): Promise<string> {
    const { toCSV, toJSON, toSVG } = await import("./files.js");
    if (kind === "csv") return toCSV(this.table(result, p));
    if (kind === "json") return toJSON(this.answers ? this.publish(result) : this.table(result, p));
    const paper = this.#theme.paper.replace("Canvas", this.dark ? "#121212" : "#fff");
    return toSVG(this.renderRoot.querySelector(".view") as HTMLElement, paper);
  }

  override connectedCallback() {
    super.connectedCallback();
    this.#viewWatcher.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.#viewWatcher.disconnect();
    if (!this.#busy) return;
    this.#latest.cancel();
    [this.#asked, this.#busy] = [undefined, false];
  }

  protected override createRenderRoot() {
    const root = super.createRenderRoot();
    // Typing must not turn a slide, and the only `input` that the host hears is the one for a new `value`.
    for (const type of keptFromHost) root.addEventListener(type, (event) => event.stopPropagation());
    return root;
  }

  // A subclass's `parameters` do not exist yet when this class is constructed.
  get #settings(): Settings<P> {
    this.#lazySettings ??= new Settings(this.parameters, this);
    return this.#lazySettings;
  }

  #readAttributes(records: MutationRecord[]) {
    if (records.length === 0) return;
    this.#settings.forget(records.map((record) => record.attributeName));
    this.#refresh();
  }

  #start() {
    this.#started = true;
    this.#theme.look();
    this.#refresh();
  }

  #refresh() {
    this.requestUpdate();
    const { values, fault } = this.#settings;
    if (!this.#started || (!fault && this.#asked && !this.#settings.differ(this.#asked, values))) return;
    this.#asked = fault ? undefined : values;
    this.#busy = true;
    const asked = this.#asked;
    this.#latest.run(async (signal) => {
      // Set by hand, since an update would draw the last result again for each step of the bar.
      const bar = () => this.renderRoot?.querySelector("progress");
      const onProgress = (done: number) => signal.aborted || bar()?.setAttribute("value", String(done));
      bar()?.removeAttribute("value");
      try {
        if (fault) throw new Error(fault);
        const result = await this.compute(values, { signal, onProgress });
        if (signal.aborted) return;
        [this.#shown, this.#failure] = [{ result, p: values }, undefined];
      } catch (error) {
        if (signal.aborted) return;
        this.#failure = error;
      }
      this.#busy = asked !== this.#asked;
      this.requestUpdate();
      this.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    });
  }

  protected override render() {
    const shown = this.#shown && { result: this.#shown.result, p: this.#settings.viewOf(this.#shown.p) };
    const theme = { colorScheme: this.dark ? "dark" : "light", "--paper": this.#theme.paper };
    const failed = this.#failure !== undefined;
    return html`<div class="figure" role="group" aria-label=${this.heading} style=${styleMap(theme)}>
      <div class="controls">${this.#controls()}${this.extraControls()}</div>
      <progress class=${this.#busy ? "busy" : ""} aria-label="Computing" ></progress>
      ${failed ? html`<p class="failure" role="alert">${messageOf(this.#failure)}</p>` : nothing}
      <div class="view" aria-busy=${this.#busy} ?hidden=${failed}>
        ${shown ? this.draw(shown.result, shown.p) : html`<p class="waiting">Loading the solver…</p>`}
      </div>
      ${this.hasAttribute("hide-tools") ? nothing : this.#tools(failed ? undefined : shown)}
      <div class="caption"><slot></slot></div>
    </div>`;
  }

  #controls() {
    const { entries, values } = this.#settings;
    return entries.map(([key, { control, when }]) => {
      if (!control || !this.offers(key) || when?.(values) === false) return nothing;
      const set = (value: unknown) => this.set({ [key]: value } as Partial<P>);
      return html`<div class="control" data-parameter=${attributeOf(key)}>${control(values[key], set, values)}</div>`;
    });
  }

  #tools(shown: { result: R; p: P } | undefined) {
    const opener = (drawer: "table" | "share", words: string) => {
      const flip = () => {
        this.#drawer = this.#drawer === drawer ? undefined : drawer;
        this.requestUpdate();
      };
      return html`<button aria-expanded=${this.#drawer === drawer} @click=${flip}>${words}</button>`;
    };
    const saver = (kind: FileKind) => {
      const download = async () => {
        if (!shown) return;
        const { save } = await import("./files.js");
        save(`${this.localName}.${kind}`, fileTypes[kind], await this.fileText(kind, shown.result, shown.p));
      };
      const words = kind.toUpperCase();
      return html`<button aria-label="Download ${words}" ?disabled=${!shown} @click=${download}>↓ ${words}</button>`;
    };
    const height = () => (this.renderRoot.querySelector<HTMLElement>(".tools")?.offsetTop ?? 600) + 100;
    return html`<div class="tools">
        ${opener("table", "Data")} ${opener("share", "Share")}
        <button aria-disabled=${!this.#settings.changed} @click=${() => this.reset()}>Reset</button>
        <span>${saver("svg")} ${saver("csv")} ${saver("json")}</span>
      </div>
      ${this.#drawer === "table" && shown ? tableView(this.table(shown.result, shown.p)) : nothing}
      ${this.#drawer === "share" ? shareView(this.recipe(), this.heading, height()) : nothing}`;
  }
}
