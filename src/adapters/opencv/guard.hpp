#pragma once

/* The result of `body`, or its type's zero if that throws. */
template <typename Body> auto guarded(Body body) noexcept -> decltype(body())
{
    try {
        return body();
    } catch (...) {
        return decltype(body())();
    }
}
