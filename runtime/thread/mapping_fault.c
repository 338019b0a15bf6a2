#include "thread/mapping_fault.h"

#include "jni/local.h"
#include "openjdk/modules_file.h"

#include <dlfcn.h>
#include <string.h>
#include <ucontext.h>

#define OPERAND_SIZE_PREFIX 0x66
#define REX_WIDE 0x48

typedef enum { MAP_PRIMARY, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

static bool is_among(uint8_t byte, const char *bytes) {
    return byte != 0 && strchr(bytes, byte) != NULL;
}

/* Passes the escape bytes, or a VEX or EVEX prefix. */
static OpcodeMap read_map(const uint8_t **cursor) {
    const uint8_t *next = *cursor;
    switch (next[0]) {
    case 0x0f: {
        OpcodeMap map = next[1] == 0x38 ? MAP_0F38 : next[1] == 0x3a ? MAP_0F3A : MAP_0F;
        *cursor += map == MAP_0F ? 1 : 2;
        return map;
    }
    case 0xc5:
        *cursor += 2;
        return MAP_0F;
    case 0xc4:
    case 0x62:
        *cursor += next[0] == 0xc4 ? 3 : 4;
        return next[1] & 3;
    default:
        return MAP_PRIMARY;
    }
}

/* The ModRM byte, the SIB byte and the displacement. */
static size_t operand_length(const uint8_t *operand) {
    unsigned mode = operand[0] >> 6;
    bool has_index = (operand[0] & 7) == 4;
    unsigned base = operand[has_index] & 7;
    bool has_long_displacement = mode == 2 || (mode == 0 && base == 5);
    return 1U + has_index + (has_long_displacement ? 4 : mode);
}

static size_t immediate_length(OpcodeMap map, const uint8_t *opcode, bool is_short) {
    if (map != MAP_PRIMARY) {
        return map == MAP_0F3A ||
               (map == MAP_0F && is_among(opcode[0], "\x70\xa4\xac\xba\xc2\xc4\xc6"));
    }
    bool is_test = (opcode[1] >> 3 & 7) == 0;
    if (is_among(opcode[0], "\x69\x81\xc7") || (opcode[0] == 0xf7 && is_test)) {
        return is_short ? 2 : 4;
    }
    return is_among(opcode[0], "\x6b\x80\x83\xc0\xc1\xc6") || (opcode[0] == 0xf6 && is_test);
}

size_t mapping_fault_instruction_length(const uint8_t *start) {
    const uint8_t *next = start;
    bool is_short = false;
    for (; is_among(*next, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); next++) {
        is_short |= *next == OPERAND_SIZE_PREFIX;
    }
    if ((*next & 0xf0) == 0x40) {
        is_short &= *next++ < REX_WIDE;
    }
    OpcodeMap map = read_map(&next);
    size_t length = (size_t)(next - start) + 1;
    if (map == MAP_PRIMARY && is_among(*next, "\xa4\xa5\xa6\xa7\xaa\xab\xac\xad\xae\xaf")) {
        return length;
    }
    return length + operand_length(next + 1) + immediate_length(map, next, is_short);
}

/* The VM cannot go on without its image, the JDK's classes, or a library. */
static bool is_own_memory(const void *address) {
    Dl_info library;
    return (uintptr_t)address < HEAP_WINDOW_END || modules_file_contains(address) ||
           dladdr(address, &library) != 0;
}

bool mapping_fault_recover(const siginfo_t *info, void *signal_context) {
    Thread *self = thread_current();
    if (info->si_code != BUS_ADRERR || self == NULL || self->state != THREAD_RUNNING ||
        local_frame.critical_depth != 0 || is_own_memory(info->si_addr)) {
        return false;
    }
    greg_t *pc = &((ucontext_t *)signal_context)->uc_mcontext.gregs[REG_RIP];
    *pc += (greg_t)mapping_fault_instruction_length((const uint8_t *)*pc);
    self->has_mapping_fault = true;
    thread_request_poll(self);
    return true;
}
