/* daemon/store/schema.h: the store's tables and views. */
#pragma once

#include <sqlite3.h>

/* Brings the store to the present version, inside the caller's write transaction. Returns an
 * SQLite code, which is SQLITE_MISMATCH for a store that a later release has written. */
int schema_migrate(sqlite3 *database);
