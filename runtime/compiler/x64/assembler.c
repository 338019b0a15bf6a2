#include "compiler/x64/assembler.h"

#include <string.h>

#define MAX_ALIGNED_LOOP_BYTES (4 * X64_LINE_BYTES)
#define SHORT_JUMP_BYTES 2

typedef enum { PATCH_JUMP, PATCH_CALL_OUT, PATCH_JUMP_OUT, PATCH_ADDRESS, PATCH_ALIGN } PatchKind;

/* Bytes that depend on the layout. They go in before `position` of the other bytes. */
typedef struct X64Patch {
    uint32_t position;
    uint32_t growth; /* The size of this patch and all before it. */
    uint8_t kind;
    uint8_t condition;
    uint8_t size;
    Label label;
    const void *target;
} X64Patch;

typedef struct X64LabelPlace {
    uint32_t position;
    uint32_t patches_before;
} X64LabelPlace;

void x64_byte(X64Assembler *assembler, int value) {
    LIST_APPEND(assembler->arena, assembler->bytes, (uint8_t)value);
}

static void emit_little_endian(X64Assembler *assembler, int64_t value, int size) {
    for (int i = 0; i < size; i++) {
        x64_byte(assembler, (uint8_t)(value >> (8 * i)));
    }
}

void x64_dword(X64Assembler *assembler, int64_t value) {
    emit_little_endian(assembler, value, 4);
}

void x64_plain(X64Assembler *assembler, X64Plain instruction) {
    for (int shift = 16; shift >= 0; shift -= 8) {
        if (instruction >> shift != 0) {
            x64_byte(assembler, (uint8_t)(instruction >> shift));
        }
    }
}

static bool fits_byte(int64_t value) {
    return value == (int8_t)value;
}

static void emit_operand(X64Assembler *assembler, int field, X64Operand operand,
                         bool may_be_short) {
    int middle = (field & 7) << 3;
    int base = operand.base & 7;
    if (operand.is_register) {
        x64_byte(assembler, 0xc0 | middle | base);
        return;
    }
    int index =
        operand.index == NO_REGISTER ? RSP << 3 : operand.scale << 6 | (operand.index & 7) << 3;
    if (operand.base == NO_REGISTER) {
        x64_byte(assembler, middle | RSP);
        x64_byte(assembler, index | RBP);
        x64_dword(assembler, operand.displacement);
        return;
    }
    int mode = may_be_short && fits_byte(operand.displacement) ? 1 : 2;
    if (operand.displacement == 0 && base != RBP) {
        mode = 0;
    }
    if (operand.index != NO_REGISTER || base == RSP) {
        x64_byte(assembler, mode << 6 | middle | RSP);
        x64_byte(assembler, index | base);
    } else {
        x64_byte(assembler, mode << 6 | middle | base);
    }
    emit_little_endian(assembler, operand.displacement, mode * mode);
}

/* The R, X and B bits. NO_REGISTER has none of them. */
static int extension_bits(int field, X64Operand operand) {
    return (field & 8) >> 1 | (operand.index & 8) >> 2 | (operand.base & 8) >> 3;
}

/* Without a REX prefix these numbers mean ah, ch, dh and bh. */
static bool is_new_byte_register(int name) {
    return name >= RSP && name <= RDI;
}

static void emit_instruction(X64Assembler *assembler, int opcode, X64Width width, int field,
                             X64Operand operand, bool needs_rex) {
    if (width == X64_WORD) {
        x64_byte(assembler, 0x66);
    }
    if (opcode >> 16 != 0) {
        x64_byte(assembler, opcode >> 16);
    }
    int rex = (width == X64_QWORD ? 8 : 0) | extension_bits(field, operand);
    if (rex != 0 || needs_rex) {
        x64_byte(assembler, 0x40 | rex);
    }
    int map = opcode >> 8 & 0xff;
    if (map != 0) {
        x64_byte(assembler, 0x0f);
    }
    if (map > 1) {
        x64_byte(assembler, map == 2 ? 0x38 : 0x3a);
    }
    x64_byte(assembler, width == X64_BYTE ? opcode & 0xfe : opcode & 0xff);
    emit_operand(assembler, field, operand, true);
}

/* For opcodes whose register field is part of the opcode. */
static void emit_extended(X64Assembler *assembler, int opcode, X64Width width, int field,
                          X64Operand operand) {
    bool needs_rex = width == X64_BYTE && operand.is_register && is_new_byte_register(operand.base);
    emit_instruction(assembler, opcode, width, field, operand, needs_rex);
}

