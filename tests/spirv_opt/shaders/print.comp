#version 450
#extension GL_EXT_debug_printf : require
layout(constant_id = 0) const int rows = 4;
const int cells = rows * 3;

void main()
{
    int last = cells;
    debugPrintfEXT("last is %d", last);
}
