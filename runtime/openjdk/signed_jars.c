#include "openjdk/signed_jars.h"

#include "base/text.h"
#include "link/java_string.h"
#include "link/loader.h"
#include "openjdk/zip_source.h"

static Arena arena;
static LIST(const char *) withheld_files;

bool signed_jars_withhold(const Object *loader, const Object *file_name) {
    const Object *source = zip_source_of_loader(loader);
    if (source == NULL || !zip_source_is_signed(source)) {
        return false;
    }
    LIST_APPEND(&arena, withheld_files, string_to_utf(&arena, file_name));
    return true;
}

/* A package takes only classes with the signers of its first, and the image's would be first. */
const char *signed_jars_refusal(void) {
    FOR_EACH(file, withheld_files) {
        const Package *package = package_find_for_class(loader_application(), symbol_of(file));
        if (package != NULL && package->first_class != NULL) {
            return text_format(&arena, "%s is in a signed jar, and others of its package are not",
                               file);
        }
    }
    return NULL;
}
