// Take a square number of tokens.
#include "summary.h"

int value[LAST + 1], seen[LAST + 2];

int main() {
    for (int n = 1; n <= LAST; n++) {
        for (int k = 1; k * k <= n; k++) seen[value[n - k * k]] = n;
        int mex = 0;
        while (seen[mex] == n) mex++;
        value[n] = mex;
    }
    print_summary(value, LAST + 1);
}