void x64_emit(X64Assembler *assembler, X64Opcode opcode, X64Width width, X64Register name,
              X64Operand operand) {
    bool is_byte_operand = width == X64_BYTE || opcode == X64_MOVZX_BYTE ||
                           opcode == X64_MOVSX_BYTE || (opcode & ~0xf) == X64_SETCC;
    bool needs_rex = (width == X64_BYTE && is_new_byte_register(name)) ||
                     (is_byte_operand && operand.is_register && is_new_byte_register(operand.base));
    emit_instruction(assembler, opcode, width, name, operand, needs_rex);
}

/* The extra operand and the mandatory prefix, as VEX and EVEX both have them. */
static int source_and_prefix_bits(X64Opcode opcode, X64Register source) {
    int prefix = (int)opcode & 0xff0000;
    return (~source & 15) << 3 | (prefix == X64_PACKED_DOUBLE ? 1 : 0) |
           (prefix == X64_SINGLE ? 2 : 0) | (prefix == X64_DOUBLE ? 3 : 0);
}

static void emit_vex(X64Assembler *assembler, X64Opcode opcode, bool is_wide, bool is_long,
                     X64Register name, X64Register source, X64Operand operand) {
    int last = source_and_prefix_bits(opcode, source) | is_long << 2;
    int extensions = extension_bits(name, operand);
    int map = (int)opcode >> 8 & 0xff;
    if (map == 1 && !is_wide && (extensions & 3) == 0) {
        x64_byte(assembler, 0xc5);
        x64_byte(assembler, (~extensions & 4) << 5 | last);
    } else {
        x64_byte(assembler, 0xc4);
        x64_byte(assembler, (~extensions & 7) << 5 | map);
        x64_byte(assembler, is_wide << 7 | last);
    }
    x64_byte(assembler, (int)opcode & 0xff);
    emit_operand(assembler, name, operand, true);
}

void x64_vex(X64Assembler *assembler, X64Opcode opcode, X64Width width, X64Register name,
             X64Register source, X64Operand operand) {
    emit_vex(assembler, opcode, width == X64_QWORD, false, name, source, operand);
}

void x64_packed(X64Assembler *assembler, X64VectorForm form, X64Opcode opcode, X64Register name,
                X64Register source, X64Operand operand) {
    bool is_wide = (opcode & X64_VEX_WIDE) != 0;
    int length = form.bytes / 32;
    if (!form.is_evex) {
        emit_vex(assembler, opcode, is_wide, length != 0, name, source, operand);
        return;
    }
    /* The bits that would reach the registers from 16 on are set, as they are inverted too. */
    x64_byte(assembler, 0x62);
    x64_byte(assembler, (~extension_bits(name, operand) & 7) << 5 | 0x10 | ((int)opcode >> 8 & 3));
    x64_byte(assembler, is_wide << 7 | source_and_prefix_bits(opcode, source) | 4);
    x64_byte(assembler, form.zeroes << 7 | length << 5 | 8 | form.mask);
    x64_byte(assembler, (int)opcode & 0xff);
    emit_operand(assembler, name, operand, false); /* A short displacement would be scaled. */
}

static void emit_immediate(X64Assembler *assembler, X64Width width, int64_t value) {
    emit_little_endian(assembler, value, 1 << MIN(width, X64_DWORD));
}

void x64_arithmetic(X64Assembler *assembler, X64Arithmetic operation, X64Width width,
                    X64Register target, X64Operand source) {
    x64_emit(assembler, operation << 3 | 3, width, target, source);
}

void x64_arithmetic_immediate(X64Assembler *assembler, X64Arithmetic operation, X64Width width,
                              X64Operand target, int64_t value) {
    bool is_short = width != X64_BYTE && fits_byte(value);
    emit_extended(assembler, is_short ? 0x83 : 0x81, width, operation, target);
    emit_immediate(assembler, is_short ? X64_BYTE : width, value);
}

void x64_test_immediate(X64Assembler *assembler, X64Width width, X64Operand operand,
                        int64_t value) {
    emit_extended(assembler, 0xf7, width, 0, operand);
    emit_immediate(assembler, width, value);
}

void x64_shift(X64Assembler *assembler, X64Shift shift, X64Width width, X64Register target,
               int count) {
    emit_extended(assembler, 0xc1, width, shift, x64_register(target));
    x64_byte(assembler, count);
}

void x64_unary(X64Assembler *assembler, X64Unary operation, X64Width width, X64Operand operand) {
    emit_extended(assembler, (int)operation >> 4, width, (int)operation & 7, operand);
}

static void emit_rex_for(X64Assembler *assembler, X64Width width, X64Register name) {
    int rex = (width == X64_QWORD ? 8 : 0) | name >> 3;
    if (rex != 0) {
        x64_byte(assembler, 0x40 | rex);
    }
}

