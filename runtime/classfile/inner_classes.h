/* runtime/classfile/inner_classes.h: reading the InnerClasses attribute of a parsed file. */
#pragma once

#include "base/reader.h"
#include "classfile/class_file.h"

typedef struct {
    uint16_t inner; /* Indexes into the pool. */
    uint16_t outer; /* 0 unless it is a member class. */
    uint16_t name;  /* 0 if it is anonymous. */
    uint16_t access;
} InnerClass;

Reader inner_classes_open(const ClassFile *file);
bool inner_classes_next(Reader *reader, InnerClass *entry);
/* The entry that describes the file's own class; false if it is a top-level one. */
bool inner_classes_find_own(const ClassFile *file, InnerClass *entry);
/* What the source declared, as Class.getModifiers gives it. */
uint16_t class_file_modifiers(const ClassFile *file);
