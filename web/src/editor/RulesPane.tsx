import { EditorView, placeholder } from "@codemirror/view";
import { useRef, useState } from "preact/hooks";
import type { Fault, Library } from "../engine/protocol";
import { FOUNDING } from "../gallery/entries";
import { useWords } from "../text/words";
import { FaultNote } from "../ui/FaultNote";
import type { Workspace } from "../work/workspace";
import { Editor } from "./Editor";
import { ruleLanguage } from "./language";
import { Reference } from "./Reference";

const SKELETON = "game g(n): move g(n - k) for k in 1..=3";

interface Props {
  workspace: Workspace;
  library: Library | undefined;
  fault: Fault | undefined;
  onBrowse: () => void;
}

export function RulesPane({ workspace, library, fault, onBrowse }: Props) {
  const words = useWords();
  const [showsReference, setShowsReference] = useState(false);
  const known = useRef(library);
  known.current = library;
  const [extension] = useState(() => [
    ruleLanguage(() => known.current),
    EditorView.lineWrapping,
    placeholder(SKELETON),
  ]);
  return (
    <section class="rules" aria-labelledby="rules-heading">
      <div class="bar">
        <h2 id="rules-heading">{words.rules}</h2>
        <button class="quiet" aria-expanded={showsReference} onClick={() => setShowsReference(!showsReference)}>
          {words.reference}
        </button>
      </div>
      <Editor
        label={words.rules}
        text={workspace.work.rules}
        onEdit={(rules) => workspace.edit({ rules })}
        fault={fault}
        extension={extension}
      />
      {fault && <FaultNote fault={fault} />}
      {showsReference && <Reference library={library} />}
      <div class="suggestions">
        <span>{words.tryOne}</span>
        {FOUNDING.map((entry) => (
          <button key={entry.name} class="chip" onClick={() => workspace.open(entry.work)}>
            {words.founding[entry.name].title}
          </button>
        ))}
        <button class="chip" onClick={onBrowse}>
          {words.moreGames}
        </button>
      </div>
    </section>
  );
}
