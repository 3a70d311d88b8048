// Take k tokens from the first heap, and either none or 2k from the second.
#include "summary.h"

const int SIDE = LAST + 1;
int value[SIDE * SIDE], seen[2 * SIDE];

int main() {
    int stamp = 0;
    for (int x = 0; x <= LAST; x++) {
        for (int y = 0; y <= LAST; y++) {
            stamp++;
            for (int k = 1; k <= x; k++) seen[value[(x - k) * SIDE + y]] = stamp;
            for (int k = 1; k <= std::min(x, y / 2); k++) seen[value[(x - k) * SIDE + y - 2 * k]] = stamp;
            int mex = 0;
            while (seen[mex] == stamp) mex++;
            value[x * SIDE + y] = mex;
        }
    }
    print_summary(value, SIDE * SIDE);
}
