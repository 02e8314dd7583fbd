/** Idling is a candidate between two errors, and transmitting outside two others. */
export interface Edges {
  idleFrom: number;
  idleTo: number;
  transmitBelow: number;
  transmitAbove: number;
}

export const [idle, transmit] = [0, 1];
export const actionNames = ["idle", "transmit"];

/** `side` is the way in which a set ends at that edge. */
export const edges = {
  idleFrom: { label: "Lowest error that may idle", action: idle, side: -1, min: -15, max: 0, value: -13 },
  idleTo: { label: "Highest error that may idle", action: idle, side: 1, min: 0, max: 15, value: 13 },
  transmitBelow: { label: "May transmit at or below", action: transmit, side: 1, min: -15, max: -1, value: -2 },
  transmitAbove: { label: "May transmit at or above", action: transmit, side: -1, min: 1, max: 15, value: 2 },
};

export const edgeKeys = Object.keys(edges) as (keyof Edges)[];

export function candidatesAt(error: number, p: Edges): number[] {
  return [
    ...(p.idleFrom <= error && error <= p.idleTo ? [idle] : []),
    ...(error <= p.transmitBelow || p.transmitAbove <= error ? [transmit] : []),
  ];
}
