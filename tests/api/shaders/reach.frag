// Each constant lets an instruction fold that does not have it as an operand.
#version 450
layout(constant_id = 0) const int FACTOR = 1;
layout(constant_id = 1) const bool BRANCH = false;
layout(constant_id = 2) const bool STORE = false;
layout(constant_id = 3) const int TRIPS = 1;
layout(constant_id = 4) const bool CONDITION = false;
layout(constant_id = 5) const int LENGTH = 2;
layout(binding = 0) buffer Data { int first, second, rest[]; } data;
layout(location = 0) flat in ivec4 given;
layout(location = 0) out int through_operands;
layout(location = 1) out int through_a_phi;
layout(location = 2) out int through_memory;
layout(location = 3) out int through_a_loop;
layout(location = 4) out int through_a_condition;
layout(location = 5) out int through_a_type;

void main() {
    through_operands = (given.x * FACTOR + 3) * 5 + 7;

    int chosen = 2;
    if (BRANCH) {
        data.rest[given.y] = 1;
        chosen = 3;
    }
    through_a_phi = chosen * 11 + 13;

    data.first = 17;
    if (STORE)
        data.rest[given.z] = 19;
    through_memory = data.first * 23;

    int product = 29;
    for (int i = 0; i < TRIPS; i++)
        product *= 31;
    through_a_loop = product + 37;

    const bool is_small = given.w < 41;
    if (is_small || CONDITION)
        through_a_condition = (is_small ? 43 : 47) * 53;

    int table[LENGTH];
    table[0] = 59;
    table[LENGTH - 1] = 61;
    through_a_type = table[0] * 67;
}
