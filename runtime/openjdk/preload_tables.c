#include "openjdk/preload_tables.h"

#include <stddef.h>

const char *const preloaded_classes[] = {
    /* The core of java.base. */
    "java/io/*",
    "java/lang/**",
    "java/math/*",
    "java/nio/**",
    "java/text/**",
    "java/time/**",
    "java/util/*",
    "java/util/concurrent/**",
    "java/util/function/*",
    "java/util/jar/*",
    "java/util/regex/*",
    "java/util/stream/*",
    "java/util/zip/*",
    "java/net/UR*",
    "jdk/internal/jimage/*",
    "jdk/internal/loader/*",
    "jdk/internal/math/*",
    "jdk/internal/misc/*",
    "jdk/internal/module/*",
    "jdk/internal/org/objectweb/asm/*",
    "jdk/internal/ref/*",
    "jdk/internal/reflect/*",
    "jdk/internal/util/*",
    "sun/invoke/**",
    "sun/launcher/*",
    "sun/net/www/*",
    "sun/net/www/protocol/file/*",
    "sun/net/www/protocol/jar/*",
    "sun/net/www/protocol/jrt/*",
    "sun/nio/ch/File*",
    "sun/nio/fs/*",
    "sun/reflect/**",
    "sun/util/calendar/*",
    "sun/util/cldr/*",
    "sun/util/locale/**",
    "sun/util/resources/*",
    "!java/lang/instrument/*",
    "!java/lang/management/*",
    "!java/lang/invoke/VarHandleByteArrayAs*",
    "!java/lang/invoke/MemoryAccess*",
    /* What launching a source file needs. */
    "com/sun/source/tree/*",
    "com/sun/source/util/*",
    "com/sun/tools/javac/**",
    "javax/annotation/processing/*",
    "javax/lang/model/**",
    "javax/tools/*",
    "jdk/internal/jrtfs/*",
    "jdk/nio/zipfs/*",
    "!com/sun/tools/javac/resources/*_*",
    NULL,
};

const char *const initialized_classes[] = {
    NULL,
};

const char *const pure_bootstraps[] = {
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/StringConcatFactory",
    "java/lang/runtime/ObjectMethods",
    NULL,
};
