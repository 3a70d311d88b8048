import { closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, Transaction, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fault } from "../engine/protocol";

interface Props {
  label: string;
  text: string;
  onEdit: (text: string) => void;
  /** It is marked in place if it is about this very text. */
  fault?: Fault;
  /** It is read once. */
  extension?: Extension;
}

/** A text of any length. Tab leaves it, so that it traps no keyboard. */
export function Editor({ label, text, onEdit, fault, extension }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const live = useRef({ text, onEdit });
  live.current.onEdit = onEdit;
  const [naming] = useState(() => new Compartment());
  const [view] = useState(() => {
    const listener = EditorView.updateListener.of((update) => {
      if (!update.docChanged || update.transactions.some((each) => each.annotation(Transaction.remote))) return;
      live.current.text = update.state.doc.toString();
      live.current.onEdit(live.current.text);
    });
    const keys = keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]);
    const extensions = [lineNumbers(), history(), keys, naming.of([]), listener, extension ?? []];
    return new EditorView({ state: EditorState.create({ doc: text, extensions }) });
  });

  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    view.dispatch({
      effects: naming.reconfigure(EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" })),
    });
  }, [view, naming, label]);

  useLayoutEffect(() => {
    if (text === live.current.text) return;
    live.current.text = text;
    const changes = { from: 0, to: view.state.doc.length, insert: text };
    view.dispatch({
      changes,
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }, [view, text]);

  useLayoutEffect(() => {
    const place = fault?.place?.text === text ? fault.place : undefined;
    // The editor counts any line end as one character.
    const offset = (end: number) => text.slice(0, end).replaceAll("\r\n", "\n").length;
    const message = fault ? [fault.message, ...fault.remarks].join("\n") : "";
    const marks = place
      ? [{ from: offset(place.from), to: offset(place.to), message, severity: "error" as const }]
      : [];
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, text, fault]);

  return <div class="editor" ref={parent} />;
}
