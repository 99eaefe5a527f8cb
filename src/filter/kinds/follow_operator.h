/* Chooses the view of `follow`, as a calm camera operator would. */
#pragma once

#include "filter/kinds/follow_people.h"

/* A part of the picture that has its shape, in shares of its sides. */
struct view {
    double left, top, size;
};

struct operator_settings {
    double closeness, speed; /* the filter's parameters */
    double aspect;           /* the picture's width over its height, as it is seen */
    double least_size;       /* of a view */
};

/* What tells a move of the body from a gesture. It is all zeros for nobody. */
struct posture {
    double leftmost, rightmost; /* the middles of the outer people */
    double crown, level, area;
    int count;
};

struct motion {
    double place, speed, acceleration;
};

/* Starts with operator_cut(). */
struct camera_operator {
    struct motion left, top, size;
    struct view goal;
    double seconds_to_goal;
    bool hasty; /* the goal keeps up with people, and has yet to close in on them */
    struct posture framed, before; /* what this goal and the one before it were chosen for */

    /* These count seconds. */
    double aimed;   /* since the goal was chosen */
    double absent;  /* since anybody was seen */
    double shifted; /* for which people have been away from where they were framed */
    double poor;    /* for which the goal has been a poor view of them */
};

/* Frames the people at once. */
void operator_cut(struct camera_operator *camera, const struct operator_settings *settings,
                  const struct people *people);
/* Starts a move to frame them, as for new settings. */
void operator_reframe(struct camera_operator *camera, const struct operator_settings *settings,
                      const struct people *people);
/* Lets the seconds since the last frame pass, and looks at the people of the new one. */
void operator_watch(struct camera_operator *camera, const struct operator_settings *settings,
                    const struct people *people, double seconds);

/* It always lies within the picture. */
struct view operator_view(const struct camera_operator *camera);
