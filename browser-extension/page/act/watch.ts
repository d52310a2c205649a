import { Changes } from "../../../src/protocol/timing";
import { clip, quote } from "../../../src/protocol/wording";
import { PROGRESS } from "../../shared/main-world";
import { ask, refreshListeners } from "../bridge";
import { focusedElement, isElement, lineage, pageRoot } from "../dom";
import { type Item, type Line, tidy, unfolded } from "../read/lines";
import { openModal } from "../read/modal";
import { deferFar } from "../read/page";
import { snapshotNotation } from "../read/snapshot-notation";
import { isSeen } from "../read/visibility";
import { Walker, type WalkOptions } from "../read/walker";
import { announceClose, skipAnimations } from "./animations";
import { hearCopies } from "./clipboard";
import { isCursor } from "./cursor";
import { Glide } from "./glide";
import { Looks } from "./looks";

const MOST_GLIMPSES = 12;
const GLIMPSE_SIZE = 20;
const BROWSERS_OWN = /^(?:https?|about|blob|data|file|javascript):/;

function linkOf(event: Event): HTMLAnchorElement | undefined {
  return event.composedPath().find((node) => node instanceof HTMLAnchorElement);
}

function linesOf(items: Item[]): Line[] {
  return items.filter((item) => item.kind !== "fold");
}

/** What a frame looked like when an action began, and what has happened in it since. */
export class Watch {
  readonly changes = new Changes();
  readonly roots = new Set<ShadowRoot>();
  readonly before: Line[];
  readonly focusedBefore = focusedElement();
  readonly hadModal = openModal() !== undefined;
  private readonly oldAnimations: Set<Animation>;
  /** Short messages as they appeared, in case they are gone by the end. */
  readonly glimpses = new Set<string>();
  readonly removedFarAway: string[] = [];
  readonly glide: Glide;
  readonly looks: Looks;
  /** What the action asked for and did not get, each with the way to get it. */
  readonly limits = new Set<string>();
  readonly downloads: string[] = [];
  readonly invalidFields = new Set<Element>();
  copied: string | undefined;
  leavingFor: string | undefined;
  mutations = 0;
  mutatedAt = 0;
  isRestructured = false;
  isEdited = false;
  /** A move within the document is under way, whose `hashchange` or `popstate` comes in a later task. */
  isShifting = false;
  /** Unless it is cancelled, the form starts its navigation in a later task. */
  submission: Event | undefined;

  /** Blocks that were too far away to be read. */
  private readonly unread = new Set<Element>();
  /** Changed elements with their ancestors, and the subtrees that are wholly new. */
  private readonly touched = new Set<Element>();
  private readonly added = new Set<Node>();
  private glances = 0;
  private frameCount = window.length;
  private readonly stopping = new AbortController();
  private readonly observer = new MutationObserver((records) => this.note(records));

  /** A page that is loading has no earlier state to compare with. */
  constructor(readonly isLoad: boolean) {
    const items = isLoad ? [] : this.read(deferFar());
    this.before = linesOf(items);
    for (const item of items) if (item.kind === "fold") item.elements.forEach((element) => this.unread.add(element));
    this.oldAnimations = new Set(this.animations());
    for (const root of [document, ...this.roots]) {
      this.observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
    }
    const { signal } = this.stopping;
    this.glide = new Glide(signal);
    this.looks = new Looks(this.glide, signal);
    hearCopies((text) => (this.copied = text), signal);
    addEventListener(PROGRESS, () => this.changes.notify(), { signal, capture: true });
    addEventListener("input", () => (this.isEdited = true), { signal, capture: true });
    const noteInvalid = ({ target }: Event): unknown => target instanceof Element && this.invalidFields.add(target);
    for (const root of [window, ...this.roots]) {
      root.addEventListener("submit", (event) => (this.submission = event), { signal, capture: true });
      root.addEventListener("invalid", noteInvalid, { signal, capture: true });
    }
    addEventListener("click", (event) => this.keepInBrowser(event, linkOf(event)?.href), { signal });
    window.navigation?.addEventListener("navigate", (event) => this.noteNavigation(event), { signal });
  }

  private animations(): Animation[] {
    return [document, ...this.roots].flatMap((root) => root.getAnimations());
  }

  newAnimations(): Animation[] {
    return this.animations().filter((each) => !this.oldAnimations.has(each));
  }

