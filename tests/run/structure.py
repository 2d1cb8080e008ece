"""What must hold of a shader's instructions, where lavapipe would compute the same without it.

Each check takes a unittest.TestCase and a Listing, and holds of glslang's own output too."""

CHECKS = {}


def checks(shader):
    def register(check):
        CHECKS[shader] = check
        return check

    return register


@checks("derivatives.frag")
def derivatives_stay_in_uniform_flow(test, listing):
    for op in ("OpFwidthFine", "OpDPdxFine", "OpDPdyFine", "OpImageSampleImplicitLod"):
        (instruction,) = listing.all(op)
        test.assertTrue(listing.always_runs(instruction), op)


@checks("nonuniform.frag")
def handles_stay_nonuniform(test, listing):
    accesses = listing.all("OpImageSampleExplicitLod", "OpImageFetch")
    test.assertEqual(len(accesses), 3)
    for access in accesses:
        test.assertTrue(listing.has(access.operands[1], "NonUniform"), access)
    capabilities = {each.operands[0] for each in listing.all("OpCapability")}
    test.assertLessEqual({"ShaderNonUniform", "SampledImageArrayNonUniformIndexing"}, capabilities)


@checks("special-floats.comp")
def float_controls_stay(test, listing):
    modes = [each.operands[1:] for each in listing.all("OpExecutionMode")]
    test.assertIn(["SignedZeroInfNanPreserve", "32"], modes)
    for op, count in (("OpFMul", 1), ("OpFAdd", 1), ("OpFSub", 3), ("OpFNegate", 1)):
        test.assertEqual(len(listing.all(op)), count, op)


@checks("compensated.comp")
def arithmetic_stays_uncontracted(test, listing):
    for op, least in (("OpFAdd", 1), ("OpFSub", 6), ("OpFMul", 3)):
        test.assertGreaterEqual(len(listing.all(op)), least, op)
        for instruction in listing.all(op):
            test.assertTrue(listing.has(instruction.result, "NoContraction"), instruction)


@checks("precision.comp")
def precision_stays_with_its_operation(test, listing):
    def relaxed(op):
        return [listing.has(each.result, "RelaxedPrecision") for each in listing.all(op)]

    test.assertEqual(relaxed("OpFMul"), [False])
    test.assertEqual(relaxed("OpFSub"), [True])
    # The exact sum may stand in for the relaxed one, but not the other way round.
    test.assertIn(False, relaxed("OpFAdd"))
    test.assertNotIn(True, relaxed("OpConvertUToF"))


@checks("specialised.comp")
def specialisation_ids_stay(test, listing):
    for number in range(10, 16):
        decorated = [name for name in listing.definitions if listing.has(name, f"SpecId {number}")]
        test.assertTrue(decorated, number)


@checks("subgroups.comp")
def subgroup_operations_stay_apart(test, listing):
    for op, expected in (
        ("OpGroupNonUniformBitwiseXor", [False, False, True]),
        ("OpGroupNonUniformUMax", [False, True]),
    ):
        test.assertEqual(sorted(map(listing.always_runs, listing.all(op))), expected, op)


@checks("registers.comp")
def volatile_accesses_stay(test, listing):
    members = ("status", "data", "command", "checksum")
    accesses = []
    for access in listing.all("OpLoad", "OpStore"):
        variable, indices = listing.pointer_path(access.operands[access.op == "OpLoad"])
        if listing.has(variable.result, "Binding 1"):
            where = " in a loop" if listing.is_in_loop(access) else ""
            accesses.append(f"{access.op} {members[indices[-1]]}{where}")
    test.assertEqual(
        accesses,
        [
            *("OpStore command", "OpStore command", "OpStore data", "OpLoad status"),
            *("OpLoad data", "OpLoad data", "OpLoad data in a loop", "OpStore checksum"),
            *("OpLoad status", "OpStore status"),
        ],
    )
    decorations = {each.operands[2] for each in listing.all("OpMemberDecorate")}
    test.assertLessEqual({"Volatile", "Coherent"}, decorations)


@checks("barriers.comp")
def barriers_stay(test, listing):
    # Before inlining, four calls share one.
    test.assertEqual(len(listing.all("OpFunctionCall") or listing.all("OpControlBarrier")), 4)
    test.assertTrue(listing.all("OpControlBarrier"))
