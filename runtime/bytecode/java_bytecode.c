#include "bytecode/java_bytecode.h"

#include "base/reader.h"

#define WIDE_PREFIX 0xc4
#define TABLE_SWITCH 0xaa
#define HANDLER_BYTES 8

/* What follows the first byte. */
typedef enum __attribute__((packed)) {
    LAYOUT_NONE,
    LAYOUT_LOCAL,
    LAYOUT_LOCAL_AND_STEP,
    LAYOUT_BYTE,
    LAYOUT_SHORT,
    LAYOUT_SMALL_INDEX,
    LAYOUT_INDEX,
    LAYOUT_INDEX_AND_COUNT,
    LAYOUT_INDEX_AND_PADDING,
    LAYOUT_JUMP,
    LAYOUT_FAR_JUMP,
    LAYOUT_TABLE,
    LAYOUT_PAIRS,
} Layout;

typedef struct {
    JavaForm form;
    Layout layout;
    Opcode opcode;
    Type type;
    int8_t operand;
    int8_t extra;
} Encoding;

/* clang-format off */
#define PLAIN(form, layout, opcode, type) {FORM_##form, LAYOUT_##layout, OP_##opcode, TYPE_##type, 0, 0}
#define IMPLIED(form, type, operand) {FORM_##form, LAYOUT_NONE, OP_MOVE, TYPE_##type, operand, 0}
#define DUPLICATE(copied, skipped) {FORM_DUPLICATE, LAYOUT_NONE, OP_MOVE, TYPE_VOID, copied, skipped}
#define COMPARE(type, unordered) {FORM_OPERATION, LAYOUT_NONE, OP_COMPARE, TYPE_##type, unordered, 0}
#define OPERATION(opcode, type) PLAIN(OPERATION, NONE, opcode, type)
#define IF(opcode, type) PLAIN(IF, JUMP, IF_##opcode, type)

/* Runs of consecutive encodings. */
#define INTEGRAL(opcode) OPERATION(opcode, INT), OPERATION(opcode, LONG)
#define NUMERIC(opcode) INTEGRAL(opcode), OPERATION(opcode, FLOAT), OPERATION(opcode, DOUBLE)
#define ELEMENTS(opcode) \
    NUMERIC(opcode), OPERATION(opcode, REFERENCE), OPERATION(opcode, BYTE), \
    OPERATION(opcode, CHAR), OPERATION(opcode, SHORT)
#define EACH_TYPE(form, layout, opcode) \
    PLAIN(form, layout, opcode, INT), PLAIN(form, layout, opcode, LONG), \
    PLAIN(form, layout, opcode, FLOAT), PLAIN(form, layout, opcode, DOUBLE), \
    PLAIN(form, layout, opcode, REFERENCE)
#define FOUR_SLOTS(form, type) \
    IMPLIED(form, type, 0), IMPLIED(form, type, 1), IMPLIED(form, type, 2), IMPLIED(form, type, 3)
#define EACH_TYPE_AND_SLOT(form) \
    FOUR_SLOTS(form, INT), FOUR_SLOTS(form, LONG), FOUR_SLOTS(form, FLOAT), \
    FOUR_SLOTS(form, DOUBLE), FOUR_SLOTS(form, REFERENCE)

