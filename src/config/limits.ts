export interface Limits {
  /** A larger file is neither searched nor parsed, and is listed as unchecked. */
  maxFileBytes: number;
  /** A name that more source files mention is followed only into the likeliest of them. */
  maxFilesPerName: number;
}

export const DEFAULT_LIMITS: Limits = { maxFileBytes: 2 * 1024 * 1024, maxFilesPerName: 300 };

/** File contents beyond this are dropped from memory once indexed, and read again when a search needs them. */
export const RESIDENT_BYTES = 384 * 1024 * 1024;
