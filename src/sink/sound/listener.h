/* The microphone's thread. It looks for the one that has been chosen, and fills the ring while that
 * is wanted. A microphone that is away is an ordinary state: it is looked for twice a second. */
#pragma once

/* Takes a `struct microphone`. */
void *listener_run(void *argument);
