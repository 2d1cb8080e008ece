// Copies the library's tree of reflection into plain objects.
import type { Pointer, Status } from "./calls.js";
import { WORD, type Scope } from "./scope.js";

// The values of `burin_reflection_kind`.
const [RECORD, LIST, BOOL, NUMBER] = [1, 2, 3, 4];

function readPart(scope: Scope, part: Pointer): unknown {
  const { c } = scope;
  const each = <T>(read: (index: number) => T) =>
    Array.from({ length: c.burin_reflection_count(part) }, (_, index) => read(index));
  const item = (index: number) => readPart(scope, c.burin_reflection_at(part, index));

  switch (c.burin_reflection_kind_of(part)) {
    case RECORD:
      return Object.fromEntries(
        each((index) => [scope.readText(c.burin_reflection_key(part, index)), item(index)]),
      );
    case LIST:
      return each(item);
    case BOOL:
      return c.burin_reflection_number(part, 0) !== 0n;
    case NUMBER:
      return Number(BigInt.asUintN(64, c.burin_reflection_number(part, 0)));
    default:
      return scope.readText(c.burin_reflection_text(part, 0));
  }
}

/** `reflect` is a call that stores the tree's address. */
export function readTree(scope: Scope, reflect: (out: Pointer) => Status): unknown {
  const out = scope.allocate(WORD);
  scope.check(reflect(out));
  return readPart(scope, scope.readWord(out));
}
