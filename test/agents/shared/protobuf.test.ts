import fc from "fast-check";
import { expect, test } from "vitest";
import { getProtoBytes, getProtoNumber, getProtoText } from "../../../src/agents/shared/protobuf.ts";

test("fields are found past fixed-width ones and before damage", () => {
  const message = Buffer.from("0d00000000 1207 08ac02 12026869 1a7f00".replaceAll(" ", ""), "hex");
  expect([getProtoNumber(message, 2, 1), getProtoText(message, 2, 2), getProtoText(message, 3)]).toEqual([
    300,
    "hi",
    undefined,
  ]);
});

test("any bytes give a part of themselves or nothing", () => {
  const isPart = (bytes, field) => Buffer.from(bytes).includes(Buffer.from(getProtoBytes(bytes, field) ?? []));
  fc.assert(fc.property(fc.uint8Array({ maxLength: 200 }), fc.nat(15), isPart), { seed: 23 });
});
