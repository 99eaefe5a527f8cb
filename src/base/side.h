/* A split preview shows one frame through two chains. */
#pragma once

enum side {
    SIDE_MAIN, /* the chain that outputs get too */
    SIDE_LEFT, /* what it is compared with */
    SIDES
};
