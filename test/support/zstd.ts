/** A Zstandard frame that stores its content, of at most 128 KB, uncompressed. Node 20 has no compressor. */
export function frameText(text) {
  const body = Buffer.from(text);
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  head.writeUIntLE((body.length << 3) | 1, 6, 3);
  return Buffer.concat([head, body]);
}