  /** The same parts of the page as before, and whatever has changed in the rest. */
  after(): Line[] {
    this.note(this.observer.takeRecords());
    const isFar = (element: Element): boolean => {
      for (const node of lineage(element)) {
        if (this.added.has(node)) return false;
        if (this.unread.has(node)) return true;
      }
      return false;
    };
    const far = deferFar();
    const options: Partial<WalkOptions> = {
      deferred: (element) => this.unread.has(element) && !this.touched.has(element),
      defer: (element, box) => !this.touched.has(element) && isFar(element) && (far.defer?.(element, box) ?? false),
    };
    // A huge new subtree is read near the viewport only, as any large page is.
    const isFlooded =
      far.defer && [...this.added].some((node) => isElement(node) && node.getElementsByTagName("*").length > 3000);
    return linesOf(this.read(isFlooded || this.added.size > 3000 ? far : this.unread.size > 0 ? options : {}));
  }

  stop(): void {
    this.observer.disconnect();
    this.stopping.abort();
    this.changes.notify();
  }

  get isStopped(): boolean {
    return this.stopping.signal.aborted;
  }

  private read(options: Partial<WalkOptions>): Item[] {
    refreshListeners();
    // A modal makes the page inert, which would otherwise read as the whole page changing.
    return Walker.read([pageRoot()], { notation: snapshotNotation, ignoreInert: true, roots: this.roots, ...options });
  }

  /** A mail or phone link would start a program on the user's screen, and end the debugger. */
  private keepInBrowser(event: Event, url = ""): void {
    if (this.isLoad || event.defaultPrevented || !URL.canParse(url) || BROWSERS_OWN.test(url)) return;
    event.preventDefault();
    this.limits.add(`${quote(url, 300)} is for another program, and was not opened; only the user can do that`);
  }

  private noteNavigation(event: NavigateEvent): void {
    const { url, sameDocument } = event.destination;
    this.keepInBrowser(event, url);
    this.isShifting ||= event.hashChange || event.navigationType === "traverse";
    if (event.downloadRequest !== null) this.downloads.push(url);
    else if (!sameDocument && /^https?:/.test(url)) {
      this.leavingFor = url;
      // A router that takes the navigation over, or cancels it, does so in a listener that comes after this one.
      const stay = (): void => void (this.leavingFor = undefined);
      for (const type of ["navigateerror", "currententrychange"])
        navigation.addEventListener(type, stay, { once: true, signal: this.stopping.signal });
    }
    this.changes.notify();
  }

  private note(records: MutationRecord[]): void {
    const fresh = new Set<Element>();
    if (this.frameCount !== (this.frameCount = window.length)) ask("catchDialogsOfFrames");
    for (const { type, target, addedNodes, removedNodes, attributeName, oldValue } of records) {
      const element = isElement(target) ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
      if (!element || isCursor(addedNodes[0] ?? removedNodes[0])) continue;
      this.mutations++;
      this.mutatedAt = performance.now();
      if (this.isLoad) continue;
      if (attributeName === "open" && oldValue !== null) announceClose(element);
      this.looks.note(element, attributeName, oldValue);
      if (type === "childList") this.looks.noteChildren(element, addedNodes, removedNodes);
      this.isRestructured ||= type === "childList";
      let isFar = false;
      for (const node of lineage(element)) {
        isFar ||= this.unread.has(node);
        this.touched.add(node);
      }
      for (const node of addedNodes) {
        this.added.add(node);
        fresh.add(isElement(node) ? node : element);
      }
      if (type !== "childList" && (type === "characterData" || !this.wasShown(element))) fresh.add(element);
      for (const node of isFar && addedNodes.length === 0 && this.removedFarAway.length < 5 ? removedNodes : []) {
        if (!(isElement(node) && node.matches("script,style")))
          this.removedFarAway.push(clip(tidy(node.textContent), 60));
      }
    }
    // In a hidden tab a transition can be over, with no event, before the next task.
    if (document.hidden && !this.isLoad) skipAnimations(this.newAnimations());
    for (const element of fresh) this.glimpse(element);
    this.changes.notify();
  }

  private wasShown(element: Element): boolean {
    return this.glances > 4 * MOST_GLIMPSES || this.before.some(({ anchor }) => anchor === element);
  }

  private glimpse(element: Element): void {
    const isMessage = element.closest("[role=alert],[role=status],[aria-live]") !== null;
    if (this.glimpses.size >= MOST_GLIMPSES || (++this.glances > 4 * MOST_GLIMPSES && !isMessage)) return;
    if (
      !element.isConnected ||
      element.getElementsByTagName("*").length > GLIMPSE_SIZE ||
      !element.textContent.trim() ||
      !isSeen(element)
    )
      return;
    for (const line of unfolded(Walker.read([element], { notation: snapshotNotation }))) {
      if (line.kind === "text" && line.mentions.length === 0) this.glimpses.add(line.text);
    }
  }
}

export const watched: { current: Watch | undefined } = { current: undefined };

export function noteLimit(limit: string): void {
  watched.current?.limits.add(limit);
}
