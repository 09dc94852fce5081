/** Bad input or a failed check. The message is for the user: it names the cause and what mends it. Exit code 1. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** A wrong call, such as options that contradict each other. Exit code 2. */
export class UsageError extends Error {
  override readonly name: string = 'UsageError';
}
