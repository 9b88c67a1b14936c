/**
 * Numbers that stand in for words. The headers of one chip vendor define a million names, of which a check asks for a
 * few hundred, and a string for each would cost more than all else. Different words may share a key.
 */

/** V8 stores so many bits without a box. */
const KEY_MASK = 2 ** 30 - 1;

/** The key of a word, or of the one that is a part of a text. */
export function keyOf(text: string, start = 0, end = text.length): number {
  let key = 0;
  for (let at = start; at < end; at += 1) key = (Math.imul(key, 131) + text.charCodeAt(at)) & KEY_MASK;
  return key;
}

/** Where each key stands in a list of keys. */
export class KeyPositions {
  /** For each slot, its first position plus one, and for each position, the slot's next plus one. */
  private readonly firsts: Int32Array;
  private readonly nexts: Int32Array;

  constructor(private readonly keys: readonly number[]) {
    this.firsts = new Int32Array(2 * keys.length + 1);
    this.nexts = new Int32Array(keys.length);
    for (let position = keys.length - 1; position >= 0; position -= 1) {
      const slot = (keys[position] as number) % this.firsts.length;
      this.nexts[position] = this.firsts[slot] as number;
      this.firsts[slot] = position + 1;
    }
  }

  of(key: number): number[] {
    const positions: number[] = [];
    for (let next = this.firsts[key % this.firsts.length]; next; next = this.nexts[next - 1])
      if (this.keys[next - 1] === key) positions.push(next - 1);
    return positions;
  }
}
