#include "daemon/store/store.h"

#include "daemon/log.h"
#include "daemon/store/schema.h"
#include "proto/paths.h"
#include "proto/store_format.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <xxhash.h>

enum { BUSY_TIMEOUT_MS = 200, KEPT_LAUNCHES = 100000 };

/* Parameter types: t is text, i an int64_t, n an int64_t that is NULL if negative, d a digest. */
#define STATEMENTS(X) /* name, parameter types, SQL */                                             \
    X(FIND_APP, "t", "SELECT id FROM apps WHERE name = ?")                                         \
    X(ADD_APP, "t", "INSERT INTO apps (name) VALUES (?)")                                          \
    X(FIND_RECIPE, "t", "SELECT id FROM recipes WHERE text = ?")                                   \
    X(ADD_RECIPE, "t", "INSERT INTO recipes (text) VALUES (?)")                                    \
    X(FIND_ORIGIN, "tt", "SELECT id FROM origins WHERE loader = ? AND source = ?")                 \
    X(ADD_ORIGIN, "tt", "INSERT INTO origins (loader, source) VALUES (?, ?)")                      \
    X(FIND_CLASS, "ti", "SELECT id FROM classes WHERE name = ? AND origin_id = ?")                 \
    X(ADD_CLASS, "ti", "INSERT INTO classes (name, origin_id) VALUES (?, ?)")                      \
    X(FIND_LIST, "d", "SELECT id FROM load_lists WHERE digest = ?")                                \
    X(ADD_LIST, "dii",                                                                             \
      "INSERT INTO load_lists (digest, class_count, from_image_count) VALUES (?, ?, ?)")           \
    X(ADD_LOAD, "iiii",                                                                            \
      "INSERT INTO loads (list_id, position, class_id, from_image) VALUES (?, ?, ?, ?)")           \
    X(SUM_UP_LIST, "i",                                                                            \
      "WITH loaded AS (SELECT position, name, kind, from_image FROM loads"                         \
      "    JOIN classes ON classes.id = class_id JOIN origins ON origins.id = origin_id"           \
      "    WHERE list_id = ?1 AND kind IN ('jdk', 'jar'))"                                         \
      "UPDATE load_lists SET missed_count = (SELECT count(*) FROM loaded WHERE NOT from_image),"   \
      "    first_jar_class = (SELECT name FROM loaded WHERE kind = 'jar' ORDER BY position)"       \
      "WHERE id = ?1")                                                                             \
    X(COUNT_MISSES, "i", "SELECT missed_count FROM load_lists WHERE id = ?")                       \
    X(ADD_LAUNCH, "iniittnnni",                                                                    \
      "INSERT INTO launches (app_id, recipe_id, started_us, duration_us, route, image,"            \
      " exit_status, signal, peak_memory_kb, list_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")      \
    X(ADD_REASON, "iit", "INSERT INTO reasons (launch_id, position, reason) VALUES (?, ?, ?)")     \
    X(PRUNE, "i", "DELETE FROM launches WHERE id <= (SELECT max(id) FROM launches) - ?")

#define AS_ENUM(name, types, sql) STATEMENT_##name,
typedef enum { STATEMENTS(AS_ENUM) STATEMENT_COUNT } Statement;

#define AS_DEFINITION(name, types, sql) {types, sql},
static const struct {
    const char *types;
    const char *sql;
} definitions[] = {STATEMENTS(AS_DEFINITION)};

/* Failure is sticky: once `result` is not SQLITE_OK, every operation does nothing. */
typedef struct {
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    int result;
    size_t instructive_count;
} Store;

static void execute(Store *store, const char *sql) {
    if (store->result == SQLITE_OK) {
        store->result = sqlite3_exec(store->database, sql, NULL, NULL, NULL);
    }
}

