import { Fragment } from "preact";
import type { Heap } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { moveFocus, place } from "../../ui/arrows";
import { Rules } from "../../ui/Code";
import { classes, usePicks, type Handling } from "./handling";
import { cutMove, heapChange, heapMove, toggled } from "./moves";

/** What a click on a token does: it takes that and all after it, or picks it, since a move may split the heap. */
export function tokenUse({ takes, splits }: Heap): "heap" | "row" | null {
  if (splits) return "row";
  return takes ? "heap" : null;
}

/** A row of tokens. Where a move may cut it in two, the gaps are buttons too. */
export function HeapFigure({ heap, position, hint, onMove }: Handling & { heap: Heap }) {
  const words = useWords();
  const [picks, setPicks] = usePicks<number>(position);
  const tokens = Array.from({ length: heap.size }, (_, token) => token);
  const { kept, count } = heapChange(heap, hint) ?? { kept: -1, count: 0 };
  const use = tokenUse(heap);
  const last = heap.size - 1;

  const gap = (size: number) => (
    <button
      class={classes({ gap: true, hinted: size === kept && count === 0 })}
      aria-label={words.cutInto(size, heap.size - size)}
      {...place(0, 2 * size - 1, use === null && size === last)}
      onClick={() => onMove(cutMove(heap, size))}
    />
  );
  const token = (index: number) => {
    if (use === null) return <span class="token" />;
    return (
      <button
        class={classes({ token: true, hinted: index >= kept && index < kept + count })}
        aria-label={use === "row" ? words.token(index + 1) : words.takeTokens(heap.size - index)}
        aria-pressed={use === "row" ? picks.includes(index) : undefined}
        {...place(0, 2 * index, index === last)}
        onClick={() => {
          if (use === "row") setPicks(toggled(picks, index));
          else onMove(heapMove(heap, tokens.slice(index)));
        }}
      />
    );
  };

  return (
    <div class="figure heap" role="group" aria-label={heap.name}>
      <Rules text={heap.name} />
      <div class={classes({ tokens: true, "from-end": use === "heap", gapped: heap.cuts })} onKeyDown={moveFocus}>
        {tokens.map((index) => (
          <Fragment key={index}>
            {heap.cuts && index > 0 && gap(index)}
            {token(index)}
          </Fragment>
        ))}
      </div>
      {use === "row" && (
        <button
          class="primary"
          aria-disabled={picks.length === 0}
          onClick={() => picks.length && onMove(heapMove(heap, picks))}
        >
          {words.take}
        </button>
      )}
    </div>
  );
}
