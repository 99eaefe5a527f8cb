#include "app/tour.h"

#include "app/keys.h"

static const char tour_keys[] = "g35";

void tour_begin(struct run *run)
{
    run->chain.count = 0; /* or a key could turn its filter off */
    keys_press(run, tour_keys[0]);
}

void tour_advance(struct run *run)
{
    if (!report_print_typical(&run->report, &run->chain, 1))
        return;
    char key = tour_keys[++run->tour_stops];
    if (key) {
        keys_press(run, key);
    } else {
        run->touring = false;
        outcome_end(&run->outcome);
    }
}

void tour_cut_short(struct run *run)
{
    report_print_typical(&run->report, &run->chain, 0);
}
