"""What the generator can put in a module. Each seed uses a random subset, because a form that
is always present hides the bugs that need its absence."""

FEATURES = {
    "if": "selections, with empty arms and arms that are exits",
    "same-target": "conditional branches whose two targets are one block",
    "shared-tail": "arms that join before their merge",
    "short-circuit": "a conditional branch from one arm into the other",
    "switch": "switches, with several literals a case and cases that are the merge",
    "fallthrough": "cases that fall into the next, default included",
    "conditional-fallthrough": "a conditional branch to the next case",
    "wide-selector": "64-bit selectors",
    "loop": "loops tested in the header, the body or the back-edge block",
    "single-block-loop": "loops whose header is their own continue target",
    "continue-construct": "selections, switches and loops inside a continue construct",
    "one-trip": "one-case switches and one-trip loops",
    "fused-header": "loop headers that are also merges, arms, cases or continue targets",
    "bare-exit": "conditional breaks and continues with no selection merge",
    "merge-exit": "conditional branches to the enclosing selection's merge",
    "return": "returns at any depth",
    "trap": "OpUnreachable behind a condition that never holds",
    "dead-code": "code after a merge that nothing reaches",
    "dead-uses": "unreachable blocks that use values from anywhere",
    "stray-block": "blocks that no branch or merge names",
    "block-order": "blocks listed in any order that dominance allows",
    "constant-condition": "constant conditions and selectors",
    "phi": "OpPhi, with swaps and single sources",
    "call": "calls with value and pointer arguments",
    "aliasing": "one variable passed twice, and pointers to Private variables",
    "local": "Function variables",
    "private": "Private variables",
    "composite": "vectors, and nested arrays and structs",
    "signed": "signed integers, mixed with unsigned ones",
    "undef": "OpUndef, and variables that only some paths store",
}


def choose(rng, without=()):
    density = rng.choice((0.4, 0.7, 0.9))
    return {name for name in FEATURES if rng.random() < density} - set(without)
