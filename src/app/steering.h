/* Changes what filters the frames while they flow: the chain, what it is compared with, and the
 * device. Main thread. */
#pragma once

#include "app/run.h"

/* Opens the device. Nothing is built until the first request, which needs the stream. */
bool steering_open(struct run *run, struct error *error);
/* Has the run's chain take over as soon as it is built. */
void steering_request(struct run *run);

/* The same for another chain, which it announces. One that cannot take the source's frames is
 * refused. */
void steering_set_chain(struct run *run, const struct chain *chain);

void steering_choose_preset(struct run *run, int index);

void steering_toggle_split(struct run *run);
/* Makes the chain the split view's left side, or if it is that already, the unfiltered picture. */
void steering_toggle_pin(struct run *run);

void steering_next_device(struct run *run);

/* Call it on each turn of the main loop: it takes up a new device, users' saved kernels, and the
 * configuration file after SIGHUP. */
void steering_update(struct run *run);

/* Has the keys' filters built in spare time. */
void steering_anticipate(struct run *run);
