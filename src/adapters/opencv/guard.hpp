#pragma once

/* Returns the result of `body`, or the zero of its type if it throws. */
template <typename Body> auto guarded(Body body) noexcept -> decltype(body())
{
    try {
        return body();
    } catch (...) {
        return decltype(body())();
    }
}