void x64_push(X64Assembler *assembler, X64Register name) {
    emit_rex_for(assembler, X64_DWORD, name);
    x64_byte(assembler, 0x50 | (name & 7));
}

void x64_pop(X64Assembler *assembler, X64Register name) {
    emit_rex_for(assembler, X64_DWORD, name);
    x64_byte(assembler, 0x58 | (name & 7));
}

void x64_swap_bytes(X64Assembler *assembler, X64Width width, X64Register name) {
    emit_rex_for(assembler, width, name);
    x64_byte(assembler, 0x0f);
    x64_byte(assembler, 0xc8 | (name & 7));
}

static X64Opcode scalar_prefix(X64Width width) {
    return width == X64_QWORD ? X64_DOUBLE : X64_SINGLE;
}

/* Moves of vectors have the SSE form, so that the stubs run on any processor. */
void x64_load(X64Assembler *assembler, X64Width width, X64Register target, X64Operand source) {
    if (source.is_register && x64_is_vector(source.base) != x64_is_vector(target)) {
        if (x64_is_vector(target)) {
            x64_emit(assembler, X64_MOVD_TO_VECTOR, width, target, source);
        } else {
            x64_emit(assembler, X64_MOVD_FROM_VECTOR, width, source.base, x64_register(target));
        }
    } else if (x64_is_vector(target)) {
        X64Opcode prefix = source.is_register ? 0 : scalar_prefix(width);
        x64_emit(assembler, X64_FLOAT_LOAD | prefix, X64_DWORD, target, source);
    } else {
        x64_emit(assembler, X64_LOAD, width, target, source);
    }
}

void x64_store(X64Assembler *assembler, X64Width width, X64Operand target, X64Register source) {
    if (target.is_register) {
        x64_load(assembler, width, target.base, x64_register(source));
    } else if (x64_is_vector(source)) {
        x64_emit(assembler, X64_FLOAT_STORE | scalar_prefix(width), X64_DWORD, source, target);
    } else {
        x64_emit(assembler, X64_STORE, width, source, target);
    }
}

void x64_load_immediate(X64Assembler *assembler, X64Register target, int64_t value) {
    if (value < 0 && x64_fits_immediate(value)) {
        x64_store_immediate(assembler, X64_QWORD, x64_register(target), value);
        return;
    }
    X64Width width = value == (uint32_t)value ? X64_DWORD : X64_QWORD;
    emit_rex_for(assembler, width, target);
    x64_byte(assembler, 0xb8 | (target & 7));
    emit_little_endian(assembler, value, 1 << width);
}

void x64_store_immediate(X64Assembler *assembler, X64Width width, X64Operand target,
                         int64_t value) {
    emit_extended(assembler, 0xc7, width, 0, target);
    emit_immediate(assembler, width, value);
}

Label x64_new_label(X64Assembler *assembler) {
    LIST_APPEND(assembler->arena, assembler->labels, (X64LabelPlace){UINT32_MAX, 0});
    return assembler->labels.count;
}

void x64_bind(X64Assembler *assembler, Label label) {
    assembler->labels.items[label - 1] =
        (X64LabelPlace){assembler->bytes.count, assembler->patches.count};
}

Label x64_here(X64Assembler *assembler) {
    Label label = x64_new_label(assembler);
    x64_bind(assembler, label);
    return label;
}

static void add_patch(X64Assembler *assembler, X64Patch patch) {
    patch.position = assembler->bytes.count;
    LIST_APPEND(assembler->arena, assembler->patches, patch);
}

void x64_jump(X64Assembler *assembler, X64Condition condition, Label label) {
    uint8_t size = condition == X64_ALWAYS ? 5 : 6;
    add_patch(assembler,
              (X64Patch){.kind = PATCH_JUMP, .condition = condition, .size = size, .label = label});
}

void x64_call_address(X64Assembler *assembler, const void *target) {
    add_patch(assembler, (X64Patch){.kind = PATCH_CALL_OUT, .size = 5, .target = target});
}

void x64_jump_address(X64Assembler *assembler, const void *target) {
    add_patch(assembler, (X64Patch){.kind = PATCH_JUMP_OUT, .size = 5, .target = target});
}

void x64_label_address(X64Assembler *assembler, Label label) {
    add_patch(assembler, (X64Patch){.kind = PATCH_ADDRESS, .size = 4, .label = label});
}

void x64_displace_by_label(X64Assembler *assembler, Label label) {
    assembler->bytes.count -= 4;
    x64_label_address(assembler, label);
}

