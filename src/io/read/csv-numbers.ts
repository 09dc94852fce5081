/** The fast path for CSV: plain numbers read straight from the text, with no string made for any cell. */

const [SPACE, QUOTE, PLUS, COMMA, MINUS, POINT, ZERO, LOWER_E] = [...' "+,-.0e'].map((mark) => mark.charCodeAt(0));
const LOWER_CASE_BIT = 0x20;
const POWERS_OF_TEN = Float64Array.from({ length: 64 }, (_, exponent) => Number(`1e${exponent}`));

/** Puts the number that starts at `start` into `cells[cell]`. Returns where it ends, or −1 if there is none. */
function scanNumber(text: string, start: number, decimalMark: number, cells: Float64Array, cell: number): number {
  let at = start;
  const sign = text.charCodeAt(at);
  if (sign === MINUS || sign === PLUS) at++;
  let mantissa = 0;
  let digits = 0;
  let wholeDigits = -1;
  let code = text.charCodeAt(at);
  for (; ; code = text.charCodeAt(++at)) {
    if (code >= ZERO && code <= ZERO + 9) {
      mantissa = 10 * mantissa + (code - ZERO);
      digits++;
    } else if (wholeDigits < 0 && (code === POINT || code === decimalMark)) wholeDigits = digits;
    else break;
  }
  let exponent = 0;
  if ((code | LOWER_CASE_BIT) === LOWER_E) {
    const exponentSign = text.charCodeAt(++at);
    if (exponentSign === MINUS || exponentSign === PLUS) at++;
    const first = at;
    for (code = text.charCodeAt(at); code >= ZERO && code <= ZERO + 9; code = text.charCodeAt(++at)) {
      exponent = 10 * exponent + (code - ZERO);
    }
    if (at === first) return -1;
    if (exponentSign === MINUS) exponent = -exponent;
  }
  if (wholeDigits >= 0) exponent -= digits - wholeDigits;
  if (digits === 0 || Math.abs(exponent) >= POWERS_OF_TEN.length) return -1;
  const size = exponent < 0 ? mantissa / POWERS_OF_TEN[-exponent] : mantissa * POWERS_OF_TEN[exponent];
  cells[cell] = sign === MINUS ? -size : size;
  return at;
}

/**
 * Fills the `wanted` cells of the line from `start` to the newline at `end`. Returns false if one is anything but a
 * plain number, or if quotes come before it; the line then needs the general parser.
 */
export function scanLine(
  text: string,
  start: number,
  end: number,
  delimiter: number,
  wanted: Uint8Array,
  cells: Float64Array,
): boolean {
  const decimalMark = delimiter === COMMA ? POINT : COMMA;
  let at = start;
  for (let cell = 0; cell < wanted.length; cell++, at++) {
    if (at > end) return false;
    while (text.charCodeAt(at) === SPACE) at++;
    if (wanted[cell]) {
      at = scanNumber(text, at, decimalMark, cells, cell);
      if (at < 0 || (at < end && text.charCodeAt(at) !== delimiter)) return false;
    } else {
      for (; at < end && text.charCodeAt(at) !== delimiter; at++) if (text.charCodeAt(at) === QUOTE) return false;
    }
  }
  return true;
}
