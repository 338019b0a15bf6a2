/* A library that does not say where its dependency lies. */
#include <stdio.h>

const char *farewell_greeting(void);

__attribute__((constructor)) static void on_load(void) {
    fprintf(stderr, "%s\n", farewell_greeting());
}
