// A move may remove the button that made it, and the keyboard must not lose its place.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Spot {
  figure: number;
  row: number;
  column: number;
}

const placeOf = (button: HTMLElement) => (button.dataset.place ?? "0,0").split(",").map(Number);

/** The button nearest to the spot: in the same figure, or else in the last one before it that has any. */
function nearest(stage: HTMLElement, { figure, row, column }: Spot): HTMLElement | undefined {
  const buttons = Array.from(stage.querySelectorAll(".figure"), (each) =>
    Array.from(each.querySelectorAll<HTMLElement>("[data-place]")),
  );
  const group = buttons.findLast((own, index) => index <= figure && own.length > 0) ?? buttons.flat();
  const distance = (button: HTMLElement) => {
    const [itsRow = 0, itsColumn = 0] = placeOf(button);
    return Math.abs(itsRow - row) + Math.abs(itsColumn - column);
  };
  return group.toSorted((one, other) => distance(one) - distance(other))[0];
}

/** Gives a function to call at each move. Whenever the stage is drawn without the focused button, a near one takes over. */
export function useKeptFocus(stage: RefObject<HTMLElement>): () => void {
  const spot = useRef<Spot | null>(null);
  useLayoutEffect(() => {
    const element = stage.current;
    if (!element || !spot.current || document.activeElement !== document.body) return;
    (nearest(element, spot.current) ?? element).focus({ preventScroll: true });
  });
  return () => {
    const focused = document.activeElement;
    if (!(focused instanceof HTMLElement)) return;
    const figures = Array.from(stage.current?.querySelectorAll(".figure") ?? []);
    const [row = 0, column = 0] = placeOf(focused);
    spot.current = { figure: figures.findIndex((figure) => figure.contains(focused)), row, column };
  };
}
