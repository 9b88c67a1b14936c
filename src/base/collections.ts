/** The value stored under `key`, made and stored first if there is none. */
export function remember<K, V>(
  store: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as V;
  const made = make();
  store.set(key, made);
  return made;
}

/** A value that is made on first use. */
export function once<V>(make: () => V): () => V {
  let made: { value: V } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

const MAX_MEMOISED = 200_000;

/** For a question that a check asks of one path or name many times. */
export function memoised<V>(answer: (key: string) => V): (key: string) => V {
  const known = new Map<string, V>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as V;
    if (known.size >= MAX_MEMOISED) known.clear();
    const made = answer(key);
    known.set(key, made);
    return made;
  };
}

/** The same for a question about one tree or file. Its answers last as long as it does. */
export function memoisedPer<O extends object, V>(answer: (owner: O, key: string) => V): (owner: O, key: string) => V {
  const known = new WeakMap<O, Map<string, V>>();
  return (owner, key) => {
    const answers = remember(known, owner, () => new Map<string, V>());
    return remember(answers, key, () => answer(owner, key));
  };
}

export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<K, V>(groups: Map<K, V[]>, key: K, item: V): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** How many items pass a test, where all that do come first. */
export function countWhile<T>(ordered: ArrayLike<T>, passes: (item: T, index: number) => boolean): number {
  let low = 0;
  let high = ordered.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(ordered[middle] as T, middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** The first item for each key. */
export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));

export const isDefined = <T>(item: T | undefined): item is T => item !== undefined;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The share of items that two collections have in common, counting repeats: 0 for none, 1 for all. */
export function similarity<T>(left: readonly T[], right: readonly T[]): number {
  if (left.length === 0 || right.length === 0) return 0;
  const counts = new Map<T, number>();
  for (const item of left) counts.set(item, (counts.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of right) {
    const count = counts.get(item) ?? 0;
    if (count === 0) continue;
    shared += 1;
    counts.set(item, count - 1);
  }
  return (2 * shared) / (left.length + right.length);
}
