/** The header of NumPy's .npy format, as its manual describes it under numpy.lib.format. */

export const NPY_MAGIC = '\x93NUMPY';
const PREFIX_BYTES = 10;
/** Room for any shape that is written here, so that a header can be filled in after the data. NumPy aligns to 64. */
export const NPY_HEADER_BYTES = 128;

/** The header for an array in C order, of a NumPy type such as `<c8` (complex64) or `<f4`. */
export function npyHeader(descr: string, shape: readonly number[]): Uint8Array {
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const header = Buffer.alloc(NPY_HEADER_BYTES, ' ');
  header.write(`${NPY_MAGIC}\x01\x00`, 'latin1');
  header.writeUInt16LE(NPY_HEADER_BYTES - PREFIX_BYTES, PREFIX_BYTES - 2);
  if (header.write(fields, PREFIX_BYTES) === NPY_HEADER_BYTES - PREFIX_BYTES) throw new RangeError('too many axes');
  header.write('\n', NPY_HEADER_BYTES - 1);
  return header;
}
