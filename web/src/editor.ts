/** A small Python editor. Its colours are in exercises.css. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: Element, label: string, on: { edit(): void; submit(): void }) {
    const submit = () => {
      on.submit();
      return true;
    };
    this.extensions = [
      keymap.of([
        { key: "Shift-Enter", run: submit },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      history(),
      lineNumbers(),
      python(),
      indentUnit.of("    "),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && on.edit()),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get code(): string {
    return this.view.state.doc.toString();
  }

  /** Show code that comes from elsewhere. That is no edit, and Undo does not reach behind it. */
  load(code: string): void {
    if (code === this.code) return;
    this.view.setState(EditorState.create({ doc: code, extensions: this.extensions }));
  }

  /** Replace the code as the learner's own edit, which Undo takes back. */
  replace(code: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: code } });
    this.view.focus();
  }
}
