// Prints what `sprague table --summary --format json` does.
#include <algorithm>
#include <cstdio>
#include <numeric>

inline void print_summary(const int* values, int count) {
    std::printf("{\"count\": \"%d\", \"last\": \"%d\", \"max\": \"%d\", \"sum\": \"%lld\"}\n", count, values[count - 1],
                *std::max_element(values, values + count), std::accumulate(values, values + count, 0LL));
}
