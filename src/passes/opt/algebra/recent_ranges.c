/* What the rules ask of range analysis. Those in one leaf ask about the same value. */
#include "passes/opt/algebra/algebra.h"

burin_bounds burin_recent_bounds(const burin_module *m, burin_algebra *algebra, burin_ref value,
                                 unsigned component)
{
    burin_recent_ranges *recent = &algebra->ranges[component];
    if (recent->integer != value)
        recent->bounds = burin_bounds_of(m, value, component);
    recent->integer = value;
    return recent->bounds;
}

unsigned burin_recent_facts(const burin_module *m, burin_algebra *algebra, burin_ref value,
                            unsigned component)
{
    burin_recent_ranges *recent = &algebra->ranges[component];
    if (recent->real != value)
        recent->facts = burin_float_facts_of(m, value, component);
    recent->real = value;
    return recent->facts;
}

/* A rule needs the range of every component, so the first can rule it out. */
bool burin_has_range_for(const burin_module *m, burin_algebra *algebra, burin_ref root,
                         const burin_variant *variant)
{
    if (!variant->ranged)
        return true;
    const burin_ref value = burin_without_sign_change(m, burin_arg(m, root, variant->ranged - 1));
    if (variant->facts)
        return !(variant->facts & ~burin_recent_facts(m, algebra, value, 0));
    return burin_recent_bounds(m, algebra, value, 0).most !=
           burin_truncate_bits(UINT64_MAX, burin_value_info(m, value).bits);
}
