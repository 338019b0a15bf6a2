#include "openjdk/class_path_search.h"

#include "base/text.h"
#include "heap/heap.h"
#include "invoke/invoke.h"
#include "link/java_string.h"
#include "link/link.h"
#include "link/loader.h"
#include "openjdk/jar_names.h"
#include "openjdk/signed_jars.h"
#include "openjdk/zip_source.h"

#define BUCKET_COUNT (1U << 18)
#define SEARCH_DESCRIPTOR "(Ljava/lang/String;Z)Ljdk/internal/loader/Resource;"

typedef LIST(uint32_t) Positions; /* On the class path, in rising order. */

typedef struct {
    const Package *package;
    const Symbol *source;
    const Symbol *name;
} Precedent;

static Arena arena;
static Table precedents;
static const Method *search_method;
static Method *get_loader_method;
/* For each loader that has been examined, the source of its classes. NULL unless it is a plain jar.
 */
static LIST(const Symbol *) sources;
static Positions *jars_by_hash;
static Positions other_loaders; /* These may have any file. */

void class_path_search_begin(Thread *self) {
    const Class *class = known_class(self, KNOWN_URLClassPath);
    get_loader_method = class_find_method(
        class, symbol_of("getLoader"), symbol_of("(I)Ljdk/internal/loader/URLClassPath$Loader;"));
    search_method =
        class_find_method(class, symbol_of("getResource"), symbol_of(SEARCH_DESCRIPTOR));
    jars_by_hash = ARENA_NEW(&arena, Positions, BUCKET_COUNT);
}

static Object *application_class_path(void) {
    return KNOWN_GET(loader_object(loader_application()), BuiltinClassLoader_ucp);
}

bool class_path_search_replaces(const Method *method, const Value *arguments) {
    return method == search_method && arguments[0].l == application_class_path();
}

static Positions *bucket_of(Bytes name) {
    return &jars_by_hash[jar_name_hash_of_file(name) % BUCKET_COUNT];
}

/* NULL unless the loader is that of a jar which has no index to send a search elsewhere. */
static const Object *find_zip_source(const Object *loader) {
    const Object *source = zip_source_of_loader(loader);
    if (source == NULL) {
        return NULL;
    }
    const Field *index = class_find_field(object_class(loader), symbol_of("index"),
                                          symbol_of("Ljdk/internal/util/jar/JarIndex;"));
    return object_get_ref(loader, index->offset) == NULL ? source : NULL;
}

static void add_position(Positions *positions, uint32_t position) {
    if (positions->count == 0 || positions->items[positions->count - 1] != position) {
        LIST_APPEND(&arena, *positions, position);
    }
}

static const Symbol *source_of(Thread *self, Handle loader) {
    HANDLE_SCOPE(self);
    Handle url = handle_new(self, KNOWN_GET(handle_get(loader), JarLoader_csu));
    Object *text = known_call(self, KNOWN_Object_toString, url).l;
    return thread_take_exception(self) != NULL ? NULL : string_to_symbol(NULL, text);
}

static void examine_next(Thread *self, Handle loader) {
    uint32_t position = sources.count;
    LIST_APPEND(&arena, sources, NULL);
    const Object *zip = find_zip_source(handle_get(loader));
    const Object *array = zip == NULL ? NULL : KNOWN_GET(zip, ZipSource_cen);
    if (array == NULL) {
        add_position(&other_loaders, position);
        return;
    }
    Reader names = jar_names_of((Bytes){array_data(array), (uint32_t)array_length(array)});
    for (Bytes name; jar_names_next(&names, &name);) {
        add_position(bucket_of(name), position);
    }
    if (!zip_source_is_signed(zip)) {
        sources.items[position] = source_of(self, loader);
    }
}

/* Failing that, the first that has yet to be examined. */
static uint32_t first_from(const Positions *positions, uint32_t start) {
    FOR_EACH(position, *positions) {
        if (position >= start) {
            return position;
        }
    }
    return sources.count;
}

typedef struct {
    Handle name;
    const Positions *jars;
    uint32_t next_position;
    Handle loader;
} Search;

static Search begin_search(Thread *self, Object *name) {
    SCOPED_ARENA(scratch);
    const char *text = string_to_utf(&scratch, name);
    return (Search){.name = handle_new(self, name),
                    .jars = bucket_of((Bytes){(const uint8_t *)text, (uint32_t)strlen(text)}),
                    .loader = handle_new(self, NULL)};
}

