// This folder reads LevelDB's files itself. Node's LevelDB cannot open them read-only, verifies no table's checksums,
// and deletes a damaged log after skipping what it could not read.
import crc32c from 'crc-32/crc32c.js';

const CRC_MASK = 0xa282ead8;

/** The checksum that LevelDB stores beside these bytes. */
export function checksumOf(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + CRC_MASK) >>> 0;
}

/** Reads LevelDB's variable-length numbers and strings in turn. Throws a `RangeError` past the end. */
export class Cursor {
  #at = 0;

  constructor(private readonly bytes: Buffer) {}

  get done(): boolean {
    return this.#at >= this.bytes.length;
  }

  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes.readUInt8(this.#at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  skip(length: number): void {
    this.#at += length;
  }
}
