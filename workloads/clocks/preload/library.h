/* What the preload check and its library agree on. */
#pragma once

/* The time that the library's clock_gettime gives for every clock. */
enum { PRELOADED_SECONDS = 1234567, PRELOADED_NS = 987654321 };

/* Exported by the library, to show that it was loaded. */
extern const char vdsobench_preloaded;
