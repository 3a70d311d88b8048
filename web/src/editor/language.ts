// The rule language for CodeMirror: colours, indentation and completion.

import { autocompletion, closeBrackets, type Completion, type CompletionSource } from "@codemirror/autocomplete";
import { bracketMatching, indentUnit, StreamLanguage, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Library } from "../engine/protocol";
import { KEYWORDS, STATEMENTS, token } from "./tokens";

const INDENT = "    ";
const TAGS = {
  comment: tags.comment,
  string: tags.string,
  number: tags.number,
  keyword: tags.keyword,
  call: tags.function(tags.variableName),
};

const syntax = StreamLanguage.define({
  startState: () => ({ opensBlock: false }),
  token(stream, state) {
    const startsLine = stream.pos <= stream.indentation();
    const { kind, length } = token(stream.string.slice(stream.pos), startsLine);
    stream.pos += length;
    if (kind !== "comment") state.opensBlock = stream.current().trimEnd().endsWith(":");
    return kind === "plain" ? null : kind;
  },
  indent: (state) => (state.opensBlock ? INDENT.length : null),
  tokenTable: TAGS,
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", '"', "'"] } },
});

/** The user's own games and definitions, and then every other word. They are read from text that may not parse. */
function namesInText(text: string, typed: string): Completion[] {
  const code = text.replace(/#.*|"(?:[^"\\\n]|\\.)*"/g, "");
  const defined = Array.from(code.matchAll(/\b(?:game|def)\s+([\p{L}\p{N}_]+)(\([^)]*\))?/gu), ([, label, detail]) => ({
    label: label ?? "",
    detail,
    boost: 2,
  }));
  const words = new Set(code.match(/(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]+/gu));
  return [...defined, ...Array.from(words, (label) => ({ label })).filter(({ label }) => label !== typed)];
}

function completions(library: () => Library | undefined): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[A-Za-z_]\w*/);
    const inProse = ["comment", "string", "number"].includes(syntaxTree(context.state).resolve(context.pos, -1).name);
    // Most variables are one letter, and a menu over each would be in the way.
    if (inProse || (!context.explicit && (word?.text.length ?? 0) < 2)) return null;
    const known = library();
    const given = [...(known?.functions ?? []), ...(known?.games ?? [])];
    const defined = namesInText(context.state.doc.toString(), word?.text ?? "");
    const all: Completion[] = [
      ...defined.filter(({ boost }) => boost),
      ...given.map(({ name, params }) => ({ label: name, detail: `(${params})` })),
      ...[...KEYWORDS, ...STATEMENTS].map((label) => ({ label })),
      ...defined,
    ];
    const firstOfEach = new Map(all.toReversed().map((option) => [option.label, option]));
    // With the whole name typed, Enter should start a line.
    if (!context.explicit && firstOfEach.has(word?.text ?? "")) return null;
    return { from: word?.from ?? context.pos, options: [...firstOfEach.values()] };
  };
}

export function ruleLanguage(library: () => Library | undefined): Extension {
  return [
    syntax,
    indentUnit.of(INDENT),
    syntaxHighlighting(tagHighlighter(Object.entries(TAGS).map(([kind, tag]) => ({ tag, class: `token-${kind}` })))),
    bracketMatching(),
    closeBrackets(),
    // Enter takes a name only once the arrows have picked it, so that it never replaces what was typed.
    autocompletion({ override: [completions(library)], icons: false, selectOnOpen: false }),
  ];
}
