// Splits the rule language into coloured pieces. Only the library decides what is valid.

export const KEYWORDS = [
  ...["game", "misere", "where", "move", "law", "def", "for", "in", "if", "then", "else", "let"],
  ...["and", "or", "not", "xor", "end", "true", "false"],
];

/** These are special only at the start of a line of a problem. */
export const STATEMENTS = ["problem", "limits", "cases", "read", "stop", "require", "play", "print"];

export type Kind = "comment" | "string" | "number" | "keyword" | "call" | "plain";

const NAME = /^[\p{L}_][\p{L}\p{N}_]*/u;
/** These words are special only where a name could not stand. */
const JOINER = /^(?:of\s+(?!(?:in|for|if|then|else|and|or|xor|let|move)\b)[\p{L}(]|until\s+end\b)/u;
/** A bound on a sum over all cases, as in `total(n) <= 2e5`. */
const TOTAL = /^total\((?:[^()]|\([^()]*\))*\)\s*<(?!<)/;
const FORMS: [Kind, RegExp][] = [
  ["comment", /^#.*/],
  ["string", /^(?:"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)/],
  ["number", /^\d\w*(?:\.\d\w*)?/],
];

/** The first token of `rest`, which is not empty. `startsLine` says that only spaces come before it. */
export function token(rest: string, startsLine: boolean): { kind: Kind; length: number } {
  for (const [kind, form] of FORMS) {
    const match = form.exec(rest);
    if (match) return { kind, length: match[0].length };
  }
  const name = NAME.exec(rest)?.[0];
  if (name === undefined) return { kind: "plain", length: /^[^\p{L}\p{N}_#"']+/u.exec(rest)?.[0].length ?? 1 };
  const isInItsPlace = (startsLine && STATEMENTS.includes(name)) || JOINER.test(rest) || TOTAL.test(rest);
  const isKeyword = KEYWORDS.includes(name) || isInItsPlace;
  return { kind: isKeyword ? "keyword" : rest[name.length] === "(" ? "call" : "plain", length: name.length };
}
