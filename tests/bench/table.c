#include "results.h"

#include <math.h>
#include <string.h>

void table_print_heading(const struct field *field)
{
    printf("%s, %s %s. Milliseconds; lead is the fastest peer over the first column.\n\n",
           field->device.name, field->device.platform, field->device.driver);
    /* A name is two words, which go one above the other. */
    printf("%-40s", "");
    for (int i = 0; i < field->count; i++) {
        const char *name = field->contenders[i]->name;
        printf(" %10.*s", (int)strcspn(name, " "), name);
    }
    printf("\n%-10s%-30s", "frame", "filter");
    for (int i = 0; i < field->count; i++)
        printf(" %10s", strchr(field->contenders[i]->name, ' ') + 1);
    printf(" %7s  rule\n", "lead");
}

void table_print_number(double value, int width, int digits)
{
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, (int)fmax(digits - 1 - floor(log10(value)), 0), value);
}

void table_print_row(const struct field *field, const struct race *race)
{
    char frame[32];
    snprintf(frame, sizeof frame, "%dx%d", race->width, race->height);
    printf("%-10s%-30s", frame, race_filter(race).text);
    for (int i = 0; i < field->count; i++)
        table_print_number(race->ms[i], 10, 3);
    table_print_number(race_lead(race, field), 7, 3);
    printf("  %s\n", race_meets_rule(race, field)    ? "met"
                     : isnan(race_lead(race, field)) ? "-"
                                                     : "missed");
    fflush(stdout);
}