/* Moves on to the next loader that may have the file. False at the end, or with an exception. */
static bool advance(Thread *self, Search *search) {
    HANDLE_SCOPE(self);
    uint32_t position = MIN(first_from(search->jars, search->next_position),
                            first_from(&other_loaders, search->next_position));
    search->next_position = position + 1;
    Handle class_path = handle_new(self, application_class_path());
    handle_set(search->loader, invoke_with_array(self, get_loader_method, INVOKE_EXACT, class_path,
                                                 &(jvalue){.i = (jint)position})
                                   .l);
    if (thread_has_exception(self) || handle_get(search->loader) == NULL) {
        return false;
    }
    if (position == sources.count) {
        examine_next(self, search->loader);
    }
    return true;
}

static Object *ask_for_resource(Thread *self, const Search *search, bool checks_access) {
    const jvalue question[] = {{.l = (jobject)search->name}, {.z = checks_access}};
    Method *ask = class_find_method(object_class(handle_get(search->loader)), search_method->name,
                                    search_method->descriptor);
    return invoke_with_array(self, ask, INVOKE_EXACT, search->loader, question).l;
}

Value class_path_search(Thread *self, const Value *arguments) {
    HANDLE_SCOPE(self);
    bool checks_access = arguments[2].i != 0;
    for (Search search = begin_search(self, arguments[1].l); advance(self, &search);) {
        Object *resource = ask_for_resource(self, &search, checks_access);
        if (resource != NULL &&
            signed_jars_withhold(handle_get(search.loader), handle_get(search.name))) {
            break;
        }
        if (thread_has_exception(self) || resource != NULL) {
            return (Value){.l = resource};
        }
    }
    return NO_VALUE;
}

static Handle jar_of(Thread *self, const Search *search) {
    return handle_new(self, KNOWN_GET(handle_get(search->loader), JarLoader_jar));
}

/* The first loader's entry for the file, if that loader is a plain jar's. */
static Object *find_entry(Thread *self, Search *search) {
    HANDLE_SCOPE(self);
    while (advance(self, search)) {
        bool is_plain = sources.items[search->next_position - 1] != NULL;
        Object *found =
            is_plain
                ? known_call(self, KNOWN_JarFile_getEntry, jar_of(self, search), search->name).l
                : ask_for_resource(self, search, false);
        if (found != NULL || thread_has_exception(self)) {
            return is_plain ? found : NULL;
        }
    }
    return NULL;
}

static bool is_precedent_for(const void *item, const void *key) {
    const Precedent *precedent = item;
    const Precedent *wanted = key;
    return precedent->package == wanted->package && precedent->source == wanted->source;
}

/* A class that the library has defined in that package and from that source. Failing that, the one
 * that is wanted is to serve next time. */
static const Class *find_precedent(Precedent wanted) {
    uint32_t hash = table_hash_address(wanted.package) ^ wanted.source->hash;
    Precedent *precedent = table_find(&precedents, hash, is_precedent_for, &wanted);
    if (precedent == NULL) {
        table_add(&precedents, hash, space_copy(SPACE_CONSTANT, &wanted, sizeof wanted));
        return NULL;
    }
    const Class *class = loader_find_class(loader_application(), precedent->name);
    if (class == NULL || class->package != wanted.package || class->source != wanted.source) {
        precedent->name = wanted.name;
        return NULL;
    }
    return class;
}

static Class *define_like(Thread *self, const Class *precedent, const Symbol *name,
                          const Object *array) {
    SCOPED_ARENA(scratch);
    uint32_t size = (uint32_t)array_length(array);
    ClassDefinition definition = {
        .loader = precedent->loader,
        .name = name,
        .bytes = {memcpy(arena_allocate(&scratch, size), array_data(array), size), size},
        .source = precedent->source->text,
        .protection_domain = handle_new(self, class_protection_domain(precedent)),
    };
    return link_define_class(self, &definition);
}

/* All that the library checks or records for a class depends only on its package and its jar: the
 * seal, the signers and the protection domain. It is left to report any trouble with the jar. */
Class *class_path_search_define(Thread *self, const Symbol *name) {
    const Package *package =
        search_method == NULL ? NULL : package_find_for_class(loader_application(), name);
    if (package == NULL || package->first_class == NULL || package->module->name != NULL ||
        loader_find_class(loader_boot(), name) != NULL) {
        return NULL;
    }
    HANDLE_SCOPE(self);
    SCOPED_ARENA(scratch);
    Object *file = string_from_utf(self, text_format(&scratch, "%s.class", name->text));
    if (file == NULL) {
        return NULL;
    }
    Search search = begin_search(self, file);
    Handle entry = handle_new(self, find_entry(self, &search));
    if (thread_take_exception(self) != NULL || handle_get(entry) == NULL) {
        return NULL;
    }
    const Class *precedent =
        find_precedent((Precedent){package, sources.items[search.next_position - 1], name});
    if (precedent == NULL) {
        return NULL;
    }
    const Object *bytes = known_call(self, KNOWN_JarFile_getBytes, jar_of(self, &search), entry).l;
    return thread_take_exception(self) != NULL ? NULL : define_like(self, precedent, name, bytes);
}