static const Encoding encodings[256] = {
    [0x00] = IMPLIED(NOP, VOID, 0),
    [0x01] = IMPLIED(CONSTANT, REFERENCE, 0),
    [0x02] = IMPLIED(CONSTANT, INT, -1), IMPLIED(CONSTANT, INT, 0), IMPLIED(CONSTANT, INT, 1),
             IMPLIED(CONSTANT, INT, 2), IMPLIED(CONSTANT, INT, 3), IMPLIED(CONSTANT, INT, 4),
             IMPLIED(CONSTANT, INT, 5),
    [0x09] = IMPLIED(CONSTANT, LONG, 0), IMPLIED(CONSTANT, LONG, 1),
    [0x0b] = IMPLIED(CONSTANT, FLOAT, 0), IMPLIED(CONSTANT, FLOAT, 1), IMPLIED(CONSTANT, FLOAT, 2),
    [0x0e] = IMPLIED(CONSTANT, DOUBLE, 0), IMPLIED(CONSTANT, DOUBLE, 1),
    [0x10] = PLAIN(CONSTANT, BYTE, CONSTANT, INT),
    [0x11] = PLAIN(CONSTANT, SHORT, CONSTANT, INT),
    [0x12] = PLAIN(POOL_CONSTANT, SMALL_INDEX, LOAD_CONSTANT, INT),
    [0x13] = PLAIN(POOL_CONSTANT, INDEX, LOAD_CONSTANT, INT),
    [0x14] = PLAIN(POOL_CONSTANT, INDEX, LOAD_CONSTANT, LONG),
    [0x15] = EACH_TYPE(LOAD, LOCAL, MOVE),
    [0x1a] = EACH_TYPE_AND_SLOT(LOAD),
    [0x2e] = ELEMENTS(GET_ELEMENT),
    [0x36] = EACH_TYPE(STORE, LOCAL, MOVE),
    [0x3b] = EACH_TYPE_AND_SLOT(STORE),
    [0x4f] = ELEMENTS(PUT_ELEMENT),
    [0x57] = IMPLIED(POP, VOID, 1), IMPLIED(POP, VOID, 2),
    [0x59] = DUPLICATE(1, 0), DUPLICATE(1, 1), DUPLICATE(1, 2),
    [0x5c] = DUPLICATE(2, 0), DUPLICATE(2, 1), DUPLICATE(2, 2),
    [0x5f] = IMPLIED(SWAP, VOID, 0),
    [0x60] = NUMERIC(ADD),
    [0x64] = NUMERIC(SUBTRACT),
    [0x68] = NUMERIC(MULTIPLY),
    [0x6c] = NUMERIC(DIVIDE),
    [0x70] = NUMERIC(REMAINDER),
    [0x74] = NUMERIC(NEGATE),
    [0x78] = INTEGRAL(SHIFT_LEFT), INTEGRAL(SHIFT_RIGHT), INTEGRAL(SHIFT_RIGHT_UNSIGNED),
    [0x7e] = INTEGRAL(AND), INTEGRAL(OR), INTEGRAL(XOR),
    [0x84] = PLAIN(INCREMENT, LOCAL_AND_STEP, ADD_IMMEDIATE, INT),
    [0x85] = OPERATION(FROM_INT, LONG), OPERATION(FROM_INT, FLOAT), OPERATION(FROM_INT, DOUBLE),
    [0x88] = OPERATION(FROM_LONG, INT), OPERATION(FROM_LONG, FLOAT), OPERATION(FROM_LONG, DOUBLE),
    [0x8b] = INTEGRAL(FROM_FLOAT), OPERATION(FROM_FLOAT, DOUBLE),
    [0x8e] = INTEGRAL(FROM_DOUBLE), OPERATION(FROM_DOUBLE, FLOAT),
    [0x91] = OPERATION(FROM_INT, BYTE), OPERATION(FROM_INT, CHAR), OPERATION(FROM_INT, SHORT),
    [0x94] = COMPARE(LONG, 0),
    [0x95] = COMPARE(FLOAT, -1), COMPARE(FLOAT, 1), COMPARE(DOUBLE, -1), COMPARE(DOUBLE, 1),
    [0x99] = IF(EQUAL_ZERO, INT), IF(NOT_EQUAL_ZERO, INT), IF(LESS_ZERO, INT),
             IF(GREATER_EQUAL_ZERO, INT), IF(GREATER_ZERO, INT), IF(LESS_EQUAL_ZERO, INT),
    [0x9f] = IF(EQUAL, INT), IF(NOT_EQUAL, INT), IF(LESS, INT),
             IF(GREATER_EQUAL, INT), IF(GREATER, INT), IF(LESS_EQUAL, INT),
    [0xa5] = IF(EQUAL, REFERENCE), IF(NOT_EQUAL, REFERENCE),
    [0xa7] = PLAIN(GOTO, JUMP, GOTO, VOID),
    [0xa8] = PLAIN(JSR, JUMP, GOTO, VOID),
    [0xa9] = PLAIN(RET, LOCAL, GOTO, VOID),
    [TABLE_SWITCH] = PLAIN(SWITCH, TABLE, SWITCH, INT),
    [0xab] = PLAIN(SWITCH, PAIRS, SWITCH, INT),
    [0xac] = EACH_TYPE(RETURN, NONE, RETURN), PLAIN(RETURN, NONE, RETURN, VOID),
    [0xb2] = PLAIN(FIELD, INDEX, GET_STATIC, VOID), PLAIN(FIELD, INDEX, PUT_STATIC, VOID),
    [0xb4] = PLAIN(FIELD, INDEX, GET_FIELD, VOID), PLAIN(FIELD, INDEX, PUT_FIELD, VOID),
    [0xb6] = PLAIN(INVOKE, INDEX, INVOKE_VIRTUAL, VOID),
    [0xb7] = PLAIN(INVOKE, INDEX, INVOKE_SPECIAL, VOID),
    [0xb8] = PLAIN(INVOKE, INDEX, INVOKE_STATIC, VOID),
    [0xb9] = PLAIN(INVOKE, INDEX_AND_PADDING, INVOKE_INTERFACE, VOID),
    [0xba] = PLAIN(INVOKE, INDEX_AND_PADDING, INVOKE_ADAPTER, VOID),
    [0xbb] = PLAIN(CLASS, INDEX, NEW, REFERENCE),
    [0xbc] = PLAIN(PRIMITIVE_ARRAY, SMALL_INDEX, NEW_ARRAY, REFERENCE),
    [0xbd] = PLAIN(CLASS, INDEX, NEW_ARRAY, REFERENCE),
    [0xbe] = OPERATION(ARRAY_LENGTH, INT),
    [0xbf] = OPERATION(THROW, REFERENCE),
    [0xc0] = PLAIN(CLASS, INDEX, CHECK_CAST, REFERENCE),
    [0xc1] = PLAIN(CLASS, INDEX, INSTANCE_OF, INT),
    [0xc2] = OPERATION(MONITOR_ENTER, REFERENCE), OPERATION(MONITOR_EXIT, REFERENCE),
    [0xc5] = PLAIN(MULTI_ARRAY, INDEX_AND_COUNT, NEW_MULTI_ARRAY, REFERENCE),
    [0xc6] = IF(EQUAL_ZERO, REFERENCE), IF(NOT_EQUAL_ZERO, REFERENCE),
    [0xc8] = PLAIN(GOTO, FAR_JUMP, GOTO, VOID),
    [0xc9] = PLAIN(JSR, FAR_JUMP, GOTO, VOID),
};
/* clang-format on */

