/** From what size each way of sparing a parse pays for itself. They change the time of a check, and not its answer. */

/** Fewer files than this that mention a name are quicker to parse than to rule out. */
export const FEW_FILES = 8;

/** The files that may be parsed to trace a type, as a share of those that the trace may rule out. */
export const TRACING_SHARE = 0.6;

/** Where files are read whole, a trace that fails wastes more. */
export const TRACING_SHARE_IF_WHOLE = 0.25;

/** In a smaller file that a patch touched, a second parse costs more than skipping its other functions saves. */
export const SMALLEST_READ_IN_PART = 6000;

/** A smaller body is parsed whole, and so is a smaller block of a larger one. */
export const SMALLEST_SPLIT = 2000;
export const SMALLEST_INNER = 80;
