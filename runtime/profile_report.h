// The profile as the user reads it.
#pragma once

#include "profile.h"

#include <stdio.h>

enum { MOST_ADVICE = 3, LONGEST_ADVICE = 512 };

// Something that is worth mending.
typedef struct {
    const char *file; // NULL if no one line is to blame
    int line;
    double gain; // in milliseconds: measured on a GPU, and elsewhere a guess that only ranks
    char text[LONGEST_ADVICE];
} Advice;

// profile_advice.c: gives the best first, and returns how many there are.
int hybridc_advise(const Profile *profile, Advice best[MOST_ADVICE]);

// profile_report.c
void hybridc_write_profile(const Profile *profile, FILE *file); // as JSON
void hybridc_print_profile(const Profile *profile);
