// Split n tokens into a and n - 3a.
#include "summary.h"

int value[LAST + 1], seen[2 * LAST + 2];

int main() {
    for (int n = 1; n <= LAST; n++) {
        for (int a = 1; a <= n / 3; a++) seen[value[a] ^ value[n - 3 * a]] = n;
        int mex = 0;
        while (seen[mex] == n) mex++;
        value[n] = mex;
    }
    print_summary(value, LAST + 1);
}
