#include "daemon/store/schema.h"

#include "proto/store_format.h"
#include "proto/support.h"

/* Step n takes a store from user_version n to n + 1. A released step is never edited. */
static const char *const steps[] = {
    "CREATE TABLE apps ("
    "    id INTEGER PRIMARY KEY,"
    "    name TEXT NOT NULL);"
    "CREATE UNIQUE INDEX apps_by_name ON apps (name);"

    "CREATE TABLE recipes ("
    "    id INTEGER PRIMARY KEY,"
    "    text TEXT NOT NULL UNIQUE);"

    "CREATE TABLE origins ("
    "    id INTEGER PRIMARY KEY,"
    "    loader TEXT NOT NULL,"
    "    source TEXT NOT NULL,"
    "    kind TEXT AS (CASE"
    "        WHEN loader NOT IN ('boot', 'platform', 'app') THEN 'other'"
    "        WHEN source GLOB 'jrt:/*' THEN 'jdk'"
    "        WHEN source GLOB 'file:*[^/]' THEN 'jar'"
    "        ELSE 'other' END) STORED,"
    "    UNIQUE (loader, source));"

    "CREATE TABLE classes ("
    "    id INTEGER PRIMARY KEY,"
    "    name TEXT NOT NULL,"
    "    origin_id INTEGER NOT NULL REFERENCES origins,"
    "    UNIQUE (name, origin_id));"
    "CREATE INDEX classes_by_origin ON classes (origin_id);"

    "CREATE TABLE load_lists ("
    "    id INTEGER PRIMARY KEY,"
    "    digest BLOB NOT NULL UNIQUE,"
    "    class_count INTEGER NOT NULL,"
    "    from_image_count INTEGER NOT NULL,"
    "    missed_count INTEGER NOT NULL DEFAULT 0,"
    "    first_jar_class TEXT);"

    "CREATE TABLE loads ("
    "    list_id INTEGER NOT NULL REFERENCES load_lists,"
    "    position INTEGER NOT NULL,"
    "    class_id INTEGER NOT NULL REFERENCES classes,"
    "    from_image INTEGER NOT NULL,"
    "    PRIMARY KEY (list_id, position)) WITHOUT ROWID;"

    "CREATE TABLE launches ("
    "    id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "    app_id INTEGER NOT NULL REFERENCES apps,"
    "    recipe_id INTEGER REFERENCES recipes,"
    "    started_us INTEGER NOT NULL,"
    "    duration_us INTEGER NOT NULL,"
    "    route TEXT NOT NULL,"
    "    image TEXT NOT NULL,"
    "    exit_status INTEGER,"
    "    signal INTEGER,"
    "    peak_memory_kb INTEGER,"
    "    list_id INTEGER NOT NULL REFERENCES load_lists);"
    "CREATE INDEX launches_by_start ON launches (started_us);"
    "CREATE INDEX launches_by_list ON launches (list_id);"
    "CREATE INDEX launches_by_recipe ON launches (recipe_id);"

    "CREATE TABLE reasons ("
    "    launch_id INTEGER NOT NULL REFERENCES launches,"
    "    position INTEGER NOT NULL,"
    "    reason TEXT NOT NULL,"
    "    PRIMARY KEY (launch_id, position)) WITHOUT ROWID;"

    "CREATE TRIGGER launch_deleted AFTER DELETE ON launches BEGIN"
    "    DELETE FROM reasons WHERE launch_id = old.id;"
    "    DELETE FROM load_lists WHERE id = old.list_id"
    "        AND NOT EXISTS (SELECT 1 FROM launches WHERE list_id = old.list_id);"
    "    DELETE FROM recipes WHERE id = old.recipe_id"
    "        AND NOT EXISTS (SELECT 1 FROM launches WHERE recipe_id = old.recipe_id);"
    "END;"
    "CREATE TRIGGER load_list_deleted AFTER DELETE ON load_lists BEGIN"
    "    DELETE FROM loads WHERE list_id = old.id;"
    "END;"

    "CREATE VIEW launch_history AS"
    "    SELECT launches.id AS launch_id, apps.name AS app, started_us, duration_us, route, image,"
    "        exit_status, signal, peak_memory_kb, class_count, from_image_count, missed_count,"
    "        recipes.text AS recipe"
    "    FROM launches JOIN apps ON apps.id = app_id JOIN load_lists ON load_lists.id = list_id"
    "    LEFT JOIN recipes ON recipes.id = recipe_id;"

    "CREATE VIEW class_loads AS"
    "    SELECT launches.id AS launch_id, position, classes.name AS class, loader, source,"
    "        from_image"
    "    FROM launches JOIN loads USING (list_id) JOIN classes ON classes.id = class_id"
    "    JOIN origins ON origins.id = origin_id;",
};

_Static_assert(COUNT_OF(steps) == STORE_FORMAT_VERSION, "each version has one step");

static int read_version(sqlite3 *database, int *version) {
    sqlite3_stmt *query;
    int result = sqlite3_prepare_v2(database, "PRAGMA user_version", -1, &query, NULL);
    if (result != SQLITE_OK) {
        return result;
    }
    sqlite3_step(query);
    *version = sqlite3_column_int(query, 0);
    return sqlite3_finalize(query);
}

int schema_migrate(sqlite3 *database) {
    int version = 0;
    int result = read_version(database, &version);
    if (version < 0 || version > STORE_FORMAT_VERSION) {
        return SQLITE_MISMATCH;
    }
    for (; result == SQLITE_OK && version < STORE_FORMAT_VERSION; version++) {
        char *step = sqlite3_mprintf("%s PRAGMA user_version = %d", steps[version], version + 1);
        result = step != NULL ? sqlite3_exec(database, step, NULL, NULL, NULL) : SQLITE_NOMEM;
        sqlite3_free(step);
    }
    return result;
}
