/** The names of the failing values of `burin_status`. */
export type ErrorCode =
  | "out-of-memory"
  | "invalid-argument"
  | "invalid-module"
  | "unsupported"
  | "internal";

/** A failure that burin reports. Options of the wrong shape are a `TypeError` instead. */
export class BurinError extends Error {
  override readonly name = "BurinError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}