static void bind_parameters(sqlite3_stmt *statement, const char *types, va_list values) {
    for (int index = 1; *types != '\0'; index++, types++) {
        if (*types == 't') {
            sqlite3_bind_text(statement, index, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else if (*types == 'd') {
            sqlite3_bind_blob(statement, index, va_arg(values, const XXH128_canonical_t *),
                              sizeof(XXH128_canonical_t), SQLITE_STATIC);
        } else {
            int64_t number = va_arg(values, int64_t);
            if (*types == 'n' && number < 0) {
                sqlite3_bind_null(statement, index);
            } else {
                sqlite3_bind_int64(statement, index, number);
            }
        }
    }
}

/* Returns the id that was found or inserted, or 0. */
static int64_t run(Store *store, Statement name, ...) {
    sqlite3_stmt **statement = &store->statements[name];
    if (store->result == SQLITE_OK && *statement == NULL) {
        store->result =
            sqlite3_prepare_v2(store->database, definitions[name].sql, -1, statement, NULL);
    }
    if (store->result != SQLITE_OK) {
        return 0;
    }
    va_list values;
    va_start(values, name);
    bind_parameters(*statement, definitions[name].types, values);
    va_end(values);

    int64_t id = sqlite3_step(*statement) == SQLITE_ROW ? sqlite3_column_int64(*statement, 0) : 0;
    store->result = sqlite3_reset(*statement);
    return sqlite3_stmt_readonly(*statement) ? id : sqlite3_last_insert_rowid(store->database);
}

#define FIND_OR_ADD(store, KIND, ...)                                                              \
    (run(store, STATEMENT_FIND_##KIND, __VA_ARGS__)                                                \
         ?: run(store, STATEMENT_ADD_##KIND, __VA_ARGS__))

static bool has_known_origins(const Wire__ClassLoads *list) {
    for (size_t i = 0; i < list->n_loads; i++) {
        if (list->loads[i]->origin >= list->n_origins) {
            return false;
        }
    }
    return true;
}

static int64_t add_list(Store *store, const XXH128_canonical_t *digest,
                        const Wire__ClassLoads *list) {
    AUTO_FREE int64_t *origin_ids = memory_zeroed(list->n_origins * sizeof *origin_ids);
    for (size_t i = 0; i < list->n_origins; i++) {
        const Wire__Origin *origin = list->origins[i];
        origin_ids[i] = FIND_OR_ADD(store, ORIGIN, origin->loader, origin->source);
    }
    int64_t count = (int64_t)list->n_loads;
    int64_t from_image_count = 0;
    for (int64_t i = 0; i < count; i++) {
        from_image_count += list->loads[i]->from_image != 0;
    }
    int64_t list_id = run(store, STATEMENT_ADD_LIST, digest, count, from_image_count);
    for (int64_t position = 0; position < count; position++) {
        const Wire__ClassLoad *load = list->loads[position];
        int64_t class_id = FIND_OR_ADD(store, CLASS, load->name, origin_ids[load->origin]);
        run(store, STATEMENT_ADD_LOAD, list_id, position, class_id, (int64_t)load->from_image);
    }
    run(store, STATEMENT_SUM_UP_LIST, list_id);
    return list_id;
}

/* Most launches of an app load the same classes in the same order, and so share one list.
 * Returns 0 for a garbled one. */
static int64_t find_or_add_list(Store *store, ProtobufCBinaryData packed) {
    XXH128_canonical_t digest;
    XXH128_canonicalFromHash(&digest, XXH3_128bits(packed.data, packed.len));
    int64_t id = run(store, STATEMENT_FIND_LIST, &digest);
    if (id != 0) {
        return id;
    }
    Wire__ClassLoads *list = wire__class_loads__unpack(NULL, packed.len, packed.data);
    if (list != NULL) {
        id = has_known_origins(list) ? add_list(store, &digest, list) : 0;
        wire__class_loads__free_unpacked(list, NULL);
    }
    return id;
}

static const char *image_kind(const Wire__Record *record) {
    if (record->used_app_image) {
        return "app";
    }
    return record->used_image ? "boot" : "none";
}

static void add_launch(Store *store, const Wire__Record *record) {
    int64_t list_id = find_or_add_list(store, record->class_loads);
    if (list_id == 0) {
        return;
    }
    int status = record->wait_status;
    int64_t exit_status = status >= 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    int64_t signal_number = status >= 0 && WIFSIGNALED(status) ? WTERMSIG(status) : -1;
    int64_t peak_memory_kb = record->peak_memory_kb > 0 ? record->peak_memory_kb : -1;
    int64_t app_id = FIND_OR_ADD(store, APP, record->app);
    int64_t recipe_id = record->recipe[0] != '\0' ? FIND_OR_ADD(store, RECIPE, record->recipe) : -1;
    if (recipe_id > 0 && run(store, STATEMENT_COUNT_MISSES, list_id) >= STORE_FEWEST_MISSES) {
        store->instructive_count++;
    }
    int64_t id = run(store, STATEMENT_ADD_LAUNCH, app_id, recipe_id, record->started_us,
                     record->duration_us, record->forked ? "zygote" : "in-process",
                     image_kind(record), exit_status, signal_number, peak_memory_kb, list_id);
    for (size_t i = 0; i < record->n_reasons; i++) {
        run(store, STATEMENT_ADD_REASON, id, (int64_t)i, record->reasons[i]);
    }
}

static void write_transaction(Store *store, const ProtobufCBinaryData *records, size_t count) {
    execute(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
    if (store->result == SQLITE_OK) {
        store->result = schema_migrate(store->database);
    }
    for (size_t i = 0; i < count; i++) {
        Wire__Record *record = wire__record__unpack(NULL, records[i].len, records[i].data);
        if (record != NULL) {
            add_launch(store, record);
            wire__record__free_unpacked(record, NULL);
        }
    }
    run(store, STATEMENT_PRUNE, (int64_t)KEPT_LAUNCHES);
    execute(store, "COMMIT");
}

static int write_file(const char *path, const ProtobufCBinaryData *records, size_t count,
                      size_t *instructive_count) {
    Store store = {0};
    store.result = sqlite3_open(path, &store.database);
    sqlite3_busy_timeout(store.database, BUSY_TIMEOUT_MS);
    write_transaction(&store, records, count);
    for (size_t i = 0; i < STATEMENT_COUNT; i++) {
        sqlite3_finalize(store.statements[i]);
    }
    sqlite3_close(store.database);
    *instructive_count = store.instructive_count;
    return store.result;
}

static void set_aside(const char *path) {
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char from[PATH_MAX];
        char to[PATH_MAX];
        snprintf(from, sizeof from, "%s%s", path, suffixes[i]);
        snprintf(to, sizeof to, "%s.corrupt%s", path, suffixes[i]);
        rename(from, to);
    }
    log_line("the store is corrupt, and is set aside as %s.corrupt", path);
}

bool store_write(const char *directory, const ProtobufCBinaryData *records, size_t count,
                 size_t *instructive_count, Error *error) {
    if (!paths_check_private(directory, error)) {
        return false;
    }
    AUTO_FREE char *path = paths_join(directory, PATHS_STORE);
    int result = write_file(path, records, count, instructive_count);
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) {
        set_aside(path);
        result = write_file(path, records, count, instructive_count);
    }
    switch (result) {
    case SQLITE_OK:
        return true;
    case SQLITE_BUSY:
        return error_set(error, EBUSY, "%s is locked", path);
    case SQLITE_MISMATCH:
        return error_set(error, 0, "%s is from a later release", path);
    default:
        return error_set(error, 0, "%s: %s", path, sqlite3_errstr(result));
    }
}