static Reader reader_at(Bytes bytes, size_t offset) {
    Reader reader = reader_of(bytes);
    reader_take(&reader, offset);
    return reader;
}

static void read_switch(Reader *reader, Layout layout, JavaInstruction *instruction) {
    reader_take(reader, ALIGN_UP(reader->offset, 4) - reader->offset);
    instruction->operand = (int32_t)(instruction->pc + reader_u32(reader));
    int64_t count = (int32_t)reader_u32(reader);
    if (layout == LAYOUT_TABLE) {
        count = (int32_t)reader_u32(reader) - count + 1;
    }
    reader->failed |= count < (layout == LAYOUT_TABLE ? 1 : 0);
    reader_take(reader, (size_t)count * (layout == LAYOUT_TABLE ? 4 : 8));
    instruction->extra = (int32_t)count;
}

static void read_operands(Reader *reader, Layout layout, bool wide, JavaInstruction *instruction) {
    switch (layout) {
    case LAYOUT_NONE:
        break;
    case LAYOUT_LOCAL:
    case LAYOUT_SMALL_INDEX:
        instruction->operand = wide ? reader_u16(reader) : reader_u8(reader);
        break;
    case LAYOUT_LOCAL_AND_STEP:
        instruction->operand = wide ? reader_u16(reader) : reader_u8(reader);
        instruction->extra = wide ? (int16_t)reader_u16(reader) : (int8_t)reader_u8(reader);
        break;
    case LAYOUT_BYTE:
        instruction->operand = (int32_t)(int8_t)reader_u8(reader);
        break;
    case LAYOUT_SHORT:
        instruction->operand = (int16_t)reader_u16(reader);
        break;
    case LAYOUT_INDEX:
        instruction->operand = reader_u16(reader);
        break;
    case LAYOUT_INDEX_AND_COUNT:
        instruction->operand = reader_u16(reader);
        instruction->extra = reader_u8(reader);
        break;
    case LAYOUT_INDEX_AND_PADDING:
        instruction->operand = reader_u16(reader);
        reader_take(reader, 2);
        break;
    case LAYOUT_JUMP:
        instruction->operand = (int32_t)instruction->pc + (int16_t)reader_u16(reader);
        break;
    case LAYOUT_FAR_JUMP:
        instruction->operand = (int32_t)(instruction->pc + reader_u32(reader));
        break;
    case LAYOUT_TABLE:
    case LAYOUT_PAIRS:
        read_switch(reader, layout, instruction);
        break;
    }
}

