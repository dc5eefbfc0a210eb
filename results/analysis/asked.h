/*
 * What the user added to a run: wrappers, profiles, preloaded libraries, working sets, plug-ins and
 * crossings. A pass speaks for one only if both sides measured it, and it was the same on both.
 */
#pragma once

#include "results/analysis/pair.h"

/* The pair is concluded, and has both sides. */
void asked_audit(struct pair *pair);
