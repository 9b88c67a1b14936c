/**
 * Numbers that stand in for words. The headers of one chip vendor define a million names, of which a check asks for a
 * few hundred, and a string for each would cost more than all else. Different words may share a key.
 */

/** V8 stores so many bits without a box. */
const KEY_MASK = 2 ** 30 - 1;
const IS_NAME_PART = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));

/** The key of the word at an offset. Only its leading ASCII characters count. */
export function keyOf(text: string, start = 0): number {
  let key = 0;
  for (let at = start; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code >= IS_NAME_PART.length || IS_NAME_PART[code] === 0) break;
    key = (Math.imul(key, 131) + code) & KEY_MASK;
  }
  return key;
}

/** Where each key stands in a growing list of keys. */
export class KeyPositions {
  length = 0;
  private keys = new Int32Array(0);
  /** For each slot, its last position plus one, and for each position, the slot's previous plus one. */
  private lasts = new Int32Array(1);
  private previous = new Int32Array(0);

  add(keys: readonly number[]): this {
    const [first, end] = [this.length, this.length + keys.length];
    const isFull = end > this.keys.length;
    if (isFull) this.grow(Math.max(end, 4 * first));
    this.keys.set(keys, first);
    for (let position = isFull ? 0 : first; position < end; position += 1) {
      const slot = (this.keys[position] as number) % this.lasts.length;
      this.previous[position] = this.lasts[slot] as number;
      this.lasts[slot] = position + 1;
    }
    this.length = end;
    return this;
  }

  /** In ascending order. */
  of(key: number): number[] {
    const positions: number[] = [];
    for (let next = this.lasts[key % this.lasts.length]; next; next = this.previous[next - 1])
      if (this.keys[next - 1] === key) positions.push(next - 1);
    return positions.reverse();
  }

  private grow(capacity: number): void {
    const keys = new Int32Array(capacity);
    keys.set(this.keys);
    [this.keys, this.lasts, this.previous] = [keys, new Int32Array(capacity | 1), new Int32Array(capacity)];
  }
}