JavaInstruction java_decode(Bytes bytecode, uint32_t pc) {
    Reader reader = reader_at(bytecode, pc);
    uint8_t first = reader_u8(&reader);
    bool wide = first == WIDE_PREFIX;
    Encoding encoding = encodings[wide ? reader_u8(&reader) : first];
    JavaInstruction instruction = {
        encoding.form, encoding.opcode, encoding.type, encoding.operand, encoding.extra, pc, 0};
    read_operands(&reader, encoding.layout, wide, &instruction);
    instruction.next = (uint32_t)reader.offset;
    if (reader.failed ||
        (wide && encoding.layout != LAYOUT_LOCAL && encoding.layout != LAYOUT_LOCAL_AND_STEP)) {
        instruction.form = FORM_INVALID;
    }
    return instruction;
}

bool java_falls_through(const JavaInstruction *instruction) {
    return (opcode_info[instruction->opcode].flags & OPCODE_ENDS) == 0;
}

SwitchCase java_switch_case(Bytes bytecode, const JavaInstruction *instruction, uint32_t index) {
    Reader reader = reader_at(bytecode, ALIGN_UP(instruction->pc + 1, 4) + 4);
    uint32_t key = reader_u32(&reader) + index;
    if (bytecode.data[instruction->pc] == TABLE_SWITCH) {
        reader_take(&reader, 4 + (size_t)index * 4);
    } else {
        reader_take(&reader, (size_t)index * 8);
        key = reader_u32(&reader);
    }
    return (SwitchCase){(int32_t)key, instruction->pc + reader_u32(&reader)};
}

uint32_t java_handler_count(const CodeAttribute *code) {
    return code->handlers.size / HANDLER_BYTES;
}

JavaHandler java_handler(const CodeAttribute *code, uint32_t index) {
    Reader reader = reader_at(code->handlers, (size_t)index * HANDLER_BYTES);
    JavaHandler handler;
    handler.start = reader_u16(&reader);
    handler.end = reader_u16(&reader);
    handler.target = reader_u16(&reader);
    handler.class_constant = reader_u16(&reader);
    return handler;
}

Type java_constant_type(const ClassFile *file, uint32_t index) {
    switch (index < file->constant_count ? file->tags[index] : CONSTANT_UNUSED) {
    case CONSTANT_INTEGER:
        return TYPE_INT;
    case CONSTANT_LONG:
        return TYPE_LONG;
    case CONSTANT_FLOAT:
        return TYPE_FLOAT;
    case CONSTANT_DOUBLE:
        return TYPE_DOUBLE;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_METHOD_TYPE:
        return TYPE_REFERENCE;
    case CONSTANT_DYNAMIC: {
        const Symbol *descriptor = class_file_member_reference(file, (uint16_t)index).descriptor;
        return type_widen(type_from_letter(descriptor->text[0]));
    }
    default:
        return TYPE_VOID;
    }
}

bool java_is_callable(const ClassFile *file, const JavaInstruction *call) {
    switch (call->opcode) {
    case OP_INVOKE_VIRTUAL:
        return class_file_has(file, call->operand, CONSTANT_METHOD);
    case OP_INVOKE_INTERFACE:
        return class_file_has(file, call->operand, CONSTANT_INTERFACE_METHOD);
    case OP_INVOKE_ADAPTER:
        return class_file_has(file, call->operand, CONSTANT_INVOKE_DYNAMIC);
    default:
        return class_file_has(file, call->operand, CONSTANT_METHOD) ||
               class_file_has(file, call->operand, CONSTANT_INTERFACE_METHOD);
    }
}

bool java_parse_signature(const Symbol *descriptor, JavaSignature *signature) {
    const char *next = descriptor->text + 1;
    signature->count = 0;
    for (; *next != ')'; next = descriptor_skip(next)) {
        if (signature->count == MAX_PARAMETERS) {
            return false;
        }
        signature->parameters[signature->count++] = type_widen(type_from_letter(*next));
    }
    signature->result = type_from_letter(next[1]);
    return true;
}
