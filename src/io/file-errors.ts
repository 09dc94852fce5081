import { InputError } from '../compiler/errors.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  ENOSPC: 'the disk is full. Free some space, or choose another disk',
  EDQUOT: 'the disk quota is used up. Free some space, or choose another disk',
  EFBIG: 'the file would be larger than this disk allows',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'part of its path is a file, not a folder',
  EEXIST: 'part of its path is a file, not a folder',
};

/** Why the system refused a file, in plain words, or undefined if the error is not the system's. */
export function causeOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || !('syscall' in error)) return undefined;
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? error.message;
}

/** The error to show for a failed read or write. Errors that are not the system's pass through. */
export function fileError(error: unknown, verb: 'read' | 'write', path: string): unknown {
  const cause = causeOf(error);
  return cause ? new InputError(`cannot ${verb} ${path}: ${cause}`, { cause: error }) : error;
}
