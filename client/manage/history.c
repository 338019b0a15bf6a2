#include "client/manage/history.h"

#include "client/manage/control.h"
#include "proto/store_format.h"

#include <stdlib.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 2000 };

static bool fail(const History *history, Error *error) {
    return error_set(error, 0, "cannot read the store %s: %s", history->path,
                     sqlite3_errmsg(history->database));
}

static bool check_version(History *history, Error *error) {
    AUTO_JSON cJSON *result = cJSON_CreateObject();
    if (!history_query(history, "PRAGMA user_version", NULL, result, "rows", error)) {
        return false;
    }
    double version = output_number_of(result->child->child, "user_version");
    if (version == 0) {
        sqlite3_close(history->database); /* The daemon has yet to finish its first write. */
        history->database = NULL;
    } else if (version != STORE_FORMAT_VERSION) {
        return error_set(error, 0, "the store %s has version %.0f, and this release reads %d",
                         history->path, version, STORE_FORMAT_VERSION);
    }
    return true;
}

bool history_open(const Paths *paths, History *history, Error *error) {
    AUTO_FRAME Frame answer = {0};
    history->path = paths_join(paths->state, PATHS_STORE);
    if (!control_get_status(paths, &answer, error)) {
        return false;
    }
    if (access(history->path, F_OK) != 0) {
        return true;
    }
    /* Only a connection that may write removes the write-ahead log's files when it closes. */
    if (sqlite3_open_v2(history->path, &history->database, SQLITE_OPEN_READWRITE, NULL) !=
            SQLITE_OK ||
        sqlite3_busy_timeout(history->database, BUSY_TIMEOUT_MS) != SQLITE_OK ||
        sqlite3_exec(history->database, "BEGIN", NULL, NULL, NULL) != SQLITE_OK) {
        return fail(history, error);
    }
    return check_version(history, error);
}

void history_close(History *history) {
    sqlite3_close(history->database);
    free(history->path);
}

static cJSON *read_column(sqlite3_stmt *query, int column) {
    switch (sqlite3_column_type(query, column)) {
    case SQLITE_INTEGER:
    case SQLITE_FLOAT:
        return cJSON_CreateNumber(sqlite3_column_double(query, column));
    case SQLITE_TEXT:
        return output_make_text((const char *)sqlite3_column_text(query, column));
    default:
        return cJSON_CreateNull();
    }
}

bool history_query(const History *history, const char *sql, const char *text, cJSON *object,
                   const char *key, Error *error) {
    cJSON *rows = cJSON_AddArrayToObject(object, key);
    if (history->database == NULL) {
        return true;
    }
    sqlite3_stmt *query;
    if (sqlite3_prepare_v2(history->database, sql, -1, &query, NULL) != SQLITE_OK) {
        return fail(history, error);
    }
    if (text != NULL) {
        sqlite3_bind_text(query, 1, text, -1, SQLITE_STATIC);
    }
    while (sqlite3_step(query) == SQLITE_ROW) {
        cJSON *row = output_add_row(rows);
        for (int column = 0; column < sqlite3_column_count(query); column++) {
            cJSON_AddItemToObject(row, sqlite3_column_name(query, column),
                                  read_column(query, column));
        }
    }
    return sqlite3_finalize(query) == SQLITE_OK || fail(history, error);
}