void x64_align_loop(X64Assembler *assembler, Label end) {
    assembler->has_loops = true;
    add_patch(assembler, (X64Patch){.kind = PATCH_ALIGN, .size = X64_LINE_BYTES - 1, .label = end});
}

uint32_t x64_label_offset(const X64Assembler *assembler, Label label) {
    X64LabelPlace place = assembler->labels.items[label - 1];
    ASSERT(place.position != UINT32_MAX);
    return place.position + (place.patches_before == 0
                                 ? 0
                                 : assembler->patches.items[place.patches_before - 1].growth);
}

/* The patch and those after it still have the growth of the last round. */
static uint8_t padding_for(const X64Assembler *assembler, const X64Patch *patch, uint32_t offset) {
    uint32_t size = x64_label_offset(assembler, patch->label) - (patch->position + patch->growth);
    uint32_t spare = -size % X64_LINE_BYTES;
    bool fits = offset % X64_LINE_BYTES <= spare || size > MAX_ALIGNED_LOOP_BYTES;
    return fits ? 0 : -offset % X64_LINE_BYTES;
}

static uint32_t sum_patches(X64Assembler *assembler, bool settles_alignment) {
    uint32_t growth = 0;
    for (uint32_t i = 0; i < assembler->patches.count; i++) {
        X64Patch *patch = &assembler->patches.items[i];
        if (patch->kind == PATCH_ALIGN && settles_alignment) {
            patch->size = padding_for(assembler, patch, patch->position + growth);
        }
        growth += patch->size;
        patch->growth = growth;
    }
    return growth;
}

/* Patches start at their largest and only shrink, so a jump that reaches now will reach later. */
uint32_t x64_lay_out(X64Assembler *assembler) {
    for (int round = 0; round < 2; round++) {
        sum_patches(assembler, false);
        for (uint32_t i = 0; i < assembler->patches.count; i++) {
            X64Patch *patch = &assembler->patches.items[i];
            if (patch->kind == PATCH_JUMP &&
                fits_byte((int64_t)x64_label_offset(assembler, patch->label) -
                          (patch->position + patch->growth))) {
                patch->size = SHORT_JUMP_BYTES;
            }
        }
    }
    if (assembler->has_loops) {
        sum_patches(assembler, false);
    }
    return assembler->bytes.count + sum_patches(assembler, true);
}

static void write_padding(uint8_t *at, uint32_t size) {
    static const uint8_t no_ops[8][8] = {
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f, 0x00},
        {0x0f, 0x1f, 0x40},
        {0x0f, 0x1f, 0x44},
        {0x66, 0x0f, 0x1f, 0x44},
        {0x0f, 0x1f, 0x80},
        {0x0f, 0x1f, 0x84},
    };
    while (size > 0) {
        uint32_t step = MIN(size, 8);
        memcpy(at, no_ops[step - 1], step);
        at += step;
        size -= step;
    }
}

static void write_patch(const X64Assembler *assembler, const X64Patch *patch, uint8_t *start) {
    uint8_t *end = start + patch->position + patch->growth;
    uint8_t *at = end - patch->size;
    const uint8_t *target =
        patch->label != 0 ? start + x64_label_offset(assembler, patch->label) : patch->target;
    int32_t number = (int32_t)((uintptr_t)target - (uintptr_t)end);
    bool is_conditional = patch->kind == PATCH_JUMP && patch->condition != X64_ALWAYS;
    if (patch->kind == PATCH_ALIGN) {
        write_padding(at, patch->size);
        return;
    }
    if (patch->size == SHORT_JUMP_BYTES) {
        at[0] = is_conditional ? 0x70 | patch->condition : 0xeb;
        at[1] = (uint8_t)number;
        return;
    }
    if (patch->kind == PATCH_ADDRESS) {
        number = (int32_t)(uintptr_t)target;
    } else if (is_conditional) {
        at[0] = 0x0f;
        at[1] = 0x80 | patch->condition;
    } else {
        at[0] = patch->kind == PATCH_CALL_OUT ? 0xe8 : 0xe9;
    }
    memcpy(end - sizeof number, &number, sizeof number);
}

void x64_write(const X64Assembler *assembler, uint8_t *target) {
    uint32_t copied = 0;
    uint32_t growth = 0;
    for (uint32_t i = 0; i <= assembler->patches.count; i++) {
        bool is_last = i == assembler->patches.count;
        uint32_t end = is_last ? assembler->bytes.count : assembler->patches.items[i].position;
        if (end > copied) {
            memcpy(target + copied + growth, assembler->bytes.items + copied, end - copied);
        }
        copied = end;
        if (!is_last) {
            write_patch(assembler, &assembler->patches.items[i], target);
            growth = assembler->patches.items[i].growth;
        }
    }
}
