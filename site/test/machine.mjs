/** The machine of chapters 2 and 4, as their text states it. */
export function machine(wear, price, horizon = 5) {
  return {
    horizon,
    cost: [0, 1, 3, 6, 12].map((cost) => [cost, price]),
    transitions: (s, a) =>
      a === 1
        ? [[0, 1]]
        : [
            [s, 1 - wear],
            [Math.min(4, s + 1), wear],
          ],
  };
}
