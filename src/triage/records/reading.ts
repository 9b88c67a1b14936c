/** What every reader of an input gives: something about an instance, or why a part of the input could not be read. */
export type Reading<T> = { id: string; value: T } | { id?: string; problem: string };

export const unreadable = (place: string, why: string, id?: string): Reading<never> => ({
  id,
  problem: `${place}: ${why}.`,
});

/** Whether the dataset has this id. It helps to find ids in the names of files. */
export type IsKnown = (id: string) => boolean;
