/* SIGHUP has two meanings: "read your configuration again" when someone sends it, and "quit" when
 * the terminal closes. Shells pass the second kind on with kill(), sometimes while the terminal is
 * still there, so the two are told apart by whether the terminal goes at about the same time. */
#pragma once

#include <stdbool.h>

struct hangup {
    int descriptor;          /* readable when the signal has come */
    bool watching;           /* there is a terminal, and its end is to be ours: not under nohup */
    double looked;           /* when the terminal was last looked for */
    double signalled, ended; /* when the signal came and the terminal went; NAN if never */
    bool wants_reread;       /* for the owner to clear */
};

/* The caller blocks the signal. Sets errno on failure. */
bool hangup_open(struct hangup *hangup);
void hangup_close(struct hangup *hangup);

/* Call it after every sleep, and by hangup_deadline() at the latest. It returns true once, when the
 * terminal has hung up. */
bool hangup_check(struct hangup *hangup, bool readable);
double hangup_deadline(const struct hangup *hangup);
