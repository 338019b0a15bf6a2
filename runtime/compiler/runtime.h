/* runtime/compiler/runtime.h: the ways from compiled code into C, and the stubs that it shares. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/x64/convention.h"

/* Services may reach a safepoint or throw. One that keeps the registers is for a slow path: it
 * takes its arguments in the scratch registers and answers in SCRATCH. The others are calls. */
#define SERVICES(X) /* name, function, whether it keeps the registers */ X(BRIDGE, bridge, false)

#define AS_SERVICE_ENUM(name, function, keeps) SERVICE_##name,
typedef enum { SERVICES(AS_SERVICE_ENUM) SERVICE_COUNT } Service;

typedef struct {
    Frame link;
    /* The return address of the innermost compiled frame, just below that frame. The stub returns
     * through it, so moving it up the stack drops frames. */
    const uint8_t **return_slot;
    uint64_t service;
    Value registers[REGISTER_COUNT];
} ExitFrame;

typedef struct {
    const void *services[SERVICE_COUNT];
    void (*call_foreign)(const void *function, ForeignCall *call);
} Stubs;
extern Stubs stubs;

typedef Value CallStub(Thread *self, Method *method, const Value *arguments, const void *entry);
/* The stub that calls compiled code from C, made if need be. The shorty includes the receiver. */
CallStub *stubs_for_shorty(const char *shorty);
