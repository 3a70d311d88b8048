import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWords } from "../text/words";

/** A position's options. Two lines of them are shown, and a button offers any others. */
export function OptionList({ children }: { children: ComponentChildren }) {
  const words = useWords();
  const list = useRef<HTMLUListElement>(null);
  const [isWhole, setWhole] = useState(false);
  const [isClipped, setClipped] = useState(false);
  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setClipped(element.scrollHeight > element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [children]);
  return (
    <div>
      <ul class={isWhole ? "options whole" : "options"} aria-label={words.options} tabIndex={0} ref={list}>
        {children}
      </ul>
      {(isClipped || isWhole) && (
        <button class="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? words.fewerOptions : words.moreOptions}
        </button>
      )}
    </div>
  );
}
