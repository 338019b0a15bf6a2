#include "openjdk/handle_calls.h"

#include "base/text.h"

static const struct {
    char name[16];
    Opcode opcode;
    Opcode dispatch;
} intrinsics[] = {
    {"invokeBasic", OP_INVOKE_BASIC, 0},
    {"linkToStatic", OP_INVOKE_MEMBER, OP_INVOKE_STATIC},
    {"linkToSpecial", OP_INVOKE_MEMBER, OP_INVOKE_SPECIAL},
    {"linkToVirtual", OP_INVOKE_MEMBER, OP_INVOKE_VIRTUAL},
    {"linkToInterface", OP_INVOKE_MEMBER, OP_INVOKE_INTERFACE},
};

/* VarHandle's access modes are an operation followed by an ordering. */
static const char access_operations[][20] = {
    "get",       "set",       "compareAndSet",   "compareAndExchange", "weakCompareAndSet",
    "getAndSet", "getAndAdd", "getAndBitwiseOr", "getAndBitwiseAnd",   "getAndBitwiseXor",
};
static const char access_orderings[][12] = {"",        "Plain",   "Opaque",
                                            "Acquire", "Release", "Volatile"};

static bool is_access_mode(const Symbol *name) {
    for (size_t i = 0; i < COUNT_OF(access_operations); i++) {
        const char *ordering = text_after(name->text, access_operations[i]);
        for (size_t j = 0; ordering != NULL && j < COUNT_OF(access_orderings); j++) {
            if (strcmp(ordering, access_orderings[j]) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool handle_call_is_polymorphic(const Symbol *class_name, const Symbol *name) {
    if (symbol_is(class_name, "java/lang/invoke/MethodHandle")) {
        Instruction call;
        return symbol_is(name, "invoke") || symbol_is(name, "invokeExact") ||
               handle_call_choose_intrinsic(name, &call);
    }
    return symbol_is(class_name, "java/lang/invoke/VarHandle") && is_access_mode(name);
}

bool handle_call_choose_intrinsic(const Symbol *name, Instruction *call) {
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (symbol_is(name, intrinsics[i].name)) {
            call->opcode = intrinsics[i].opcode;
            call->immediate = intrinsics[i].dispatch;
            return true;
        }
    }
    return false;
}
