#include "openjdk/image_inputs.h"

#include "base/jdk.h"
#include "base/text.h"
#include "image/sources.h"
#include "image/stamp.h"
#include "link/java_string.h"
#include "openjdk/known.h"
#include "openjdk/launch_state.h"
#include "openjdk/modules_file.h"
#include "openjdk/signed_jars.h"

/* Each library whose function offsets an image may hold. */
static const char *const jdk_files[] = {
    "lib/libjava.so", "lib/libjimage.so", "lib/libnet.so", "lib/libnio.so", "lib/libzip.so",
};

void image_inputs_add_jdk(void) {
    stamp_add_indexed_input(MODULES_FILE_PATH, modules_file_read_index_size());
    for (size_t i = 0; i < COUNT_OF(jdk_files); i++) {
        stamp_add_input(jdk_file(jdk_files[i]).text);
    }
}

static const char *refusal;

const char *image_inputs_refusal(void) {
    return refusal ?: signed_jars_refusal();
}

static const char *plain_text(Arena *arena, const Object *path) {
    const char *text = string_to_utf(arena, path);
    if (strlen(text) != (size_t)string_length(path)) {
        launch_state_reject(text, "is not ASCII, so its meaning depends on the locale");
    }
    return text;
}

static void add_module_member(const Object *directory, const Object *name) {
    SCOPED_ARENA(arena);
    const Object *bytes = KNOWN_GET(directory, UnixPath_path);
    stamp_add_input(text_format(&arena, "%.*s/%s", array_length(bytes),
                                (const char *)array_data(bytes), plain_text(&arena, name)));
}

/* A class path's loaders ask whether a file exists before they read it in any way, and the
 * reader of an exploded module turns the name into a path. */
void image_inputs_watch_call(const Method *method, const Value *arguments) {
    if (method->owner == known_classes[KNOWN_SignatureFileVerifier] &&
        symbol_is(method->name, "<init>")) {
        refusal =
            "app images do not support signed jars that are modules or that an index leads to";
    }
    if (method->owner == known_classes[KNOWN_UnixFileSystem] &&
        symbol_is(method->name, "getBooleanAttributes0")) {
        SCOPED_ARENA(arena);
        sources_note_probe(plain_text(&arena, KNOWN_GET(arguments[1].l, File_path)));
    } else if (symbol_is(method->name, "toFilePath") &&
               symbol_is(method->owner->name, "jdk/internal/module/Resources")) {
        add_module_member(arguments[0].l, arguments[1].l);
    }
}
