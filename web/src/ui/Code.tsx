import { useState } from "preact/hooks";
import { token } from "../editor/tokens";
import { useWords } from "../text/words";
import { download } from "./download";

/** More would slow the page. Copying and saving take the whole. */
const MOST_SHOWN = 20_000;
const COPIED_MS = 1500;

/** Text in the rule language, coloured. */
export function Rules({ text }: { text: string }) {
  const shown = text.slice(0, MOST_SHOWN);
  const pieces = [];
  for (let at = 0; at < shown.length;) {
    const { kind, length } = token(shown.slice(at), at === 0);
    const piece = shown.slice(at, at + length);
    pieces.push(kind === "plain" ? piece : <span class={`token-${kind}`}>{piece}</span>);
    at += length;
  }
  return (
    <code>
      {pieces}
      {shown.length < text.length && " …"}
    </code>
  );
}

/** One of the library's sentences, with code between backticks. */
export function Prose({ text }: { text: string }) {
  const parts = text.slice(0, MOST_SHOWN).split(/`([^`]+)`/);
  return <span>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>;
}

/** One of the library's messages, which start in lower case, as a paragraph. */
export function Sentence({ text }: { text: string }) {
  return (
    <p>
      <Prose text={text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1))} />
    </p>
  );
}

/** The library's paragraphs. Runs of indented lines are its tables. */
export function Paragraphs({ text }: { text: string }) {
  const blocks = text.slice(0, MOST_SHOWN).match(/(?:^ .*\n?)+|(?:^\S.*\n?)+/gm) ?? [];
  return (
    <div class="paragraphs">
      {blocks.map((block, index) =>
        block.startsWith(" ") ? (
          <pre key={index} tabIndex={0}>
            {block.replace(/^ {2}/gm, "").trimEnd()}
          </pre>
        ) : (
          <p key={index}>
            <Prose text={block} />
          </p>
        ),
      )}
    </div>
  );
}

interface CopyProps {
  label: string;
  /** Gives `null` if there turns out to be nothing to copy. */
  text: () => string | Promise<string | null>;
  look?: string;
}

export function CopyButton({ label, text, look = "quiet" }: CopyProps) {
  const words = useWords();
  const [isCopied, setCopied] = useState(false);
  const copy = async () => {
    const pending = Promise.resolve(text());
    const blob = pending.then((copied) =>
      copied === null ? Promise.reject(new Error("nothing to copy")) : new Blob([copied], { type: "text/plain" }),
    );
    try {
      // WebKit allows the clipboard only while the click is being handled, so it gets a promise of the text.
      await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
      setCopied(true);
      setTimeout(() => setCopied(false), COPIED_MS);
    } catch {
      // There is no clipboard on a host without HTTPS, and the user may refuse it.
      const copied = await blob.then(
        () => pending,
        () => null,
      );
      if (copied !== null) prompt(words.copyByHand, copied);
    }
  };
  return (
    <button class={look} aria-live="polite" onClick={() => void copy()}>
      {isCopied ? words.copied : label}
    </button>
  );
}

/** A text to copy, or to save as `file`. */
export function Listing({ label, text, file }: { label: string; text: string; file: string }) {
  const words = useWords();
  return (
    <div class="listing" role="group" aria-label={label}>
      <div class="tools">
        <CopyButton label={words.copy} text={() => text} />
        <button class="quiet" onClick={() => download(new Blob([text]), file)}>
          {words.save}
        </button>
      </div>
      <pre tabIndex={0}>{text.slice(0, MOST_SHOWN)}</pre>
      {text.length > MOST_SHOWN && <p class="aside">{words.shownInPart(text.length)}</p>}
    </div>
  );
}
