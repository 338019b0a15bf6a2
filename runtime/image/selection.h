/* runtime/image/selection.h: which of the images a launch uses. */
#pragma once

#include "zvm.h"

void selection_set_app_directory(const char *directory);
/* Once the options are known: adds the app's image to the boot image, or gives the boot image up.
 */
void selection_apply(void);
/* Fills in all but the app's name. */
ZvmReport selection_report(void);
