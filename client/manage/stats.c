/* The commands about past launches: stats and explain. */
#include "client/manage/commands.h"
#include "client/manage/history.h"

#include <stdio.h>

#define NEWEST " ORDER BY started_us DESC, launch_id DESC LIMIT 1"

static const char apps_sql[] =
    "SELECT count(*) AS launches, sum(route = 'zygote') AS from_zygote,"
    "    round(avg(duration_us) / 1000, 1) AS mean_ms, sum(class_count) AS class_loads,"
    "    sum(from_image_count) AS from_image, sum(image = 'app') AS from_app_image,"
    "    round(100.0 * sum(from_image_count) / sum(class_count), 1) AS hit_percent, app"
    " FROM launch_history GROUP BY app ORDER BY launches DESC, app";

static const char loads_sql[] =
    "SELECT class, loader, from_image, source FROM class_loads"
    " WHERE launch_id = (SELECT launch_id FROM launch_history WHERE app = ?1" NEWEST ")"
    " ORDER BY position";

static const char last_launch_sql[] =
    "SELECT route, image, app, round(duration_us / 1000.0, 1) AS duration_ms, exit_status, signal,"
    "    class_count, from_image_count, recipe"
    " FROM launch_history" NEWEST;

static const char last_reasons_sql[] =
    "SELECT reason FROM reasons WHERE launch_id = (SELECT launch_id FROM launch_history" NEWEST ")"
    " ORDER BY position";

bool command_stats(const Invocation *invocation, Error *error) {
    const char *app = invocation->operands[0];
    if (app != NULL && (app[0] == '-' || invocation->operands[1] != NULL)) {
        return error_set(error, 0, "stats takes --json and the name of one app");
    }
    AUTO_HISTORY History history = {0};
    AUTO_JSON cJSON *result = cJSON_CreateObject();
    const char *key = app != NULL ? "classes" : "apps";
    if (!history_open(&invocation->paths, &history, error)) {
        return false;
    }
    output_add_text(result, "store", history.path);
    if (!history_query(&history, app != NULL ? loads_sql : apps_sql, app, result, key, error)) {
        return false;
    }
    const cJSON *rows = cJSON_GetObjectItem(result, key);
    if (app != NULL && rows->child == NULL) {
        return error_set(error, 0, "no class loads of %s are recorded; `vmctl stats` lists apps",
                         app);
    }
    if (invocation->json) {
        output_print_json(result);
    } else if (rows->child == NULL) {
        puts("No launch has been recorded.");
    } else {
        output_print_table(rows);
    }
    return true;
}

static void print_explanation(const cJSON *launch) {
    char text[96];
    output_print_line("app", output_text_of(launch, "app"));
    output_print_line("route", output_text_of(launch, "route"));
    output_print_line("image", output_text_of(launch, "image"));
    snprintf(text, sizeof text, "%.0f, of which %.0f from the image",
             output_number_of(launch, "class_count"), output_number_of(launch, "from_image_count"));
    output_print_line("classes", text);
    snprintf(text, sizeof text, "%.1f ms", output_number_of(launch, "duration_ms"));
    output_print_line("time", text);
    const cJSON *reason;
    cJSON_ArrayForEach(reason, cJSON_GetObjectItem(launch, "reasons")) {
        output_print_line("reason", reason->valuestring);
    }
}

bool command_explain(const Invocation *invocation, Error *error) {
    AUTO_HISTORY History history = {0};
    AUTO_JSON cJSON *found = cJSON_CreateObject();
    if (!history_open(&invocation->paths, &history, error) ||
        !history_query(&history, last_launch_sql, NULL, found, "launch", error) ||
        !history_query(&history, last_reasons_sql, NULL, found, "reasons", error)) {
        return false;
    }
    cJSON *launch = cJSON_GetObjectItem(found, "launch")->child;
    if (launch == NULL) {
        return error_set(error, 0, "no launch has been recorded; that takes a running daemon");
    }
    cJSON *reasons = cJSON_AddArrayToObject(launch, "reasons");
    const cJSON *row;
    cJSON_ArrayForEach(row, cJSON_GetObjectItem(found, "reasons")) {
        cJSON_AddItemToArray(reasons, cJSON_CreateString(output_text_of(row, "reason")));
    }
    if (invocation->json) {
        output_print_json(launch);
    } else {
        print_explanation(launch);
    }
    return true;
}
