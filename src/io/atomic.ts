/** Files that appear whole or not at all: written under another name, flushed to the disk, then renamed. */
import { rmSync, type Stats } from 'node:fs';
import { mkdir, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { onExit } from 'signal-exit';
import { fileError } from './file-errors.js';

export type Chunk = string | ArrayBufferView;

export interface OutputFile {
  /** Appends, or overwrites at a byte position. Await each write before the next. */
  write(data: Chunk, position?: number): Promise<void>;
}

const PARTIAL_NAME = /^\.sig2text-[0-9a-z-]+\.partial$/;

/** Whether a file name is that of an unfinished write, which only a killed process or thread leaves behind. */
export function isPartialFile(name: string): boolean {
  return PARTIAL_NAME.test(name);
}

/** Removes a file or folder when the process ends, by Ctrl-C too. Returns the function that calls this off. */
export function removeOnExit(path: string): () => void {
  return onExit(() => rmSync(path, { recursive: true, force: true }));
}

export function bytesOf(data: Chunk): Uint8Array {
  return typeof data === 'string' ? Buffer.from(data) : new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** For a library that writes by path: `fill` creates the file at the path given, which then takes `path`'s place. */
export async function withAtomicPath<Result>(
  path: string,
  fill: (partialPath: string, existing?: Stats) => Promise<Result>,
): Promise<Result> {
  try {
    const existing = await stat(path).catch(() => undefined);
    // A device or a pipe cannot be replaced, and a folder fails as soon as it is opened.
    if (existing && !existing.isFile()) return await fill(path);
    const target = existing ? await realpath(path) : path;
    await mkdir(dirname(target), { recursive: true });
    const partial = join(dirname(target), `.sig2text-${process.pid}-${Math.random().toString(36).slice(2)}.partial`);
    const keep = removeOnExit(partial);
    try {
      const result = await fill(partial, existing);
      await settle(partial, existing);
      await rename(partial, target);
      return result;
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    } finally {
      keep();
    }
  } catch (error) {
    throw fileError(error, 'write', path);
  }
}

/** Puts the bytes on the disk before the rename, and gives the file the permissions of the one that it replaces. */
async function settle(partial: string, existing: Stats | undefined): Promise<void> {
  const handle = await open(partial, 'r+');
  try {
    if (existing) await handle.chmod(existing.mode);
    await handle.datasync();
  } finally {
    await handle.close();
  }
}

/** Lets `fill` write a file piece by piece. If it throws, whatever was at `path` stays as it was. */
export function withAtomicFile<Result>(path: string, fill: (file: OutputFile) => Promise<Result>): Promise<Result> {
  return withAtomicPath(path, async (partial, existing) => {
    const handle = await open(partial, 'w', existing && existing.mode | 0o600);
    const write = async (data: Chunk, position?: number): Promise<void> => {
      const bytes = bytesOf(data);
      for (let done = 0; done < bytes.length; ) {
        const at = position === undefined ? null : position + done;
        done += (await handle.write(bytes, done, bytes.length - done, at)).bytesWritten;
      }
    };
    try {
      return await fill({ write });
    } finally {
      await handle.close();
    }
  });
}

/** Short lines are gathered into writes of about this many characters. */
const TEXT_BATCH = 65_536;

export function writeAtomic(path: string, data: Chunk | Iterable<Chunk> | AsyncIterable<Chunk>): Promise<void> {
  const chunks = typeof data === 'string' || ArrayBuffer.isView(data) ? [data] : data;
  return withAtomicFile(path, async (file) => {
    let text = '';
    for await (const chunk of chunks) {
      if (typeof chunk === 'string') {
        text += chunk;
        if (text.length < TEXT_BATCH) continue;
      }
      await file.write(text);
      text = '';
      if (typeof chunk !== 'string') await file.write(chunk);
    }
    await file.write(text);
  });
}
