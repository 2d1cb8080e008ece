// The binding map. It has the keys of the command's file, so that one file serves both.
import type { Pointer, Status } from "./calls.js";
import { checkObject, choice, isOn } from "./checks.js";
import type { Scope } from "./scope.js";

const PARTS = ["whole", "texture", "sampler"] as const;
const SWITCHES = ["split_samplers", "resolve_conflicts"] as const;
const NEXT_BINDING = 2 ** 32 - 1;

export interface Place {
  set: number;
  /** Without it, a source is the whole set, and a destination is the set's next binding. */
  binding?: number;
}

/** Moves the resource called `name`, or what is at `from`. */
export interface Move {
  name?: string;
  from?: Place;
  /** Moving a half of a combined image sampler splits it. */
  part?: (typeof PARTS)[number];
  /** `offset` is added to the bindings of a whole set. */
  to: Place & { offset?: number };
}

export interface BindingMap {
  burin_bindings?: 1;
  moves?: readonly Move[];
  /** Turns the push constants into a uniform buffer there. */
  push_constants?: Place;
  split_samplers?: boolean;
  resolve_conflicts?: boolean;
}

function checkPlace(place: Place, where: string, last: "binding" | "offset"): void {
  checkObject(place, where, ["set", last]);
  for (const [key, value] of Object.entries({ ...place, set: place.set })) {
    const isNumber = Number.isInteger(value) && value >= 0 && value < NEXT_BINDING;
    if (!isNumber && (value !== undefined || key === "set")) {
      throw new TypeError(`${where}.${key} must be an integer from 0 to ${NEXT_BINDING - 1}`);
    }
  }
}

function addMove(scope: Scope, map: Pointer, move: Move, where: string): Status {
  checkObject(move, where, ["name", "from", "part", "to"]);
  const { name, from, to } = move;
  const part = choice(move.part ?? "whole", `${where}.part`, PARTS);
  if (!name === !from) {
    throw new TypeError(`${where} needs either 'name' or 'from'`);
  }
  if (from) {
    checkPlace(from, `${where}.from`, "binding");
  }
  checkPlace(to, `${where}.to`, from && from.binding === undefined ? "offset" : "binding");

  const { c } = scope;
  const binding = to.binding ?? NEXT_BINDING;
  if (!from) {
    return c.burin_binding_map_move_name(map, scope.writeText(name ?? ""), part, to.set, binding);
  }
  return from.binding === undefined
    ? c.burin_binding_map_move_set(map, from.set, part, to.set, to.offset ?? 0)
    : c.burin_binding_map_move(map, from.set, from.binding, part, to.set, binding);
}

export function writeBindingMap(scope: Scope, given: BindingMap): Pointer {
  checkObject(given, "bindings", ["burin_bindings", "moves", "push_constants", ...SWITCHES]);
  const { burin_bindings: format = 1, moves = [], push_constants: push } = given;
  if (format !== 1) {
    throw new TypeError(`bindings has format ${format}, and this burin reads format 1`);
  }
  if (!Array.isArray(moves)) {
    throw new TypeError("bindings.moves must be an array");
  }

  const { c } = scope;
  const map = scope.own(c.burin_binding_map_create(0), c.burin_binding_map_destroy);
  for (const [index, move] of moves.entries()) {
    const where = `bindings.moves[${index}]`;
    scope.check(addMove(scope, map, move, where), `${where}: the map has moved this already`);
  }
  if (push !== undefined) {
    checkPlace(push, "bindings.push_constants", "binding");
    const binding = push.binding ?? NEXT_BINDING;
    scope.check(c.burin_binding_map_move_push_constants(map, push.set, binding));
  }
  SWITCHES.forEach((key, which) =>
    scope.check(c.burin_binding_map_set(map, which, isOn(given[key], `bindings.${key}`))),
  );
  return map;
}
