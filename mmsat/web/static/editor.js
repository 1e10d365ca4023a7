// A text editor whose lines can be marked and gone to.
import {
  Decoration, EditorView, GutterMarker, RangeSet, StateEffect, StateField, Transaction,
  defaultKeymap, gutterLineClass, history, historyKeymap, isolateHistory, keymap, lineNumbers, undo,
} from "./codemirror.js";

const inText = Decoration.line({ class: "marked" });
const inGutter = new (class extends GutterMarker { elementClass = "marked"; })();

// Where the marked lines start. An edit clears them, as they were about the text before it.
const setMarks = StateEffect.define();
const marks = StateField.define({
  create: () => [],
  update: (starts, change) =>
    change.effects.find((effect) => effect.is(setMarks))?.value ?? (change.docChanged ? [] : starts),
  provide: (field) => [[EditorView.decorations, inText], [gutterLineClass, inGutter]].map(
    ([facet, mark]) => facet.from(field, (starts) => RangeSet.of(starts.map((at) => mark.range(at)), true)),
  ),
});

export class Editor {
  // `onEdit` hears of the user's own changes, and is told whether one was a paste.
  constructor(parent, label, onEdit) {
    this.view = new EditorView({
      parent,
      extensions: [
        marks, history(), lineNumbers(), keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.cspNonce.of(document.querySelector("script[nonce]").nonce),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions }) => {
          const is = (kind) => transactions.some((each) => each.isUserEvent(kind));
          if (docChanged && !is("load")) onEdit(is("input.paste") || is("input.drop"));
        }),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  // As one step, which can be undone unless there was no text before.
  set text(insert) {
    if (insert === this.text) return;
    const to = this.view.state.doc.length;
    const annotations = [isolateHistory.of("full"), Transaction.addToHistory.of(to > 0)];
    this.view.dispatch({ changes: { from: 0, to, insert }, annotations, userEvent: "load", selection: { anchor: 0 }, scrollIntoView: true });
  }

  undo() {
    undo(this.view);
  }

  mark(numbers) {
    this.view.dispatch({ effects: setMarks.of(numbers.map((number) => this.#line(number).from)) });
  }

  // Scrolls the editor alone, and leaves the page and the caret where they are.
  reveal(number) {
    const { top, height } = this.view.lineBlockAt(this.#line(number).from);
    const scroller = this.view.scrollDOM;
    const isInView = top >= scroller.scrollTop && top + height <= scroller.scrollTop + scroller.clientHeight;
    if (!isInView) scroller.scrollTop = top - scroller.clientHeight / 3;
  }

  select(number) {
    const { from, to } = this.#line(number);
    this.view.dom.scrollIntoView({ block: "nearest" });
    this.view.dispatch({ selection: { anchor: to, head: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }

  #line(number) {
    return this.view.state.doc.line(Math.min(number, this.view.state.doc.lines));
  }
}
