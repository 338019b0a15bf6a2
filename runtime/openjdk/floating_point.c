/* runtime/openjdk/floating_point.c: the natives of Float, Double and StrictMath that are hot. */
#include "jni/native.h"

#include <math.h>

/* A Value is a union, so the bits are already where the other type has them. */
static Value reinterpret_bits(Thread *self UNUSED, const Value *arguments) {
    return arguments[0];
}

static Value square_root(Thread *self UNUSED, const Value *arguments) {
    return (Value){.d = sqrt(arguments[0].d)};
}

const Builtin builtins_float[] = {
    {"floatToRawIntBits", NULL, reinterpret_bits},
    {"intBitsToFloat", NULL, reinterpret_bits},
    {0},
};

const Builtin builtins_double[] = {
    {"doubleToRawLongBits", NULL, reinterpret_bits},
    {"longBitsToDouble", NULL, reinterpret_bits},
    {0},
};

const Builtin builtins_strict_math[] = {
    {"sqrt", NULL, square_root},
    {0},
};
