#include "image/selection.h"

#include "base/options.h"
#include "base/processor.h"
#include "base/text.h"
#include "bytecode/probe.h"
#include "compiler/compiler.h"
#include "image/dropping.h"
#include "image/image_file.h"
#include "image/recipe.h"
#include "image/sources.h"
#include "jvmti/agent.h"
#include "link/uses.h"
#include "openjdk/launch_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static Arena arena;
static const char *app_directory;
static const char *recipe;
static const char *refusal;

ZvmAppKey zvm_app_key(const char *app_recipe) {
    ZvmAppKey key;
    snprintf(key.text, sizeof key.text, "%016" PRIx64,
             (uint64_t)XXH3_64bits(app_recipe, strlen(app_recipe)));
    return key;
}

void selection_set_app_directory(const char *directory) {
    app_directory = directory;
}

static const char *find_refusal(void) {
    if (options.images_off) {
        return "-Xshare:off";
    }
    if (options.verification == VERIFICATION_ALL) {
        return "-Xverify:all";
    }
    return (options.agents.count == 0 ? NULL : agents_need_real_boot()) ?: launch_state_refusal();
}

static bool keep_if_usable(void (*unmap)(void)) {
    const char *reason = find_refusal();
    if (reason != NULL) {
        refusal = reason;
        recipe = NULL;
        unmap();
    }
    return reason == NULL;
}

static bool map_app_image(void) {
    static ZvmError error;
    const char *path = text_format(&arena, "%s/%s.img", app_directory, zvm_app_key(recipe).text);
    /* An agent could list the classes that are dropped. */
    if (image_map_app(path, recipe, options.agents.count == 0 ? sources_absorb_change : NULL,
                      &error)) {
        if (error.message[0] != '\0') {
            refusal = text_format(&arena, "%s, so %u of its classes are left out", error.message,
                                  dropping_marked_count());
        }
        return true;
    }
    refusal = access(path, F_OK) == 0 ? error.message : NULL;
    return false;
}

/* False if the agents leave the choice free. */
static bool choose_for_agents(void) {
    static ZvmError error;
    const char *reason = agents_need_core_image();
    if (reason == NULL || agents_need_real_boot() != NULL) {
        return false;
    }
    refusal =
        image_map_core(&error) ? reason : text_format(&arena, "%s; %s", reason, error.message);
    if (image_is_mapped()) {
        keep_if_usable(image_unmap);
    }
    return true;
}

void selection_apply(void) {
    if (!processor_has_avx2()) {
        options.mode = MODE_INTERPRET; /* The classes and the heap of an image still serve. */
    }
    if (image_is_mapped() && options.agents.count != 0 && choose_for_agents()) {
        return;
    }
    if (!image_is_mapped() || !keep_if_usable(image_unmap) || app_directory == NULL) {
        return;
    }
    recipe = recipe_of_options(&arena, &refusal);
    if (recipe != NULL && map_app_image()) {
        keep_if_usable(image_unmap_app); /* Its build may have read further properties. */
    }
}

static const char *find_code_refusal(void) {
    if (!image_is_mapped()) {
        return NULL;
    }
    if (options.mode == MODE_INTERPRET) {
        return processor_has_avx2() ? "-Xint allows no compiled code"
                                    : "this processor lacks instructions that it needs";
    }
    if (probes_are_on()) {
        return "an agent follows the program's execution";
    }
    return uses_are_watched() ? "-verbose:class has to see each class that is used" : NULL;
}

ZvmReport selection_report(void) {
    return (ZvmReport){.image = image_mapped_kind(),
                       .image_refusal = refusal,
                       .code_refusal = find_code_refusal(),
                       .recipe = recipe};
}
