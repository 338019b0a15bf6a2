/* client/manage/history.h: reading the store. */
#pragma once

#include "client/manage/output.h"
#include "proto/paths.h"

#include <sqlite3.h>

#define AUTO_HISTORY __attribute__((cleanup(history_close)))

typedef struct {
    char *path;
    sqlite3 *database; /* NULL if nothing has been recorded. */
} History;

/* Has the daemon write what it holds, then opens a snapshot of the store. */
bool history_open(const Paths *paths, History *history, Error *error);
void history_close(History *history);

/* Adds an array to `object`, with an object for each row. `text` is bound to ?1 if there is one. */
bool history_query(const History *history, const char *sql, const char *text, cJSON *object,
                   const char *key, Error *error);
