import { TextDecoder } from 'node:util';

/** The decoder that a text's byte-order mark names. Windows programs often save UTF-16. */
export function decoderFor(head: Uint8Array): TextDecoder {
  return new TextDecoder({ 255: 'utf-16le', 254: 'utf-16be' }[head[0]] ?? 'utf-8');
}
